"""The marks, the strengths or the facts of a text, each in its sentence."""

import re
from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPainter, QTextLayout
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from telltale import Chapter, Fact, Quotation
from telltale.coach.difference import sentence_around
from telltale.report import Mark, chapter_at
from telltale.taxonomy import Family
from telltale.text.ranges import Range
from telltale.wording import say
from telltale_app.gui.highlights import QtOffsets
from telltale_app.gui.theme import current_theme, paint_highlight
from telltale_app.gui.widgets import column, label

_Index = QModelIndex | QPersistentModelIndex
_Listed = Mark | Quotation | Fact
_ROOT = QModelIndex()
_LINES = 2
_PADDING = 7
_MEASURED_ROWS = 40  # A longer list has rows of one height, so that only the visible sentences need be found.


class MarkList(QListView):
    chosen = Signal(object, bool)
    """A Mark, a strength or a Fact, and whether the keyboard should follow it into the text."""

    def __init__(self, name: str, empty: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._rows = _Rows(self)
        self.setModel(self._rows)
        self.setItemDelegate(_RowPainter(self, self._rows))
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._empty = label(empty, muted=True)
        self.viewport().setLayout(column(self._empty, None, margins=(10, 10, 10, 10)))
        self.clicked.connect(lambda index: self._choose(index, focus=False))
        self.activated.connect(lambda index: self._choose(index, focus=True))
        self.selectionModel().currentChanged.connect(self._browse)

    def present(self, marks: Sequence[_Listed], text: str, chapters: Sequence[Chapter]) -> None:
        scrolled = self.verticalScrollBar().value()
        self.setUniformItemSizes(len(marks) > _MEASURED_ROWS)
        self._rows.fill(marks, text, chapters)
        self.verticalScrollBar().setValue(scrolled)
        self._empty.setVisible(not marks)

    def sizeHint(self) -> QSize:
        """The least that is of use. The panel scrolls sooner than give it less, and gives it all that is spare."""
        return QSize(0, 6 * self.fontMetrics().lineSpacing())

    def _browse(self, current: QModelIndex, previous: QModelIndex) -> None:
        if previous.isValid():  # Otherwise the list has only just got the focus, and the writer has chosen nothing.
            self._choose(current, focus=False)

    def _choose(self, index: QModelIndex, *, focus: bool) -> None:
        if index.isValid():
            self.chosen.emit(self._rows.marks[index.row()], focus)


class _Rows(QAbstractListModel):
    marks: Sequence[_Listed] = ()

    def fill(self, marks: Sequence[_Listed], text: str, chapters: Sequence[Chapter]) -> None:
        self.beginResetModel()
        self.marks, self._text, self._chapters = marks, text, chapters
        self.sentence = lru_cache(None)(self._sentence)
        self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.marks)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        mark = self.marks[index.row()]
        match role:
            case Qt.ItemDataRole.AccessibleTextRole:
                return f"{self.name(index.row()) or 'Strength'}: {mark.quote}"
            case Qt.ItemDataRole.AccessibleDescriptionRole:
                return "".join(self.sentence(index.row()))
        return None

    def name(self, number: int) -> str:
        mark = self.marks[number]
        if isinstance(mark, Fact):
            return " · ".join(filter(None, (say(f"topics.{mark.topic}"), mark.subject, " ".join(mark.value.split()))))
        return "" if isinstance(mark, Quotation) else say(f"marks.{mark.name}.name")

    def place(self, number: int) -> str:
        chapter = chapter_at(self._chapters, self.marks[number].start)
        return chapter.name if chapter else ""

    def family(self, number: int) -> Family | None:
        mark = self.marks[number]
        return None if isinstance(mark, Quotation | Fact) else mark.name.family

    def _sentence(self, number: int) -> list[str]:
        """What comes before the mark, its own words, and what comes after."""
        mark = self.marks[number]
        own = Range(mark.start, mark.end)
        if isinstance(mark, Fact) and (value := re.search(rf"(?<!\w){re.escape(mark.value)}(?!\w)", mark.quote)):
            own = Range(*value.span()).shifted(mark.start)
        start, end = sentence_around(self._text, own)
        pieces = self._text[start : own.start], own.of(self._text), self._text[own.end : end]
        return [re.sub(r"\s+", " ", piece) for piece in pieces]


class _RowPainter(QStyledItemDelegate):
    def __init__(self, view: QListView, rows: _Rows) -> None:
        super().__init__(view)
        self._view, self._rows = view, rows

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        lines = _LINES if self._view.uniformItemSizes() else self._laid_out(index.row())[0].lineCount()
        return QSize(0, (lines + bool(self._rows.name(index.row()))) * self._line_height() + 2 * _PADDING - 2)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        self._view.style().drawPrimitive(QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, self._view)
        theme, family = current_theme(), self._rows.family(index.row())
        painter.save()
        painter.translate(option.rect.left() + _PADDING, option.rect.top() + _PADDING - 1)
        is_fact = isinstance(self._rows.marks[index.row()], Fact)
        if self._rows.name(index.row()):
            ink = QColor(theme.text) if is_fact else theme.ink(family)
            self._paint_heading(painter, index.row(), option.rect.width() - 2 * _PADDING, ink)
            painter.translate(0, self._line_height())
        layout, (start, end) = self._laid_out(index.row())
        for line in map(layout.lineAt, range(layout.lineCount())):
            first, last = max(start, line.textStart()), min(end, line.textStart() + line.textLength())
            if first < last:
                left, right = (line.cursorToX(each)[0] for each in (first, last))  # type: ignore[index]
                area = QRectF(left, line.y(), right - left, line.height() + 1)
                if is_fact:
                    painter.fillRect(area, QColor(theme.raised))
                else:
                    paint_highlight(painter, area, family, theme)
        painter.setPen(QColor(theme.text))
        layout.draw(painter, QPointF())
        painter.restore()

    def _paint_heading(self, painter: QPainter, number: int, width: int, ink: QColor) -> None:
        """The row's name, and at the right its chapter."""
        font, baseline = QFont(self._view.font()), self._view.fontMetrics().ascent()
        font.setPointSizeF(font.pointSizeF() - 1)
        painter.setFont(font)
        place = painter.fontMetrics().elidedText(self._rows.place(number), Qt.TextElideMode.ElideRight, width * 2 // 5)
        width -= painter.fontMetrics().horizontalAdvance(place)
        painter.setPen(QColor(current_theme().muted))
        painter.drawText(width, baseline, place)
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(ink)
        name = painter.fontMetrics().elidedText(self._rows.name(number), Qt.TextElideMode.ElideRight, width - _PADDING)
        painter.drawText(0, baseline, name)

    def _line_height(self) -> int:
        return self._view.fontMetrics().lineSpacing() + 2

    def _laid_out(self, number: int) -> tuple[QTextLayout, Range]:
        """The sentence, cut at either end to fit, and where the mark lies in it."""
        before, words, after = self._rows.sentence(number)
        # Rows are measured before Qt knows whether there will be a scroll bar, so its room is always left.
        bar = self._view.verticalScrollBar().sizeHint().width()
        metrics, width = self._view.fontMetrics(), self._view.contentsRect().width() - bar - 2 * _PADDING
        room = int(width * (_LINES - 0.2))  # Wrapping wastes the end of a line.
        lead = max(room - metrics.horizontalAdvance(words + after), (room - metrics.horizontalAdvance(words)) // 2, 40)
        if (cut := metrics.elidedText(before, Qt.TextElideMode.ElideLeft, lead)) != before:
            before = "…" + cut.partition(" ")[2]
        text = metrics.elidedText(before + words + after, Qt.TextElideMode.ElideRight, room)
        layout = QTextLayout(text, self._view.font())
        layout.beginLayout()
        while layout.lineCount() < _LINES and (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            line.setPosition(QPointF(0, line.lineNumber() * self._line_height()))
        layout.endLayout()
        return layout, Range(*map(QtOffsets(text).to_qt, (len(before), len(before + words))))
