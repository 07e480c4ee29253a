"""The phrases that the writer wants flagged, besides Telltale's own."""

from PySide6.QtWidgets import QLineEdit, QWidget

from telltale import Tic
from telltale.wording import quoted, say
from telltale_app.gui.dialogs.entries import EntriesDialog
from telltale_app.gui.layout import row
from telltale_app.gui.state.preferences import Memory
from telltale_app.gui.widgets import button, choice_box


class PhrasesDialog(EntriesDialog):
    def __init__(self, parent: QWidget, memory: Memory) -> None:
        super().__init__(parent, "Your own phrases", say("window.phrases"), empty="No phrases yet.", removal="Remove")
        self._memory = memory
        self.phrase = QLineEdit(placeholderText="A word or phrase", maxLength=200)
        self.phrase.setAccessibleName("Phrase")
        self.tic = choice_box()
        self.tic.setAccessibleName("Kind of tic")
        self.tic.setMinimumContentsLength(16)
        self.tic.addItems([say(f"tics.{tic}.name") for tic in Tic])
        self.add = button("Add", self._add, primary=True)
        self.body.insertLayout(self.body.indexOf(self.list), row(self.phrase, self.tic, self.add))
        self.add.setDefault(True)
        self.add.setEnabled(False)
        self.phrase.textChanged.connect(lambda text: self.add.setEnabled(any(map(str.isalnum, text))))
        self.phrase.setFocus()
        self._refill()

    def take_out(self, rows: set[int]) -> None:
        kept = (each for number, each in enumerate(self._memory.now.own_phrases) if number not in rows)
        self._memory.change(own_phrases=tuple(kept))
        self._refill()

    def _add(self) -> None:
        phrase, tic = " ".join(self.phrase.text().split()), list(Tic)[self.tic.currentIndex()]
        self._memory.change(own_phrases=tuple({**dict(self._memory.now.own_phrases), phrase: tic}.items()))
        self.phrase.clear()
        self.phrase.setFocus()
        self._refill()

    def _refill(self) -> None:
        self.fill([f"{say(f'tics.{tic}.name')}: {quoted(phrase)}" for phrase, tic in self._memory.now.own_phrases])
