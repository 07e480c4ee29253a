"""Small widgets that show any string as plain text, where Qt would guess at markup."""

from collections.abc import Callable

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLabel, QLayout, QPushButton, QVBoxLayout, QWidget

from telltale import Tic
from telltale_app.gui.theme import DASHES, Theme, current_theme

SWATCH = QSize(24, 14)

Item = QWidget | QLayout | None
"""None is a stretch."""


def label(text: str = "", *, wrap: bool = True, **style: object) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    restyle(made, **style)
    return made


def button(text: str, on_click: Callable[[], object], **style: object) -> QPushButton:
    made = QPushButton(literal(text), autoDefault=False)
    made.setAccessibleName(text)
    made.clicked.connect(lambda: on_click())
    restyle(made, **style)
    return made


def literal(text: str) -> str:
    """For buttons and menus, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def restyle(widget: QWidget, **style: object) -> None:
    """Set properties that the style sheet selects on. Qt does not look at them again until told."""
    changed = {name: value for name, value in style.items() if widget.property(name) != value}
    for name, value in changed.items():
        widget.setProperty(name, value)
    if changed and widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().polish(widget)


def row(*items: Item, margins: tuple[int, int, int, int] = (0, 0, 0, 0), spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, margins, spacing)


def column(*items: Item, margins: tuple[int, int, int, int] = (0, 0, 0, 0), spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, margins, spacing)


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


def _filled(
    layout: QBoxLayout, items: tuple[Item, ...], margins: tuple[int, int, int, int], spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout
