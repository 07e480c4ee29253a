"""Brings back what was dismissed."""

from PySide6.QtWidgets import QWidget

from telltale.wording import say
from telltale_app.gui.dialogs.entries import EntriesDialog
from telltale_app.gui.state.preferences import Memory


class DismissalsDialog(EntriesDialog):
    def __init__(self, parent: QWidget, memory: Memory) -> None:
        super().__init__(
            parent, "Dismissed", say("window.dismissals"), empty="Nothing is dismissed.", removal="Restore"
        )
        self._memory = memory
        self._refill()

    def take_out(self, rows: set[int]) -> None:
        kept = (each for number, each in enumerate(self._memory.now.dismissals) if number not in rows)
        self._memory.change(dismissals=tuple(kept))
        self._refill()

    def _refill(self) -> None:
        self.fill([each.describe() for each in self._memory.now.dismissals])
