"""Downloads, adds and removes GGUF models. A download goes on while the dialog is closed."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from string import Template
from urllib.parse import urlsplit

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from telltale.backends.local import install_advice
from telltale.errors import TelltaleError
from telltale.models.catalogue import readable_size
from telltale.models.download import Transfer
from telltale.models.store import ModelStore, State, StoredModel
from telltale_app.gui.dialogs.sheet import Sheet, ask
from telltale_app.gui.task import Task
from telltale_app.gui.theme import current_theme
from telltale_app.gui.widgets import announce, button, paragraph, rename, thin_progress

_COLUMNS = ("Model", "Size", "Memory", "Licence", "State")
_NEXT_STEP = {State.ABSENT: "Download", State.PARTIAL: "Resume"}
_TABLE_STYLE = Template("""
QTreeView { background: $page; border: 1px solid $border; border-radius: 8px; padding: 4px; outline: none; }
QTreeView { selection-background-color: transparent; show-decoration-selected: 0; }
QTreeView:focus { border-color: $accent; }
QTreeView::item { padding: 6px 8px; border: none; }
QTreeView::item:selected { background: $selection; color: $text; }
QHeaderView::section { background: $page; color: $muted; border: none; padding: 5px 11px; }
""")


class ModelsDialog(Sheet):
    chosen = Signal(str)
    removing = Signal(str)
    """The model's file is about to go, so whoever has it open must let go."""
    changed = Signal()
    noted = Signal(str)
    """News that came while the dialog was closed."""

    def __init__(self, parent: QWidget, store: ModelStore) -> None:
        introduction = "Download a model once. After that it reads offline, and your text stays on this computer."
        super().__init__(parent, "Local models", introduction, width=620)
        self._store = store
        self._models: list[StoredModel] = []
        self._downloading: StoredModel | None = None
        self._task = Task(self)

        self._table = QTreeWidget()
        self._table.setAccessibleName("Models")
        self._details, self._status = paragraph(muted=True), paragraph()
        self._progress = thin_progress("Download progress", height=6)
        self._add = button("Use my own file…", self._choose_file)
        self._remove = button("Remove…", self._confirm_removal)
        self._next = button("Use this model", self._go_on, primary=True)
        self._lay_out()

        self._table.currentItemChanged.connect(self._describe)
        self._task.busy_changed.connect(self._busy_changed)
        self._task.progressed.connect(self._show_transfer)
        self._task.failed.connect(self._tell)

    def open(self) -> None:
        self._table.setStyleSheet(_TABLE_STYLE.substitute(asdict(current_theme())))
        super().open()
        self._list()

    def pause(self) -> None:
        self._task.cancel()

    def _lay_out(self) -> None:
        line = self.fontMetrics().lineSpacing()
        self._table.setHeaderLabels(_COLUMNS)
        self._table.setRootIsDecorated(False)
        self._table.setAllColumnsShowFocus(True)
        self._table.setFixedHeight(10 * line)
        self._table.header().setStretchLastSection(False)
        self._table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._details.setMinimumHeight(2 * line)
        self._status.setMinimumHeight(2 * line)
        for widget in (self._table, self._details, self._progress, self._status):
            self.body.addWidget(widget)
        if advice := install_advice("llama"):
            self.body.insertWidget(2, paragraph(advice, tone="doubtful"))
        self._next.setMinimumWidth(self._next.sizeHint().width())
        self.end_with([self._add, self._remove], [button("Close", self.reject), self._next])
        self._next.setDefault(True)

    @property
    def _current(self) -> StoredModel:
        return self._models[max(self._table.currentIndex().row(), 0)]

    def _list(self, select: str | None = None) -> None:
        select = select or (self._current.name if self._models else None)
        try:
            models = self._store.models()
        except TelltaleError as error:
            announce(self._status, error)
            models = self._store.listed()
        self._table.clear()
        self._models = models
        for model in models:
            needs = [f"about {readable_size(model.entry.memory)}", model.entry.licence] if model.entry else ["", ""]
            status = "downloading" if self._downloading and self._downloading.name == model.name else model.status
            item = QTreeWidgetItem(self._table, [model.title, readable_size(model.size), *needs, status.capitalize()])
            if model.name == select or model is models[0]:
                self._table.setCurrentItem(item)
        self.changed.emit()

    def _describe(self) -> None:
        model, busy = self._current, self._task.busy
        if entry := model.entry:
            accuracy = "" if entry.measured else " Its accuracy on this task has not been measured."
            self._details.setText(f"{entry.note}{accuracy} It comes from {urlsplit(entry.url).hostname}.")
        else:
            self._details.setText(f"Your own file, at {model.path}")
        rename(self._next, "Pause" if self._downloading else _NEXT_STEP.get(model.state, "Use this model"))
        self._next.setEnabled(self._downloading is not None if busy else model.state is not State.MISSING)
        self._remove.setEnabled(not busy and model.state is not State.ABSENT)
        self._add.setEnabled(not busy)

    def _go_on(self) -> None:
        model = self._current
        if self._downloading:
            self.pause()
            self._tell("Paused. What has arrived is kept.")
        elif model.state is State.READY:
            self.accept()
            self.chosen.emit(model.name)
        else:
            self._downloading = model
            self._task.start(partial(self._store.download, model.name), self._ready)
            self._tell("Connecting…")

    def _busy_changed(self, busy: bool) -> None:
        self._downloading = self._downloading if busy else None
        self._progress.setRange(0, 0)
        self._progress.setVisible(self._downloading is not None)
        self._list()

    def _show_transfer(self, transfer: Transfer) -> None:
        self._progress.setRange(0, 1000)
        self._progress.setValue(1000 * transfer.done // max(transfer.total, 1))
        fetched = f"{readable_size(transfer.done)} of {readable_size(transfer.total)}"
        step = "Checking the file" if transfer.checking else f"Downloaded {fetched}"
        self._status.setText(f"{step}. You can close this and keep writing.")

    def _choose_file(self) -> None:
        file, _ = QFileDialog.getOpenFileName(self, "Choose a GGUF model", filter="GGUF models (*.gguf);;All files (*)")
        if file:
            self._task.start(lambda _: self._store.add(Path(file)), self._ready)

    def _confirm_removal(self) -> None:
        model = self._current

        def remove() -> None:
            self.removing.emit(model.name)
            self._task.start(lambda _: self._store.remove(model.name), lambda _: self._tell(f"Removed {model.title}."))

        freed = f"This deletes the download and frees {readable_size(model.on_disk)}."
        details = freed if model.entry else "It leaves this list. Your file is not deleted."
        ask(self, f"Remove {model.title}?", details, yes="Remove", no="Keep", then=remove)

    def _ready(self, model: StoredModel) -> None:
        self._list(model.name)
        self._tell(f"{model.title} is ready to use.")

    def _tell(self, news: str | TelltaleError) -> None:
        announce(self._status, news)
        if not self.isVisible():
            self.noted.emit(str(news))
