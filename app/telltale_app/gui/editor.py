"""The page. Highlights are painted behind the text, so they touch neither the document nor its undo history."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFont,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlock,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QToolTip

from telltale import Fix, Quotation
from telltale.limits import MAX_CHARACTERS
from telltale.report import Mark
from telltale.text.prose import Stretch
from telltale.text.ranges import Range
from telltale.wording import say
from telltale_app.gui.highlights import Highlight, Highlights, Marked, QtOffsets
from telltale_app.gui.state.stretches import Stretches
from telltale_app.gui.theme import current_theme, paint_highlight
from telltale_app.gui.widgets import plain_tip

# Qt's fast editor takes its line spacing from the font, so the roomiest come first.
_FAMILIES = ["Noto Serif", "Iowan Old Style", "Sitka Text", "Georgia", "DejaVu Serif"]
_POINT_SIZE = 13
_COLUMN_CHARACTERS = 68
_MARGIN = 24
_FIX_CONTEXT = 12  # Characters on each side, which decide its capitals, commas and articles.


class Editor(QPlainTextEdit):
    edited = Signal()
    loaded = Signal()
    """The whole text was replaced, by a file or a paste."""
    clicked = Signal(object, bool)
    """The Highlight that was chosen, or None, and whether the keyboard should go to its card."""
    moved = Signal()
    """The words are in another place on screen."""
    undo_wanted = Signal()
    files_dropped = Signal(object)
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setObjectName("editor")
        self.setAccessibleName("Your text")
        self.setPlaceholderText("Paste or type a review, cover letter, essay or story…")
        self.marks: Highlights[Mark] = Highlights()
        self.strengths: Highlights[Quotation] = Highlights()
        self.stretches = Stretches()
        self.set_zoom(0)
        self.verticalScrollBar().valueChanged.connect(self.moved)
        self.document().contentsChange.connect(self._follow_edit)

    def text(self) -> str:
        return plain_text(self)

    def load(self, text: str, stretches: Sequence[Stretch] = ()) -> None:
        self.stretches.set(text, stretches)
        self.setPlainText(text)
        self.document().setModified(False)
        self.setFocus()
        self.loaded.emit()

    def reload(self, text: str, stretches: Sequence[Stretch]) -> None:
        """Take another version of the text, as one undo step and without losing the writer's place."""
        position, scrolled = self.textCursor().position(), self.verticalScrollBar().value()
        self.stretches.set(text, stretches)
        self.replace(self._cursor(0, self.document().characterCount() - 1), text)
        self.document().setModified(False)
        position = min(position, self.document().characterCount() - 1)
        self.setTextCursor(self._cursor(position, position))
        self.verticalScrollBar().setValue(scrolled)

    def highlight(self, marks: Highlights[Mark], strengths: Highlights[Quotation]) -> None:
        self.marks, self.strengths = marks, strengths
        self.viewport().update()

    def point_at(self, span: Range | None) -> None:
        """Show some words as if they were selected too."""
        pointed = QTextEdit.ExtraSelection()
        if span:
            pointed.cursor = self._cursor(*map(QtOffsets(self.text()).to_qt, span))
            pointed.format.setBackground(self.palette().highlight())
        self.setExtraSelections([pointed] if span else [])

    def select(self, start: int, end: int) -> None:
        """Select between two of Qt's positions, and bring them into view."""
        self.setTextCursor(self._cursor(start, end))
        if not self.viewport().rect().adjusted(0, 0, 0, -120).contains(self.cursorRect()):
            self.centerCursor()

    def locate(self, position: int, words: str) -> Range | None:
        """The code points of the words that were at a position, or if edits moved them, their nearest occurrence."""
        text = self.text()
        was = QtOffsets(text).from_qt(position)
        starts = (found.start() for found in re.finditer(f"(?={re.escape(words)})", text))
        start = min(starts, key=lambda each: abs(each - was), default=None)
        return None if start is None else Range(start, start + len(words))

    def select_words(self, position: int, words: str) -> None:
        if span := self.locate(position, words):
            self.select(*map(QtOffsets(self.text()).to_qt, span))

    def scroll_to(self, position: int) -> None:
        position = min(position, self.document().characterCount() - 1)
        # Qt scrolls no further than it must, so coming from the end leaves the position at the top.
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
        self.setTextCursor(self._cursor(position, position))
        self.ensureCursorVisible()

    def moved_fix(self, fix: Fix, highlight: Highlight[Mark]) -> Fix | None:
        """A mark's fix in the text as it now stands, unless the words that it was worked out on have been edited."""
        text, mark = self.text(), highlight.mark
        moved = QtOffsets(text).from_qt(highlight.start) - mark.start
        start, end = max(min(fix.start, mark.start) - _FIX_CONTEXT, 0), max(fix.end, mark.end) + _FIX_CONTEXT
        is_intact = start + moved >= 0 and text.startswith(self.marks.checked_text[start:end], start + moved)
        return Fix(fix.start + moved, fix.end + moved, fix.text) if is_intact else None

    def make(self, fixes: Sequence[Fix]) -> None:
        """Make fixes, which are in order and apart, as one undo step."""
        to_qt = QtOffsets(self.text()).to_qt
        cursor = self._cursor(to_qt(fixes[0].start), to_qt(fixes[0].start))  # Undo comes back to where the step began.
        cursor.beginEditBlock()
        for fix in reversed(fixes):
            cursor.setPosition(to_qt(fix.start))
            cursor.setPosition(to_qt(fix.end), QTextCursor.MoveMode.KeepAnchor)
            cursor.insertText(fix.text)
        cursor.endEditBlock()
        self.setTextCursor(cursor)

    def replace(self, cursor: QTextCursor, text: str) -> None:
        cursor.beginEditBlock()
        cursor.insertText(text)
        cursor.endEditBlock()
        self.setTextCursor(cursor)

    def set_zoom(self, steps: int) -> None:
        font = QFont(_FAMILIES, _POINT_SIZE + steps)
        font.setStyleHint(QFont.StyleHint.Serif)
        self.setFont(font)
        self._centre_column()

    def outline_of(self, highlight: Highlight[Any]) -> QRect:
        """The rectangle around a highlight, in the editor's coordinates."""
        first, last = (self.cursorRect(self._cursor(each, each)) for each in (highlight.start, highlight.end))
        return QRect(first.topLeft(), QPoint(first.right(), last.bottom())).translated(self.viewport().pos())

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        with QPainter(self.viewport()) as painter:
            for _, area in self._visible_areas(self.strengths, event.rect()):
                paint_highlight(painter, area, None, theme)
            for highlight, area in self._visible_areas(self.marks, event.rect()):
                paint_highlight(painter, area, highlight.mark.name.family, theme)
        super().paintEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self.clicked.emit(self._under(self.marks, event.position().toPoint()), False)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """On a mark it is the card, unless the writer has selected other words, as they would to copy them."""
        cursor, by_mouse = self.textCursor(), event.reason() == QContextMenuEvent.Reason.Mouse
        mark = self._under(self.marks, event.pos()) if by_mouse else self.marks.at(cursor.position())
        if mark and (not cursor.hasSelection() or self.marks.has(cursor.selectionStart(), cursor.selectionEnd())):
            self.clicked.emit(mark, True)
        else:
            super().contextMenuEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().viewportEvent(event)
        tip = say("window.strength") if self._under(self.strengths, event.pos()) else ""
        if under := self._under(self.marks, event.pos()):
            tip = f"{say(f'marks.{under.mark.name}.name')}. {under.mark.explanation}"
        QToolTip.showText(event.globalPos(), tip and plain_tip(tip), self)
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Undo):
            self.undo_wanted.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.clicked.emit(None, False)
        elif event.matches(QKeySequence.StandardKey.InsertLineSeparator):
            self.insertPlainText("\n")  # Qt would put U+2028, which few programs show as a line break.
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._centre_column()
        super().resizeEvent(event)
        self.moved.emit()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasUrls() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if paths := local_paths(source):
            self.files_dropped.emit(paths)
        elif self.document().characterCount() + len(source.text()) > MAX_CHARACTERS:
            self.refused.emit(f"That would make the text longer than the limit of {MAX_CHARACTERS:,} characters.")
        else:
            cursor = self.textCursor()
            replaces_all = cursor.selectionEnd() - cursor.selectionStart() == self.document().characterCount() - 1
            super().insertFromMimeData(source)
            if replaces_all:
                self.stretches.set(self.text(), ())
                self.verticalScrollBar().setValue(0)
                self.loaded.emit()

    def _follow_edit(self, position: int, removed: int, added: int) -> None:
        self.marks.follow_edit(position, removed, added)
        self.strengths.follow_edit(position, removed, added)
        self.edited.emit()

    def _cursor(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _centre_column(self) -> None:
        column = _COLUMN_CHARACTERS * self.fontMetrics().horizontalAdvance("x")
        side = max(_MARGIN, (self.width() - column) // 2)
        if side != self.viewportMargins().left():
            self.setViewportMargins(side, _MARGIN, side, 0)

    def _under(self, highlights: Highlights[Marked], point: QPoint) -> Highlight[Marked] | None:
        under = (each for each, area in self._visible_areas(highlights, QRect(point, point)) if area.contains(point))
        return min(under, key=lambda each: each.end - each.start, default=None)

    def _visible_areas(
        self, highlights: Highlights[Marked], region: QRect
    ) -> Iterator[tuple[Highlight[Marked], QRectF]]:
        """Each line of each highlight within a region of the viewport. The cost does not grow with the text."""
        first = self.cursorForPosition(QPoint(0, region.top())).position()
        last = self.cursorForPosition(QPoint(self.viewport().width(), region.bottom())).position()
        origins: dict[int, QPointF] = {}
        for each in highlights.between(first, last):
            position, end = max(each.start, first), min(each.end, last + 1)
            while position < end:
                block = self.document().findBlock(position)
                if block.position() not in origins:
                    origins[block.position()] = self.blockBoundingGeometry(block).topLeft() + self.contentOffset()
                area, position = _line_area(block, position, each.end)
                yield each, area.translated(origins[block.position()])


def plain_text(box: QPlainTextEdit) -> str:
    """Unlike `toPlainText`, this keeps no-break spaces."""
    return box.document().toRawText().replace("\u2029", "\n")


def selected_text(cursor: QTextCursor) -> str:
    return cursor.selectedText().replace("\u2029", "\n")


def local_paths(source: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in source.urls() if url.isLocalFile()]


def _line_area(block: QTextBlock, start: int, end: int) -> tuple[QRectF, int]:
    """The area within a block that a range takes on its first line, and where its next line starts."""
    line = block.layout().lineForTextPosition(start - block.position())
    if not line.isValid():
        return QRectF(), end
    line_end = block.position() + line.textStart() + line.textLength()
    left, right = (line.cursorToX(min(each, line_end) - block.position())[0] for each in (start, end))  # type: ignore[index]
    return QRectF(left, line.y() + 1, right - left, line.height() - 1).normalized(), max(line_end, start + 1)
