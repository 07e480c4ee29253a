"""Where the findings fall along the whole text."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from telltale_app.gui.editor import Editor
from telltale_app.gui.theme import current_theme

_SIDE = 24


class MarkStrip(QWidget):
    chosen = Signal(object)
    """The Mark nearest to a click."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.setAccessibleName("Where the findings fall")
        self.setToolTip("Where the findings fall. Click to go there.")
        self._editor = editor
        self.setFixedHeight(30)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._editor.document().isEmpty():
            return
        theme, scale = current_theme(), self._scale()
        # A novel has more findings than the strip has pixels, so each place is painted once.
        places = {round(mark.start * scale): mark for mark in self._editor.marks}
        with QPainter(self) as painter:
            painter.fillRect(QRectF(_SIDE, 14, self.width() - 2 * _SIDE, 2), QColor(theme.border))
            for place, mark in places.items():
                width = max(2, (mark.end - mark.start) * scale)
                painter.fillRect(QRectF(_SIDE + place, 10, width, 10), theme.ink(mark.finding.tic))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = (event.position().x() - _SIDE) / self._scale()
        nearest = min(self._editor.marks, key=lambda mark: abs((mark.start + mark.end) / 2 - position), default=None)
        self.chosen.emit(nearest)

    def _scale(self) -> float:
        return (self.width() - 2 * _SIDE) / self._editor.document().characterCount()
