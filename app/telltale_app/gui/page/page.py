"""The editor with what surrounds it, and the ways of moving between marks."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from telltale.report import Mark
from telltale_app.gui.checker import ShownReport
from telltale_app.gui.editor import Editor
from telltale_app.gui.highlights import Highlight, Highlights
from telltale_app.gui.page.find_bar import FindBar
from telltale_app.gui.page.mark_card import MarkCard
from telltale_app.gui.page.profile import MARGIN, Profile
from telltale_app.gui.theme import current_theme
from telltale_app.gui.widgets import announce, button, column, paragraph, row


class MarkStrip(QWidget):
    chosen = Signal(object)
    """The Highlight nearest to a click."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.setAccessibleName("Where the marks fall")
        self.setToolTip("Where the marks fall. Click to go there.")
        self._editor = editor
        self.setFixedHeight(30)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._editor.document().isEmpty():
            return
        theme, scale = current_theme(), self._scale()
        # A novel has more marks than the strip has pixels, so each place is painted once.
        places = {round(each.start * scale): each for each in self._editor.marks}
        with QPainter(self) as painter:
            painter.fillRect(QRectF(MARGIN, 14, self.width() - 2 * MARGIN, 2), QColor(theme.border))
            for place, each in places.items():
                width = max(2, (each.end - each.start) * scale)
                painter.fillRect(QRectF(MARGIN + place, 12, width, 6), theme.ink(each.mark.name.family))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = (event.position().x() - MARGIN) / self._scale()
        nearest = min(self._editor.marks, key=lambda each: abs((each.start + each.end) / 2 - position), default=None)
        self.chosen.emit(nearest)

    def _scale(self) -> float:
        return (self.width() - 2 * MARGIN) / self._editor.document().characterCount()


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


class EditorPage(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("page")
        self.banner, self.editor, self.profile = Banner(), Editor(), Profile()
        self.find_bar, self.card, self.strip = FindBar(self.editor), MarkCard(self.editor), MarkStrip(self.editor)
        self.setLayout(column(self.banner, self.find_bar, self.editor, self.profile, self.strip, spacing=0))
        self.setMinimumWidth(340)
        self.editor.refused.connect(self.banner.say)
        self.editor.loaded.connect(self.banner.hide)
        self.editor.clicked.connect(self._open_card)
        self.strip.chosen.connect(self.go_to)

    def present(self, shown: ShownReport | None) -> None:
        if shown:
            marks = Highlights((mark for mark in shown.marks if mark.name not in shown.filtered), shown.offsets)
            self.editor.highlight(marks, Highlights(shown.view.report.strengths, shown.offsets))
        else:
            self.editor.highlight(Highlights(), Highlights())
        self.card.chapters = shown.view.report.chapters if shown else ()
        self.card.follow_report()
        self.profile.present(shown)
        self.strip.update()

    def step(self, *, forward: bool) -> None:
        cursor = self.editor.textCursor()
        self.go_to(self.editor.marks.step(cursor.selectionStart(), cursor.selectionEnd(), forward), focus=True)

    def explain(self) -> None:
        self.go_to(self.editor.marks.at(self.editor.textCursor().selectionStart()), focus=True)

    def go_to(self, highlight: Highlight[Mark] | None, *, focus: bool = False) -> None:
        if highlight:
            self.editor.select(highlight.start, highlight.end)
            self.card.open(highlight, focus=focus)

    def _open_card(self, highlight: Highlight[Mark] | None, focus: bool) -> None:
        if highlight:
            self.card.open(highlight, focus=focus)
        else:
            self.card.close_up()
