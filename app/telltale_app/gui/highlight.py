"""How a tic looks, in the text and as a swatch."""

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPen, QPixmap

from telltale import Tic
from telltale_app.gui.theme import DASHES, Theme, current_theme

SWATCH = QSize(24, 14)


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
