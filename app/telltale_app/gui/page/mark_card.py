"""The card on a mark: why it matters, and the way out, which is a fix to look at or a sentence to reword."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QTextCursor
from PySide6.QtWidgets import QFrame, QGraphicsDropShadowEffect, QLabel, QLayout, QMenu, QPlainTextEdit, QPushButton

from telltale import Chapter, Finding, Fix
from telltale.coach.difference import Difference, sentence_around
from telltale.dismissals import Scope
from telltale.report import Mark, chapter_at
from telltale.text.ranges import Range, merged
from telltale.wording import quoted, say
from telltale_app.gui.editor import Editor, plain_text
from telltale_app.gui.highlights import Highlight, QtOffsets
from telltale_app.gui.theme import SWATCH, as_html, current_theme, swatch
from telltale_app.gui.widgets import button, column, label, literal, menu_button, named, rename, row, speak

_WIDTH = 440
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_MOST_BOX_LINES = 5


class SentenceBox(QPlainTextEdit):
    """A sentence of the text, to reword. Enter is left to the card."""

    def __init__(self, name: str) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName(name)
        self.span, self.original = Range(0, 0), ""

    @property
    def fix(self) -> Fix | None:
        text = plain_text(self)
        return Fix(*self.span, text) if text != self.original else None

    def offer(self, text: str, span: Range, marked: Range, unsent: dict[str, str]) -> None:
        """The marked words start selected, so that typing replaces them."""
        self.span, self.original = span, span.of(text)
        self.setPlainText(unsent.get(self.original, self.original))
        metrics = self.fontMetrics()
        lines = min(metrics.horizontalAdvance(self.original) // (_WIDTH - 100) + 2, _MOST_BOX_LINES)  # One to spare.
        self.setMinimumHeight(metrics.lineSpacing() + 20)  # It gives way where the card has too little room.
        self.setMaximumHeight(lines * metrics.lineSpacing() + 20)
        if self.fix is None:
            cursor, to_qt = self.textCursor(), QtOffsets(self.original).to_qt
            cursor.setPosition(to_qt(marked.start - span.start))
            cursor.setPosition(to_qt(marked.end - span.start), QTextCursor.MoveMode.KeepAnchor)
            self.setTextCursor(cursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ENTER:
            event.ignore()
        else:
            super().keyPressEvent(event)


class MarkCard(QFrame):
    edit_wanted = Signal(object)
    """Fixes, in the offsets of the text as it now stands."""
    dismissed = Signal(object, object)
    """A Scope and a Mark."""
    rewrite_wanted = Signal(str)

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.setObjectName("markCard")
        self.highlight: Highlight[Mark] | None = None
        self.can_rewrite: Callable[[], bool] = lambda: False
        self.chapters: Sequence[Chapter] = ()
        self._editor = editor
        self._fixes: list[Fix] = []  # None are on offer while the writer rewords.
        self._other_half: Range | None = None
        self._unsent: dict[str, str] = {}  # Rewordings by their sentence, so that a stray click loses none.

        self._swatch, self.title = label(), label(role="headline", wrap=False)
        self.reason, self.question, self.guidance = label(), label(role="term"), label()
        self.difference = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.difference.setObjectName("difference")
        self.boxes = SentenceBox("Your sentence"), SentenceBox("The other sentence")
        self.captions = label(say("window.this_half"), role="eyebrow"), label(role="eyebrow")
        self.another = button("Another fix", self._show_another, link=True)
        self.reword = button("Reword it myself", self._start_rewording, link=True)
        self.other_half = button("Go to the other one", self._go_to_other_half, link=True)
        self.rewrite = button("Rewrite", lambda: self.rewrite_wanted.emit(self.boxes[0].original), link=True)
        self.apply = button("Apply", self._apply, primary=True)
        self.keep = button("Keep", partial(self._dismiss, Scope.FINDING))
        self.keep.setToolTip(say("window.keep_tip"))
        menu = QMenu(self)
        self.ignore = menu_button("Ignore", menu)
        self.ignore_phrase = menu.addAction("", partial(self._dismiss, Scope.PHRASE))
        self.ignore_all = menu.addAction("", partial(self._dismiss, Scope.TIC))
        self._lay_out()

        for box in self.boxes:
            box.textChanged.connect(self._enable)
        editor.edited.connect(self.close_up)
        editor.cursorPositionChanged.connect(self.close_up)
        editor.moved.connect(self._place)

    def open(self, highlight: Highlight[Mark], *, focus: bool) -> None:
        self.close_up()
        self.highlight, mark, text = highlight, highlight.mark, self._editor.text()
        name = say(f"marks.{mark.name}.name")
        self._swatch.setPixmap(swatch(mark.name.family).pixmap(SWATCH))
        self.title.setText(name)
        self.reason.setText(mark.explanation)
        asked = mark.question or say("window.own_words")
        self._ask(asked)
        self.ignore_phrase.setText(literal(say("window.ignore_phrase", quote=quoted(mark.quote))))
        self.ignore_all.setText(say("window.ignore_all", many=say(f"marks.{mark.name}.many")))
        self._offer_sentences(text, highlight)
        is_reworded = any(box.fix for box in self.boxes)
        self._fixes = (
            [] if is_reworded else [now for fix in mark.fixes if (now := self._editor.moved_fix(fix, highlight))]
        )
        self.show()
        self._show_way_out()
        way_out = self.difference.accessibleName() if self._fixes else asked
        self.setAccessibleName(f"{name}: {mark.quote}")
        self.setAccessibleDescription(f"{mark.explanation} {way_out}")
        speak(self, f"{name}. {self.accessibleDescription()}")
        if focus:  # Never on Keep, so that Enter cannot dismiss a mark.
            (self.apply if self._fixes else self.boxes[0]).setFocus()

    def suggest(self, highlight: Highlight[Mark], sentence: str, rewrite: str) -> bool:
        """Put a model's rewrite in the box, if its sentence is still that of the highlight."""
        self.close_up()
        self._unsent[sentence] = rewrite
        self.open(highlight, focus=True)
        if self.boxes[0].original == sentence:
            self._ask(say("window.rewrite"))
            self._show_way_out()
        return self.boxes[0].original == sentence

    def follow_report(self) -> None:
        """Stay open only if the mark is still there."""
        if was := self.highlight:
            same = (each for each in self._editor.marks.between(was.start, was.end) if each.mark.name is was.mark.name)
            if (now := next(same, None)) is None:
                self.close_up()
            elif now.mark == was.mark or any(box.fix for box in self.boxes):
                self.highlight = now
                self._show_way_out()
            else:
                self.open(now, focus=self._has_focus())

    def close_up(self) -> None:
        if self.highlight is None:
            return
        for box in self.boxes:
            self._unsent.pop(box.original, None)
            if box.fix:
                self._unsent[box.original] = box.fix.text
        if self._has_focus():
            self._editor.setFocus()
        self.highlight = None
        self._editor.point_at(None)
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """No key goes on to the editor, where it would replace the selected words."""
        if event.key() in _ENTER:
            focused = self.focusWidget()
            (focused if isinstance(focused, QPushButton) else self.apply).click()
        elif event.key() == Qt.Key.Key_Escape:
            self.close_up()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def _ask(self, words: str) -> None:
        """Only the question itself stands out, and not the guidance that follows it."""
        question, stop, guidance = words.partition("? ")
        self.question.setText(question + stop.strip())
        self.guidance.setText(guidance)

    def _lay_out(self) -> None:
        close = named(button("×", self.close_up, quiet=True), "Close")
        close.setObjectName("close")
        links = row(self.another, self.reword, self.other_half, self.rewrite, None, spacing=10)
        boxes = chain(*zip(self.captions, self.boxes, strict=True))
        way_out = column(self.difference, self.question, self.guidance, *boxes, links)
        actions = row(self.apply, None, self.keep, self.ignore)
        heading = row(self._swatch, self.title, None, close)
        layout = column(heading, self.reason, way_out, actions, margins=(16, 12, 16, 14), spacing=9)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)  # Its size is for `_place` to set.
        self.setLayout(layout)
        self.setGraphicsEffect(
            QGraphicsDropShadowEffect(self, blurRadius=24, yOffset=4, xOffset=0, color=QColor(0, 0, 0, 60))
        )
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.hide()
        self.ensurePolished()

    def _offer_sentences(self, text: str, highlight: Highlight[Mark]) -> None:
        """The mark's sentence and, for a contradiction, that of its other half."""
        mark, marked = highlight.mark, Range(*map(QtOffsets(text).from_qt, (highlight.start, highlight.end)))
        moved = highlight.start - mark.start
        other = next(iter(mark.related), None) if isinstance(mark, Finding) else None
        self._other_half = self._editor.locate(other.start + moved, other.quote) if other else None
        halves = [marked, self._other_half] if self._other_half else [marked]
        spans = [sentence_around(text, half) for half in halves]
        spans = spans if len(merged(spans)) == len(spans) else merged(spans)
        self.boxes[1].offer("", Range(0, 0), Range(0, 0), {})
        for box, span, half in zip(self.boxes, spans, halves, strict=False):
            box.offer(text, span, half, self._unsent)
        self._editor.point_at(self._other_half)
        if other:
            when = say(f"window.other_half.{'earlier' if other.start < mark.start else 'later'}")
            here, there = (chapter_at(self.chapters, each.start) for each in (mark, other))
            self.captions[1].setText(
                say("window.other_half.within", when=when, name=there.name) if there and there is not here else when
            )

    def _show_way_out(self) -> None:
        has_fix = bool(self._fixes)
        if has_fix:
            difference = Difference.of(self._editor.text(), self._fixes[0])
            self.difference.setText(as_html(difference, current_theme()))
            self.difference.setAccessibleName(difference.spoken())
        rename(self.apply, "Cut" if has_fix and difference.is_cut else "Apply" if has_fix else "Replace")
        self.difference.setVisible(has_fix)
        self.reword.setVisible(has_fix)
        self.another.setVisible(len(self._fixes) > 1)
        self.question.setVisible(not has_fix)
        self.guidance.setVisible(not has_fix and bool(self.guidance.text()))
        for box in self.boxes:
            box.setVisible(not has_fix and bool(box.original))
        for caption in self.captions:
            caption.setVisible(not has_fix and bool(self.boxes[1].original))
        self.other_half.setVisible(self._other_half is not None)
        rename(self.rewrite, "Rewrite" if self.can_rewrite() else "Rewrite (needs a model)")
        self._enable()
        self._place()

    def _enable(self) -> None:
        self.apply.setEnabled(bool(self._fixes) or any(box.fix for box in self.boxes))

    def _place(self) -> None:
        if self.highlight is None:
            return
        width, room = min(_WIDTH, self._editor.width() - 24), self._editor.height()
        self.resize(width, min(self.heightForWidth(width), room))
        words = self._editor.outline_of(self.highlight)
        below, above = words.bottom() + 8, words.top() - 8 - self.height()
        top = below if below + self.height() < room or above < 0 else above
        left = max(8, min(words.left() - 16, self._editor.width() - width - 16))
        self.move(QPoint(left, max(0, min(top, room - self.height()))))

    def _has_focus(self) -> bool:
        return self.isAncestorOf(self.window().focusWidget())

    def _show_another(self) -> None:
        self._fixes.append(self._fixes.pop(0))
        self._show_way_out()
        speak(self, self.difference.accessibleName())

    def _start_rewording(self) -> None:
        self._fixes = []
        self._show_way_out()
        self.boxes[0].setFocus()

    def _go_to_other_half(self) -> None:
        if other := self._other_half:
            start, end = map(QtOffsets(self._editor.text()).to_qt, other)
            self._editor.select(start, end)
            if highlight := next((each for each in self._editor.marks if each.start == start), None):
                self.open(highlight, focus=True)

    def _apply(self) -> None:
        fixes = self._fixes[:1] or sorted((box.fix for box in self.boxes if box.fix), key=lambda fix: fix.start)
        for box in self.boxes:
            box.setPlainText(box.original)
        self.edit_wanted.emit(fixes)

    def _dismiss(self, scope: Scope) -> None:
        if highlight := self.highlight:
            self.close_up()
            self._editor.select(highlight.end, highlight.end)  # Or the next key would replace the kept words.
            self.dismissed.emit(scope, highlight.mark)
