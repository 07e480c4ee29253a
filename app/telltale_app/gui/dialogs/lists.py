"""The lists that the writer can take entries out of: what they dismissed, and their own phrases."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from telltale import Tic
from telltale.dismissals import Dismissal
from telltale.wording import quoted, say
from telltale_app.gui.dialogs.sheet import Sheet
from telltale_app.gui.state.preferences import PreferenceStore
from telltale_app.gui.widgets import button, choice_box, column, label, named, row


class ListDialog(Sheet):
    def __init__(self, parent: QWidget, heading: str, introduction: str, *, empty: str, removal: str) -> None:
        super().__init__(parent, heading, introduction)
        self.list = named(QListWidget(), heading)
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedHeight(220)
        self._empty = label(empty, muted=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.list.viewport().setLayout(column(self._empty))
        self.remove = button(removal, lambda: self.take_out([self._rows[i.row()] for i in self.list.selectedIndexes()]))
        self.list.itemSelectionChanged.connect(lambda: self.remove.setEnabled(bool(self.list.selectedItems())))
        self.body.addWidget(self.list)
        self.end_with([self.remove], [button("Close", self.accept)])

    def fill(self, descriptions: Mapping[Any, str]) -> None:
        self._rows = list(descriptions)
        self.list.clear()
        self.list.addItems(list(descriptions.values()))
        self.list.setCurrentRow(len(descriptions) - 1)
        self._empty.setVisible(not descriptions)
        self.remove.setEnabled(bool(descriptions))

    def take_out(self, entries: Sequence[Any]) -> None:
        raise NotImplementedError


class DismissalsDialog(ListDialog):
    def __init__(
        self,
        parent: QWidget,
        kept: Sequence[Dismissal],
        lasting: Sequence[Dismissal],
        restore: Callable[[Sequence[Dismissal]], None],
    ) -> None:
        super().__init__(
            parent, "Kept and ignored", say("window.dismissals"), empty="Nothing is hidden.", removal="Restore"
        )
        self._restore = restore
        self._listed = {each: each.describe() for each in lasting}
        self._listed |= {each: say("dismissals.kept", what=each.describe()) for each in kept}
        self.fill(self._listed)

    def take_out(self, entries: Sequence[Dismissal]) -> None:
        self._restore(entries)
        self._listed = {each: words for each, words in self._listed.items() if each not in entries}
        self.fill(self._listed)


class PhrasesDialog(ListDialog):
    def __init__(self, parent: QWidget, store: PreferenceStore) -> None:
        super().__init__(parent, "Your own phrases", say("window.phrases"), empty="No phrases yet.", removal="Remove")
        self._store = store
        self.phrase = named(QLineEdit(placeholderText="A word or phrase", maxLength=200), "Phrase")
        self.tic = named(choice_box(), "Kind of tic")
        self.tic.setMinimumContentsLength(16)
        self.tic.addItems([say(f"marks.{tic}.name") for tic in Tic])
        self.add = button("Add", self._add, primary=True)
        self.body.insertLayout(self.body.indexOf(self.list), row(self.phrase, self.tic, self.add))
        self.add.setDefault(True)
        self.add.setEnabled(False)
        self.phrase.textChanged.connect(lambda text: self.add.setEnabled(any(map(str.isalnum, text))))
        self.phrase.setFocus()
        self._refill()

    def take_out(self, entries: Sequence[tuple[str, Tic]]) -> None:
        self._store.update(lambda now: replace(now, own_phrases=tuple(p for p in now.own_phrases if p not in entries)))
        self._refill()

    def _add(self) -> None:
        added = {" ".join(self.phrase.text().split()): list(Tic)[self.tic.currentIndex()]}
        self._store.update(lambda now: replace(now, own_phrases=tuple((dict(now.own_phrases) | added).items())))
        self.phrase.clear()
        self.phrase.setFocus()
        self._refill()

    def _refill(self) -> None:
        self.fill({own: f"{say(f'marks.{own[1]}.name')}: {quoted(own[0])}" for own in self._store.now.own_phrases})
