"""The page. Highlights are painted behind the text, so they touch neither the document nor its undo history."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, QPoint, QPointF, QRect, QRectF, Signal
from PySide6.QtGui import (
    QFont,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlock,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit

from telltale import Fix
from telltale.limits import MAX_CHARACTERS
from telltale.text.prose import Stretch
from telltale.wording import say
from telltale_app.gui.marks import Mark, Marks, Offsets
from telltale_app.gui.state.stretches import Stretches
from telltale_app.gui.theme import current_theme, paint_highlight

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
    hovered = Signal(object)
    """The Mark under the pointer, or None."""
    files_dropped = Signal(object)
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setObjectName("editor")
        self.setAccessibleName("Your text")
        self.setMouseTracking(True)
        self.setPlaceholderText("Paste or type a review, cover letter, essay or story…")
        self.marks, self.stretches = Marks(), Stretches()
        self.set_zoom(0)
        self.document().contentsChange.connect(self._follow_edit)

    def text(self) -> str:
        """Unlike `toPlainText`, this keeps no-break spaces."""
        return self.document().toRawText().replace("\u2029", "\n")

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

    def show_marks(self, marks: Marks) -> None:
        self.marks = marks
        self.viewport().update()

    def select(self, start: int, end: int) -> None:
        """Select between two of Qt's positions, and bring them into view."""
        self.setTextCursor(self._cursor(start, end))
        if not self.viewport().rect().adjusted(0, 0, 0, -120).contains(self.cursorRect()):
            self.centerCursor()

    def select_words(self, position: int, words: str) -> None:
        """Select the words that were at a position, or if edits have moved them, their nearest occurrence."""
        text = self.text()
        offsets = Offsets(text)
        was = offsets.from_qt(position)
        starts = (found.start() for found in re.finditer(f"(?={re.escape(words)})", text))
        if (start := min(starts, key=lambda each: abs(each - was), default=None)) is not None:
            self.select(offsets.to_qt(start), offsets.to_qt(start + len(words)))

    def scroll_to(self, position: int) -> None:
        position = min(position, self.document().characterCount() - 1)
        # Qt scrolls no further than it must, so coming from the end leaves the position at the top.
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
        self.setTextCursor(self._cursor(position, position))
        self.ensureCursorVisible()

    def apply(self, fix: Fix, mark: Mark) -> None:
        """Make a mark's fix, as one undo step, unless the words that it was worked out on have been edited since."""
        text, checked = self.text(), self.marks.text
        offsets = Offsets(text)
        moved = offsets.from_qt(mark.start) - mark.finding.start
        start = max(min(fix.start, mark.finding.start) - _FIX_CONTEXT, 0)
        end = max(fix.end, mark.finding.end) + _FIX_CONTEXT
        if start + moved >= 0 and text.startswith(checked[start:end], start + moved):
            self.replace(self._cursor(offsets.to_qt(fix.start + moved), offsets.to_qt(fix.end + moved)), fix.text)
        else:
            self.refused.emit(say("window.fix_outdated"))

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

    def outline_of(self, mark: Mark) -> QRect:
        """The rectangle around a mark, in the editor's coordinates."""
        first, last = (self.cursorRect(self._cursor(each, each)) for each in (mark.start, mark.end))
        return QRect(first.topLeft(), QPoint(first.right(), last.bottom())).translated(self.viewport().pos())

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        with QPainter(self.viewport()) as painter:
            for mark, area in self._visible_areas(event.rect()):
                paint_highlight(painter, area, mark.finding.tic, theme)
        super().paintEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not event.buttons():
            point = event.position()
            under = [
                m for m, area in self._visible_areas(QRect(point.toPoint(), point.toPoint())) if area.contains(point)
            ]
            self.hovered.emit(min(under, key=lambda mark: mark.end - mark.start, default=None))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.InsertLineSeparator):
            self.insertPlainText("\n")  # Qt would put U+2028, which few programs show as a line break.
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._centre_column()
        super().resizeEvent(event)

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

    def _visible_areas(self, region: QRect) -> Iterator[tuple[Mark, QRectF]]:
        """Each line of each mark within a region of the viewport. The cost does not grow with the text."""
        first = self.cursorForPosition(QPoint(0, region.top())).position()
        last = self.cursorForPosition(QPoint(self.viewport().width(), region.bottom())).position()
        origins: dict[int, QPointF] = {}
        for mark in self.marks.between(first, last):
            position, end = max(mark.start, first), min(mark.end, last + 1)
            while position < end:
                block = self.document().findBlock(position)
                if block.position() not in origins:
                    origins[block.position()] = self.blockBoundingGeometry(block).topLeft() + self.contentOffset()
                area, position = _line_area(block, position, mark.end)
                yield mark, area.translated(origins[block.position()])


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
