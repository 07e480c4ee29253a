"""A dialog around a list of things that the writer can take out again."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QWidget

from telltale_app.gui.dialogs.sheet import Sheet
from telltale_app.gui.layout import column
from telltale_app.gui.widgets import button, label


class EntriesDialog(Sheet):
    def __init__(self, parent: QWidget, heading: str, introduction: str, *, empty: str, removal: str) -> None:
        super().__init__(parent, heading, introduction)
        self.list = QListWidget()
        self.list.setAccessibleName(heading)
        self.list.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedHeight(220)
        self._empty = label(empty, muted=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.list.viewport().setLayout(column(self._empty))
        self.remove = button(removal, lambda: self.take_out({index.row() for index in self.list.selectedIndexes()}))
        self.list.itemSelectionChanged.connect(lambda: self.remove.setEnabled(bool(self.list.selectedItems())))
        self.body.addWidget(self.list)
        self.end_with([self.remove], [button("Close", self.accept)])

    def fill(self, entries: Sequence[str]) -> None:
        self.list.clear()
        self.list.addItems(entries)
        self.list.setCurrentRow(len(entries) - 1)
        self._empty.setVisible(not entries)
        self.remove.setEnabled(bool(entries))

    def take_out(self, rows: set[int]) -> None:
        raise NotImplementedError
