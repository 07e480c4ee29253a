"""Colours, the look of a mark and the style sheet, in light and dark."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from importlib.resources import files
from string import Template

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtWidgets import QApplication

from telltale import Label, Tic

# Dash and gap lengths, in line widths, of each tic's underline. With them no tic is told by colour alone.
DASHES: Mapping[Tic, tuple[float, ...]] = {
    Tic.HEDGING: (1, 1),
    Tic.SELECTIVE_MEMORY: (3, 2),
    Tic.ADMISSION_OF_FAULT: (),
    Tic.DEFENSIVE_TONE: (7, 1.5),
    Tic.DIGRESSION: (1, 3.5),
    Tic.INCONSISTENCY: (4, 1.5, 1, 1.5),
    Tic.POTENTIAL_DISBELIEF: (4, 1.5, 1, 1.5, 1, 1.5),
}
SWATCH = QSize(24, 14)


@dataclass(frozen=True)
class Theme:
    window: str
    page: str
    raised: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selection: str
    steady: str
    doubtful: str
    banner: str
    tics: tuple[str, ...]

    def ink(self, tic: Tic) -> QColor:
        return QColor(self.tics[list(Tic).index(tic)])

    def tint(self, tic: Tic) -> QColor:
        colour = self.ink(tic)
        colour.setAlphaF(0.15)
        return colour

    def of_label(self, label: Label | None) -> str:
        return {None: self.muted, Label.NONE: self.steady}.get(label, self.doubtful)


LIGHT = Theme(
    window="#f4f2ee",
    page="#fffefc",
    raised="#e9e6df",
    border="#d9d5cc",
    text="#22242a",
    muted="#5d616b",
    accent="#2f55b8",
    on_accent="#ffffff",
    selection="#c9d8fb",
    steady="#1c6b46",
    doubtful="#96480a",
    banner="#fbeed2",
    tics=("#946200", "#7a45c4", "#1f62c4", "#c0342b", "#0b7480", "#b92b80", "#3a7522"),
)
DARK = Theme(
    window="#191b1f",
    page="#22252a",
    raised="#30343b",
    border="#3b4048",
    text="#e8e6e1",
    muted="#a6abb5",
    accent="#93b1ff",
    on_accent="#12182a",
    selection="#34487a",
    steady="#74cfa0",
    doubtful="#f2b36b",
    banner="#41361f",
    tics=("#eec04f", "#c3a1fa", "#7fb4ff", "#ff9086", "#5dcdd9", "#f78fcb", "#97d374"),
)


def current_theme() -> Theme:
    return DARK if QApplication.palette().window().color().lightnessF() < 0.5 else LIGHT


def system_is_dark() -> bool:
    scheme = QApplication.styleHints().colorScheme()
    if scheme == Qt.ColorScheme.Unknown:  # Some desktops do not say, and show it only in the style's palette.
        return QApplication.style().standardPalette().window().color().lightnessF() < 0.5
    return scheme == Qt.ColorScheme.Dark


def apply_theme(app: QApplication, dark: bool) -> None:
    theme, role = DARK if dark else LIGHT, QPalette.ColorRole
    palette = QPalette(QColor(theme.page), QColor(theme.window))
    inks = (role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for colour, roles in (
        (theme.text, inks),
        (theme.page, (role.Base, role.ToolTipBase)),
        (theme.window, (role.AlternateBase,)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.selection, (role.Highlight,)),
        (theme.accent, (role.Link, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in inks:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.muted))
    app.setPalette(palette)
    resources = files("telltale_resources")
    sheet = Template((resources / "window.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(theme), icons=str(resources / "icons").replace("\\", "/")))


def paint_highlight(painter: QPainter, area: QRectF, tic: Tic, theme: Theme) -> None:
    """A tic's tint and underline, as they look in the text."""
    painter.fillRect(area, theme.tint(tic))
    pen = QPen(theme.ink(tic), 2, c=Qt.PenCapStyle.FlatCap)
    if DASHES[tic]:
        pen.setDashPattern(list(DASHES[tic]))
    painter.setPen(pen)
    painter.drawLine(QLineF(area.left(), area.bottom() - 1, area.right(), area.bottom() - 1))


def swatch(tic: Tic) -> QIcon:
    pixmap = QPixmap(SWATCH * 2)
    pixmap.setDevicePixelRatio(2)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        paint_highlight(painter, QRectF(0, 0, SWATCH.width(), SWATCH.height()), tic, current_theme())
    return QIcon(pixmap)
