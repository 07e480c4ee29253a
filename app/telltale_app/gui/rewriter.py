"""Has a language model rewrite the sentence around a finding, and lets the writer take it or leave it."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QTextCursor

from telltale.text.prose import as_prose
from telltale.text.ranges import Range, hull
from telltale.text.sentences import sentences
from telltale.wording import say
from telltale_app.gui.deep_read.bar import DeepReadBar
from telltale_app.gui.dialogs.sheet import ask
from telltale_app.gui.editor import Editor, selected_text
from telltale_app.gui.marks import Mark, Offsets

_REACH = 1000


class Rewriter(QObject):
    noted = Signal(str)

    def __init__(self, editor: Editor, deep_read: DeepReadBar) -> None:
        super().__init__(editor)
        self._editor, self._deep_read = editor, deep_read
        self._sentence = QTextCursor()
        deep_read.rewritten.connect(self._offer)

    def request(self, mark: Mark) -> None:
        text = self._editor.text()
        offsets = Offsets(text)
        found = Range(offsets.from_qt(mark.start), offsets.from_qt(mark.end))
        start = max(0, found.start - _REACH)
        nearby = sentences(as_prose(text[start : found.end + _REACH]), start)
        whole = hull([each.range for each in nearby if each.range.overlaps(found)] or [found])
        self._editor.select(*map(offsets.to_qt, whole))
        self._sentence = self._editor.textCursor()
        self._deep_read.rewrite(whole.of(text))

    def _offer(self, sentence: str, rewrite: str) -> None:
        cursor = self._sentence
        if selected_text(cursor) != sentence:
            self.noted.emit(say("window.rewrite_outdated"))
            return
        details = say("window.rewrite", sentence=sentence, rewrite=rewrite)
        take = partial(self._editor.replace, cursor, rewrite)
        ask(self._editor, "Use this rewrite?", details, yes="Replace", no="Keep mine", then=take)
