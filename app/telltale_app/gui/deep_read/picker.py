"""Chooses the engine, sets up new ones, and remembers both."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QMenu, QWidget

from telltale.endpoints import Endpoint
from telltale.errors import reported
from telltale.keys import forget_key, save_key
from telltale.models.store import ModelStore, State
from telltale.settings import BUILTIN, Choice, Settings, open_settings
from telltale.wording import say
from telltale_app.gui.deep_read.chosen_engine import ChosenEngine
from telltale_app.gui.dialogs.sheet import ask
from telltale_app.gui.state.live_check import LiveCheck
from telltale_app.gui.task import Task
from telltale_app.gui.widgets import choice_box, label, menu_button, named, plain_tip, row

if TYPE_CHECKING:
    from telltale_app.gui.deep_read.set_up_dialog import SetUpDialog

_HERE = "on this computer"


class EnginePicker(QWidget):
    """Each dialog is imported when it is first opened, since its backend brings numpy or asyncio with it."""

    changed = Signal()
    """The engine or its key is different now."""
    noted = Signal(str)

    def __init__(self, folder: Path, live: LiveCheck, parent: QWidget) -> None:
        super().__init__(parent)
        self._store, self._live = ModelStore(folder), live
        self._keys: dict[Endpoint, str] = {}
        self._choices: list[Choice] = []
        self._dialog: SetUpDialog | None = None
        self._keyring = Task(self)
        self._keyring.failed.connect(self._note)
        self._settings = open_settings(folder)
        self._reread()
        self.chosen = self._settings.now.chosen  # Another window's choice must not redirect this one's text.

        self._box = named(choice_box(), "Engine")
        self._box.setMinimumContentsLength(11)
        self._box.activated.connect(lambda row: self._choose(self._choices[row]))
        self._where = label(wrap=False, muted=True)
        menu = QMenu(self)
        menu.addAction("Choose a &model…", self.set_up)
        self._alone = menu.addAction("Ask the model &alone")
        self._alone.setCheckable(True)
        self._alone.setStatusTip(say("set_up.alone"))
        self._alone.triggered.connect(self._ask_alone)
        menu.addSeparator()
        self._forget = menu.addAction("&Forget this engine…", self._confirm_forgetting)
        self._set_up = named(menu_button("Set up", menu), "Set up an engine")
        self.setLayout(row(label("Engine:", wrap=False, muted=True), self._box, self._where, self._set_up))
        self._list()

    def refresh(self) -> None:
        """Take in what other windows have set up, allowed or forgotten."""
        self._reread()
        if self.chosen.endpoint and self.chosen not in self._settings.now.saved:
            self._switch_to(BUILTIN)
        self._list()

    def new_engine(self) -> ChosenEngine:
        return self._engine_for(self.chosen, alone=self._alone.isChecked())

    def offer_engines(self, reason: str) -> None:
        """Open the list of engines or, if there are none yet, the dialog that sets one up."""
        if len(self._choices) > 1:
            self.noted.emit(reason)
            self._box.setFocus()
            self._box.showPopup()
        else:
            self.set_up().tell(reason)

    def set_up(self) -> "SetUpDialog":
        from telltale_app.gui.deep_read.set_up_dialog import SetUpDialog

        if self._dialog is None:
            self._dialog = dialog = SetUpDialog(self, self._store, self._engine_for)
            dialog.chosen.connect(self._add)
            dialog.removing.connect(self._remove)
            dialog.changed.connect(self._list)
            dialog.noted.connect(self.noted)
            dialog.server_wanted.connect(self._open_server)
            dialog.weights_wanted.connect(self._open_weights)
        self._dialog.open()
        return self._dialog

    def with_consent(self, send: Callable[[], None]) -> None:
        """Call `send`, but ask first if text has never gone where it would take it."""
        choice, endpoint = self.chosen, self.chosen.destination
        self._reread()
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
        if self._dialog:
            self._dialog.pause()

    def _engine_for(self, choice: Choice, key: str = "", *, alone: bool = False) -> ChosenEngine:
        kept = self._keys.get(choice.endpoint) if choice.endpoint else None
        return ChosenEngine(choice, key or kept, self._store, self._live, alone=alone)

    def _ask_alone(self, alone: bool) -> None:
        self._keep(lambda now: replace(now, alone=alone))
        self.changed.emit()

    def _list(self) -> None:
        models = self._store.models(self._note)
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
        self._alone.setChecked(self._settings.now.alone)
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
        self._keep(lambda now: replace(now if choice.backend == "llama" else now.adding(choice), chosen=choice))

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
        with reported(self._note):
            self._settings.update(change)
        self._list()

    def _reread(self) -> None:
        with reported(self._note):
            self._settings.refresh()

    def _open_server(self) -> None:
        from telltale_app.gui.deep_read.server_dialog import ServerDialog

        dialog = ServerDialog(self, self.chosen, self._keys, self._engine_for)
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
