"""Colours, the look of a mark and of a fix, and the style sheet, in light and dark."""

import html
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QApplication

from telltale.coach.difference import Difference
from telltale.taxonomy import Family
from telltale_resources import FOLDER

# Dash and gap lengths, in line widths, of each family's underline. With them no mark is told by colour alone.
DASHES: Mapping[Family, tuple[float, ...]] = {
    Family.DOUBT: (1, 1),
    Family.UNDERSELLING: (3, 1.5),
    Family.HEAT: (),
    Family.DRIFT: (4, 1.5, 1, 1.5),
}
SWATCH = QSize(18, 13)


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
    doubtful: str
    banner: str
    removed: str
    strength: str
    families: tuple[str, ...]

    def ink(self, family: Family | None) -> QColor:
        """Of a family of marks, or for None of strengths. Nothing else is green."""
        return QColor(self.families[list(Family).index(family)] if family else self.strength)

    def tint(self, family: Family | None) -> QColor:
        colour = self.ink(family)
        colour.setAlphaF(0.13)
        return colour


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
    doubtful="#96480a",
    banner="#fbeed2",
    removed="#f9e3df",
    strength="#1c7a45",
    families=("#946200", "#7a45c4", "#c0342b", "#1565a8"),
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
    doubtful="#f2b36b",
    banner="#41361f",
    removed="#462b2b",
    strength="#74cfa0",
    families=("#eec04f", "#c3a1fa", "#ff9086", "#6fc0f5"),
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
    sheet = Template((FOLDER / "window.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(theme), icons=str(FOLDER / "icons").replace("\\", "/")))


def paint_highlight(painter: QPainter, area: QRectF, family: Family | None, theme: Theme) -> None:
    """A mark is tinted and underlined. A strength, which has no family, is only tinted."""
    painter.fillRect(area, theme.tint(family))
    if family:
        pen = QPen(theme.ink(family), 2, c=Qt.PenCapStyle.FlatCap)
        if DASHES[family]:
            pen.setDashPattern(list(DASHES[family]))
        painter.setPen(pen)
        painter.drawLine(QLineF(area.left(), area.bottom() - 1, area.right(), area.bottom() - 1))


def swatch(family: Family | None) -> QIcon:
    pixmap = QPixmap(SWATCH * 2)
    pixmap.setDevicePixelRatio(2)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        paint_highlight(painter, QRectF(0, 0, SWATCH.width(), SWATCH.height()), family, current_theme())
    return QIcon(pixmap)


def dot(colour: str) -> QIcon:
    pixmap = QPixmap(9, 9)
    pixmap.fill(QColor(colour))
    return QIcon(pixmap)


def chevron(*, is_open: bool) -> QPixmap:
    down = QIcon(str(FOLDER / "icons" / "chevron.svg")).pixmap(12, 12)
    return down if is_open else down.transformed(QTransform().rotate(-90))


def as_html(fix: Difference, theme: Theme, *, removed: bool = True, added: bool = True) -> str:
    old = f'<s style="color: {theme.muted}; background: {theme.removed}">{_escaped(fix.removed)}</s>'
    new = f'<b style="color: {theme.accent}">{_escaped(fix.added)}</b>'
    gap = " " * (removed and added and bool(fix.added.strip()))
    middle = f"{old * removed}{gap}{new * added}"
    return f'<div style="white-space: pre-wrap">{_escaped(fix.before)}{middle}{_escaped(fix.after)}</div>'


def _escaped(text: str) -> str:
    return html.escape(text).replace("\n", "<br>")
