"""Takes a new user to a deep read: by a running server, a model on this computer, or a key.

A download or an installation goes on while the dialog is closed.
"""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QFileDialog,
    QGridLayout,
    QHeaderView,
    QLineEdit,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from telltale.backends.local import install_advice
from telltale.endpoints import OPENAI_URL
from telltale.errors import TelltaleError, reported
from telltale.extras import install, requirements
from telltale.keys import clean_key
from telltale.models.catalogue import readable_size
from telltale.models.download import Transfer
from telltale.models.store import ModelStore, State, StoredModel
from telltale.settings import Choice
from telltale.taxonomy import Form
from telltale.wording import say
from telltale_app.gui.deep_read.chosen_engine import ChosenEngine
from telltale_app.gui.deep_read.offers import NextStep, Offer, measured, offers
from telltale_app.gui.dialogs.sheet import Sheet, ask
from telltale_app.gui.task import Task, Tell
from telltale_app.gui.theme import current_theme
from telltale_app.gui.widgets import (
    announce,
    button,
    column,
    label,
    menu_button,
    named,
    paragraph,
    rename,
    thin_progress,
)

if TYPE_CHECKING:
    from telltale.backends.discovery import FoundModel

_TABLE_STYLE = Template("""
QTreeView { background: $page; border: 1px solid $border; border-radius: 8px; padding: 4px; outline: none; }
QTreeView { selection-background-color: transparent; show-decoration-selected: 0; }
QTreeView:focus { border-color: $accent; }
QTreeView::item { padding: 6px 8px; border: none; }
QTreeView::item:selected { background: $selection; color: $text; }
QHeaderView::section { background: $page; color: $muted; border: none; padding: 5px 11px; }
""")


class SetUpDialog(Sheet):
    chosen = Signal(object, str)
    """The `Choice`, and the key that was typed, if any."""
    removing = Signal(object)
    """The file of this `Choice` is about to go, so whoever has it open must let go."""
    changed = Signal()
    noted = Signal(str)
    """News that came while the dialog was closed."""
    server_wanted = Signal()
    weights_wanted = Signal()

    def __init__(self, parent: QWidget, store: ModelStore, engine_for: Callable[[Choice, str], ChosenEngine]) -> None:
        super().__init__(parent, "Set up a deep read", say("set_up.introduction"), width=640)
        self._store, self._engine_for = store, engine_for
        self._found: list[FoundModel] = []
        self._offers: list[Offer] = []
        self._fetching: Offer | None = None
        self._on_trial: ChosenEngine | None = None
        self._search, self._task, self._trial, self._closing = (Task(self) for _ in range(4))

        self._table = named(QTreeWidget(), "Models")
        self._servers, self._details, self._status = paragraph(muted=True), paragraph(muted=True), paragraph()
        self._scores = QGridLayout()
        self._key = named(QLineEdit(echoMode=QLineEdit.EchoMode.Password), "API key")
        self._key.setPlaceholderText("Paste your key, unless you saved it before")
        self._progress = thin_progress("Progress", height=6)
        self._own = menu_button("Use my own", QMenu(self))
        self._remove = button("Remove…", self._confirm_removal)
        self._next = button(NextStep.USE.value, self._go_on, primary=True)
        self._lay_out()

        self._table.currentItemChanged.connect(self._describe)
        self._task.busy_changed.connect(self._busy_changed)
        self._task.progressed.connect(self._show_progress)
        self._trial.busy_changed.connect(self._trial_changed)
        self._search.failed.connect(lambda error: announce(self._servers, error))
        self._task.failed.connect(self.tell)
        self._trial.failed.connect(self.tell)
        self.finished.connect(self._trial.cancel)

    def open(self) -> None:
        self._table.setStyleSheet(_TABLE_STYLE.substitute(asdict(current_theme())))
        self._status.clear()
        self._key.clear()
        super().open()
        self._list()
        self._servers.setText(say("set_up.searching"))
        self._search.start(_find_models, self._searched)

    def pause(self) -> None:
        for task in (self._search, self._task, self._trial):
            task.cancel()

    def tell(self, news: str | TelltaleError) -> None:
        announce(self._status, news)
        if not self.isVisible():
            self.noted.emit(str(news))

    def _lay_out(self) -> None:
        line = self.fontMetrics().lineSpacing()
        self._table.setHeaderLabels(["Model", "Where", "State"])
        self._table.setRootIsDecorated(False)
        self._table.setAllColumnsShowFocus(True)
        self._table.setFixedHeight(16 * line)
        self._table.header().setStretchLastSection(False)
        self._table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._details.setMinimumHeight(3 * line)
        self._status.setMinimumHeight(2 * line)
        for widget in (self._table, self._servers, self._details):
            self.body.addWidget(widget)
        self.body.addLayout(self._scores)
        self._scores.setVerticalSpacing(2)
        self.body.addLayout(column(self._key, self._progress, self._status, spacing=12))
        self._own.menu().aboutToShow.connect(self._list_own_ways)
        self._next.setMinimumWidth(self._next.sizeHint().width())
        self.end_with([self._own, self._remove], [button("Close", self.reject), self._next])
        self._next.setDefault(True)

    def _list_own_ways(self) -> None:
        menu = self._own.menu()
        menu.clear()
        menu.addAction("&Server…", lambda: self._leave_for(self.server_wanted.emit))
        if not install_advice("llama"):
            menu.addAction("&GGUF file…", self._choose_file)
        if not install_advice("transformers"):
            menu.addAction("&Transformers weights…", lambda: self._leave_for(self.weights_wanted.emit))

    def _leave_for(self, then: Callable[[], None]) -> None:
        self.accept()
        then()

    @property
    def _current(self) -> Offer:
        return self._offers[max(self._table.currentIndex().row(), 0)]

    def _searched(self, found: "list[FoundModel]") -> None:
        untouched = not self._found and self._current is self._offers[0] and not self._task.busy
        self._found = found
        self._servers.setText(say("set_up.no_servers"))
        self._servers.setVisible(not found)
        self._list(offers(found, [])[0].choice if found and untouched else None)

    def _list(self, select: Choice | None = None) -> None:
        select = select or (self._current.choice if self._offers else None)
        stored = self._store.models(partial(announce, self._status))
        self._table.clear()
        self._offers = offers(self._found, stored)
        for offer in self._offers:
            status = "Downloading" if self._fetching and self._fetching.choice == offer.choice else offer.status
            item = QTreeWidgetItem(self._table, [offer.title, offer.place, status])
            if offer.choice == select or offer is self._offers[0]:
                self._table.setCurrentItem(item)
        self.changed.emit()

    def _describe(self) -> None:
        offer, busy = self._current, self._task.busy
        self._details.setText(offer.details)
        self._show_scores(offer)
        self._key.setVisible(offer.choice.base_url == OPENAI_URL)
        step = "Pause" if self._fetching else "Stop" if self._trial.busy else (offer.step or NextStep.USE).value
        rename(self._next, step)
        self._next.setEnabled(self._fetching is not None if busy else offer.step is not None)
        self._remove.setEnabled(not busy and offer.stored is not None and offer.stored.state is not State.ABSENT)
        self._own.setEnabled(not busy)
        self._progress.setVisible(self._fetching is not None or self._trial.busy)

    def _show_scores(self, offer: Offer) -> None:
        while (item := self._scores.takeAt(0)) and (cell := item.widget()):
            cell.hide()
            cell.deleteLater()
        rows = [[name, *figures] for name, figures in measured(offer).items()]
        heading = [say("set_up.scores"), *(say(f"forms.{form}.name") for form in Form)]
        for row, cells in enumerate([heading, *rows] if rows else []):
            for place, text in enumerate(cells):
                side = Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft
                self._scores.addWidget(label(text, wrap=False, muted=not row), row, place, side)

    def _go_on(self) -> None:
        offer = self._current
        if self._fetching or self._trial.busy:
            self.tell("Paused. What has arrived is kept." if self._fetching else "")
            self.pause()
        elif offer.step is NextStep.INSTALL:
            self._fetching = offer
            self._task.start(partial(install, requirements("transformers")), lambda _: self.tell("It is installed."))
        elif offer.step is not NextStep.USE:
            self._fetching = offer
            self._task.start(partial(self._store.download, str(offer.choice.model)), self._ready)
            self.tell("Connecting…")
        elif offer.stored:
            self._leave_for(partial(self.chosen.emit, offer.choice, ""))
        else:
            self._try_out(offer)

    def _try_out(self, offer: Offer) -> None:
        """A server, a key or weights that are yet to be fetched may fail in ways that no list shows."""
        with reported(self.tell):
            key = clean_key(self._key.text()) if self._key.isVisible() else ""
            engine, take = self._engine_for(offer.choice, key), partial(self.chosen.emit, offer.choice, key)
            self._trial.start(lambda _: engine.try_out(), lambda _: self._leave_for(take))
            self._on_trial = engine
            self.tell(say("set_up.trying", model=offer.title))

    def _trial_changed(self, busy: bool) -> None:
        if engine := self._on_trial:
            self._closing.start(lambda _: engine.close())
            self._on_trial = None
        self._table.setEnabled(not busy)
        self._progress.setRange(0, 0)
        self._describe()

    def _busy_changed(self, busy: bool) -> None:
        self._fetching = self._fetching if busy else None
        self._progress.setRange(0, 0)
        self._list()

    def _show_progress(self, news: Transfer | str) -> None:
        if isinstance(news, Transfer):
            self._progress.setRange(0, 1000)
            self._progress.setValue(1000 * news.done // max(news.total, 1))
            fetched = f"{readable_size(news.done)} of {readable_size(news.total)}"
            news = "Checking the file." if news.checking else f"Downloaded {fetched}."
        self._status.setText(f"You can close this and keep writing.\n{news}")

    def _choose_file(self) -> None:
        file, _ = QFileDialog.getOpenFileName(self, "Choose a GGUF model", filter="GGUF models (*.gguf);;All files (*)")
        if file:
            self._task.start(lambda _: self._store.add(Path(file)), self._ready)

    def _confirm_removal(self) -> None:
        choice, model = self._current.choice, self._current.stored
        assert model

        def remove() -> None:
            self.removing.emit(choice)
            self._task.start(lambda _: self._store.remove(model.name), lambda _: self.tell(f"Removed {model.title}."))

        freed = f"This deletes the download and frees {readable_size(model.on_disk)}."
        details = freed if model.entry else "It leaves this list. Your file is not deleted."
        ask(self, f"Remove {model.title}?", details, yes="Remove", no="Keep", then=remove)

    def _ready(self, model: StoredModel) -> None:
        self._list(Choice("llama", model.name))
        self.tell(f"{model.title} is ready to use.")


def _find_models(_: Tell) -> "list[FoundModel]":
    from telltale.backends.discovery import find_models  # Its client takes a second to import.

    return find_models()
