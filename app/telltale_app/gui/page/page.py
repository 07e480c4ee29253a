"""The editor with what surrounds it, and the ways of moving between findings."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from telltale import Finding
from telltale_app.gui.checker import ShownReport
from telltale_app.gui.editor import Editor
from telltale_app.gui.marks import Mark, Marks
from telltale_app.gui.page.find_bar import FindBar
from telltale_app.gui.page.popup import Popup
from telltale_app.gui.theme import current_theme
from telltale_app.gui.widgets import announce, button, column, paragraph, row

_STRIP_MARGIN = 24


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
            painter.fillRect(QRectF(_STRIP_MARGIN, 14, self.width() - 2 * _STRIP_MARGIN, 2), QColor(theme.border))
            for place, mark in places.items():
                width = max(2, (mark.end - mark.start) * scale)
                painter.fillRect(QRectF(_STRIP_MARGIN + place, 10, width, 10), theme.ink(mark.finding.tic))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = (event.position().x() - _STRIP_MARGIN) / self._scale()
        nearest = min(self._editor.marks, key=lambda mark: abs((mark.start + mark.end) / 2 - position), default=None)
        self.chosen.emit(nearest)

    def _scale(self) -> float:
        return (self.width() - 2 * _STRIP_MARGIN) / self._editor.document().characterCount()


class Banner(QFrame):
    """News above the text. It never takes the focus, or stops the writer."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.message = paragraph()
        self.message.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        layout = row(self.message, button("Close", self.hide, quiet=True), margins=(16, 9, 10, 9), spacing=12)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def say(self, message: str) -> None:
        """An empty message takes the last one away."""
        announce(self.message, message)
        self.setVisible(bool(message))


class Page(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("page")
        self.banner, self.editor = Banner(), Editor()
        self.find_bar, self.popup, self.strip = FindBar(self.editor), Popup(self.editor), MarkStrip(self.editor)
        self.setLayout(column(self.banner, self.find_bar, self.editor, self.strip, spacing=0))
        self.setMinimumWidth(380)
        self.editor.refused.connect(self.banner.say)
        self.editor.loaded.connect(self.banner.hide)
        self.strip.chosen.connect(self._go_to)

    def present(self, shown: ShownReport | None) -> None:
        findings = [each for each in shown.view.report.findings if each.tic not in shown.filtered] if shown else []
        self.editor.show_marks(Marks(findings, shown.offsets if shown else None))
        self.popup.follow_marks()
        self.strip.update()

    def step(self, *, forward: bool) -> None:
        cursor = self.editor.textCursor()
        self._go_to(self.editor.marks.step(cursor.selectionStart(), cursor.selectionEnd(), forward), focus=True)

    def explain(self) -> None:
        self._go_to(self.editor.marks.at(self.editor.textCursor().selectionStart()), focus=True)

    def go_to_finding(self, finding: Finding, focus: bool) -> None:
        self._go_to(self.editor.marks.of(finding), focus=focus)

    def _go_to(self, mark: Mark | None, *, focus: bool = False) -> None:
        if mark:
            self.editor.select(mark.start, mark.end)
            self.popup.open(mark, focus=focus)
