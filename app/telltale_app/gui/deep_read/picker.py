"""Chooses the engine, sets up new ones, and remembers both."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from telltale.endpoints import Endpoint
from telltale.errors import TelltaleError
from telltale.keys import forget_key, save_key
from telltale.models.store import ModelStore, State
from telltale.settings import BUILTIN, Choice, Settings, open_settings
from telltale_app.gui.deep_read.chosen_engine import ChosenEngine
from telltale_app.gui.dialogs.sheet import ask
from telltale_app.gui.state.live_check import LiveCheck
from telltale_app.gui.task import Task
from telltale_app.gui.widgets import choice_box, label, plain_tip, row

if TYPE_CHECKING:
    from telltale_app.gui.deep_read.models_dialog import ModelsDialog

_HERE = "on this computer"


class EnginePicker(QWidget):
    """Each dialog is imported when it is first opened, since its backend brings numpy or asyncio with it."""

    changed = Signal()
    """The engine or its key is different now."""
    noted = Signal(str)

    def __init__(self, folder: Path, parent: QWidget) -> None:
        super().__init__(parent)
        self._store = ModelStore(folder)
        self._keys: dict[Endpoint, str] = {}
        self._choices: list[Choice] = []
        self._models_dialog: ModelsDialog | None = None
        self._keyring = Task(self)
        self._keyring.failed.connect(self._note)
        self._settings = open_settings(folder)
        self._attempt(self._settings.refresh)
        self.chosen = self._settings.now.chosen  # Another window's choice must not redirect this one's text.

        self._box = choice_box()
        self._box.setMinimumContentsLength(11)
        self._box.setAccessibleName("Engine")
        self._box.activated.connect(lambda row: self._choose(self._choices[row]))
        self._where = label(wrap=False, muted=True)
        menu = QMenu(self)
        menu.addAction("Local &models…", self._open_models)
        menu.addAction("OpenAI or another &server…", self._open_server)
        menu.addAction("&Transformers weights…", self._open_weights)
        menu.addSeparator()
        self._forget = menu.addAction("&Forget this engine…", self._confirm_forgetting)
        self._set_up = QPushButton("Set up")
        self._set_up.setProperty("menu", True)
        self._set_up.setAccessibleName("Set up an engine")
        self._set_up.setMenu(menu)
        self.setLayout(row(label("Engine:", wrap=False, muted=True), self._box, self._where, self._set_up))
        self._list()

    def refresh(self) -> None:
        """Take in what other windows have set up, allowed or forgotten."""
        self._attempt(self._settings.refresh)
        if self.chosen.endpoint and self.chosen not in self._settings.now.saved:
            self._switch_to(BUILTIN)
        self._list()

    def new_engine(self, live: LiveCheck) -> ChosenEngine:
        endpoint = self.chosen.endpoint
        return ChosenEngine(self.chosen, self._keys.get(endpoint) if endpoint else None, self._store, live)

    def offer_engines(self) -> None:
        """Open the list of engines or, if there are none yet, the ways to set one up."""
        if len(self._choices) > 1:
            self._box.setFocus()
            self._box.showPopup()
        else:
            self._set_up.menu().popup(self._set_up.mapToGlobal(self._set_up.rect().bottomLeft()))

    def with_consent(self, send: Callable[[], None]) -> None:
        """Call `send`, but ask first if text has never gone where it would take it."""
        choice, endpoint = self.chosen, self.chosen.destination
        self._attempt(self._settings.refresh)
        if endpoint is None or self._settings.now.allows(choice):
            send()
            return

        def agree() -> None:
            self._keep(lambda now: now.adding(choice).consenting(endpoint))
            if self.chosen == choice:
                send()

        exposed = (
            "" if endpoint.is_encrypted else " The connection is not encrypted, so others could read it on the way."
        )
        details = (
            f"Your text will leave this computer, to be read by {choice.model} at this address:\n\n{endpoint.url}\n\n"
            f"That service may charge for it, and may keep it.{exposed}\n\n"
            "Text is sent only when you ask for a deep read or a rewrite, never while you type. "
            "Telltale will not ask again for this server."
        )
        ask(self, f"Send your text to {endpoint.host}?", details, yes="Send", no="Do not send", then=agree)

    def shutdown(self) -> None:
        if self._models_dialog:
            self._models_dialog.pause()

    def _list(self) -> None:
        try:
            models = self._store.models()
        except TelltaleError as error:
            self._note(error)
            models = self._store.listed()
        titles, saved = {BUILTIN: "Built-in"}, self._settings.now.saved
        titles |= {Choice("llama", model.name): model.title for model in models if model.state is State.READY}
        # A chosen model whose file has gone stays chosen, and says so when it is asked to read.
        titles |= {choice: _title(choice, saved) for choice in (*saved, self.chosen) if choice not in titles}
        self._choices = list(titles)
        self._box.clear()
        self._box.addItems(list(titles.values()))
        self._box.setCurrentIndex(self._choices.index(self.chosen))
        self._box.view().setMinimumWidth(min(self._box.view().sizeHintForColumn(0) + 32, 480))
        self._box.setToolTip(plain_tip(titles[self.chosen]))
        self._forget.setEnabled(self.chosen in saved)
        self._show_destination(self.chosen.destination)

    def _show_destination(self, endpoint: Endpoint | None) -> None:
        room = 2 * self.fontMetrics().horizontalAdvance(_HERE)
        # The end of a host's name says who owns it.
        host = endpoint and self.fontMetrics().elidedText(endpoint.host, Qt.TextElideMode.ElideLeft, room)
        self._where.setText(f"at {host}" if host else _HERE)
        meaning = f"A deep read sends your text to {endpoint.url}" if endpoint else "Your text stays on this computer."
        self._where.setToolTip(plain_tip(meaning))
        self._box.setAccessibleDescription(meaning)

    def _choose(self, choice: Choice) -> None:
        self._switch_to(choice)
        self._keep(lambda now: replace(now, chosen=choice))

    def _add(self, choice: Choice, key: str = "") -> None:
        if key and (endpoint := choice.endpoint):
            self._keys[endpoint] = key
            self._keyring.start(lambda _: save_key(endpoint, key))
            self.changed.emit()
        self._switch_to(choice)
        self._keep(lambda now: replace(now.adding(choice), chosen=choice))

    def _remove(self, choice: Choice) -> None:
        self._switch_to(BUILTIN if choice == self.chosen else self.chosen)
        self._keep(lambda now: now.without(choice))

    def _confirm_forgetting(self) -> None:
        choice, endpoint = self.chosen, self.chosen.endpoint
        is_last = all(each.endpoint != endpoint for each in self._settings.now.without(choice).saved)

        def forget() -> None:
            if endpoint and is_last:
                self._keys.pop(endpoint, None)
                self._keyring.start(lambda _: forget_key(endpoint))
            self._remove(choice)

        also = " Its key and your permission to send text there are removed too." if endpoint and is_last else ""
        ask(
            self,
            f"Forget {self._box.currentText()}?",
            f"It leaves the list of engines.{also}",
            yes="Forget",
            no="Keep",
            then=forget,
        )

    def _switch_to(self, choice: Choice) -> None:
        if choice != self.chosen:
            self.chosen = choice
            self.changed.emit()

    def _keep(self, change: Callable[[Settings], Settings]) -> None:
        self._attempt(partial(self._settings.update, change))
        self._list()

    def _attempt(self, act: Callable[[], object]) -> None:
        try:
            act()
        except TelltaleError as error:
            self._note(error)

    def _open_models(self) -> None:
        from telltale_app.gui.deep_read.models_dialog import ModelsDialog

        if self._models_dialog is None:
            self._models_dialog = dialog = ModelsDialog(self, self._store)
            dialog.chosen.connect(lambda name: self._choose(Choice("llama", name)))
            dialog.removing.connect(lambda name: self._remove(Choice("llama", name)))
            dialog.changed.connect(self._list)
            dialog.noted.connect(self.noted)
        self._models_dialog.open()

    def _open_server(self) -> None:
        from telltale_app.gui.deep_read.server_dialog import ServerDialog

        dialog = ServerDialog(self, self.chosen, self._keys)
        dialog.chosen.connect(self._add)
        dialog.present()

    def _open_weights(self) -> None:
        from telltale_app.gui.deep_read.weights_dialog import WeightsDialog

        dialog = WeightsDialog(self, self.chosen)
        dialog.chosen.connect(self._add)
        dialog.present()

    def _note(self, news: object) -> None:
        QTimer.singleShot(0, self, partial(self.noted.emit, str(news)))  # Nothing is connected yet during start-up.


def _title(choice: Choice, saved: Sequence[Choice]) -> str:
    if choice.endpoint and sum(each.model == choice.model for each in saved) > 1:
        return f"{choice.model} ({choice.endpoint.name})"
    return PurePath(choice.model or choice.backend).name
