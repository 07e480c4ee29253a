"""Sets up OpenAI or a compatible server. It connects only when Test connection is pressed."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from telltale.backends.openai import OpenAIModel
from telltale.backends.openai_chat import ServedModel
from telltale.endpoints import LOCAL_SERVERS, OPENAI_MODEL, OPENAI_URL, Endpoint, parse_endpoint
from telltale.errors import TelltaleError, reported
from telltale.keys import clean_key
from telltale.settings import Choice
from telltale.wording import say
from telltale_app.gui.deep_read.chosen_engine import ChosenEngine
from telltale_app.gui.dialogs.sheet import Sheet
from telltale_app.gui.task import Task
from telltale_app.gui.widgets import announce, button, choice_box, paragraph

_PRESETS = {"OpenAI": OPENAI_URL} | {name: url for url, name in reversed(LOCAL_SERVERS.items())}
_OTHER = "Another server"


class ServerDialog(Sheet):
    chosen = Signal(object, str)
    """The `Choice`, and the key that was typed, if any."""

    def __init__(
        self,
        parent: QWidget,
        current: Choice,
        keys: Mapping[Endpoint, str],
        engine_for: Callable[[Choice, str], ChosenEngine],
    ) -> None:
        introduction = "Read with OpenAI or a compatible server. A test sends none of your text."
        super().__init__(parent, "Use a server", introduction)
        self._keys, self._engine_for = keys, engine_for
        self._served: Mapping[str, ServedModel] = {}
        self._open: list[OpenAIModel | ChosenEngine] = []
        self._task, self._closing = Task(self), Task(self)

        self._service = choice_box()
        self._service.addItems(["OpenAI", *dict.fromkeys(LOCAL_SERVERS.values()), _OTHER])
        self._address = QLineEdit(placeholderText="https://example.com/v1")
        self._key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self._model = choice_box(editable=True)
        entry = QLineEdit(placeholderText="Test the connection to list the models")
        entry.setStyleSheet("padding: 0; border: none; background: transparent;")  # The box around it has all three.
        self._model.setLineEdit(entry)
        self._context = QLineEdit(placeholderText="In tokens. If empty, 4,096, or for OpenAI 32,768")
        self._context.setValidator(QRegularExpressionValidator("[0-9]{0,8}", self))
        self._manifest = QLineEdit(placeholderText="Only for a trained model: its telltale.json")
        self._where, self._status = paragraph(muted=True), paragraph()
        self._status.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self._lay_out()

        self._service.textActivated.connect(self._fill)
        self._address.textChanged.connect(self._readdressed)
        self._model.currentTextChanged.connect(self._remodelled)
        self._key.textEdited.connect(self._hang_up)
        self._task.failed.connect(self._tell)
        self.finished.connect(self._hang_up)
        if current.endpoint:
            self._address.setText(current.endpoint.url)
            self._model.setEditText(current.model or "")
            self._context.setText(str(current.context_size or ""))
            self._manifest.setText(current.manifest or "")
        else:
            self._fill("OpenAI")

    def _lay_out(self) -> None:
        form = QFormLayout(horizontalSpacing=14, verticalSpacing=10)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        rows = {"Service": self._service, "Address": self._address, "API key": self._key, "Model": self._model}
        rows |= {"Context size": self._context, "Manifest": self._manifest}
        for name, field in rows.items():
            field.setAccessibleName(name)
            form.addRow(name, field)
        self.body.addLayout(form)
        self.body.addWidget(self._where)
        self.body.addWidget(self._status)
        use = button("Use this server", self._use, primary=True)
        self.end_with([button("Test connection", self._test)], [button("Cancel", self.reject), use])
        use.setDefault(True)

    def _fill(self, service: str) -> None:
        self._address.setText(_PRESETS.get(service, ""))
        self._key.clear()  # One service's key must not follow the user to another.
        self._context.clear()
        self._model.setEditText(OPENAI_MODEL if service == "OpenAI" else "")

    def _readdressed(self, address: str) -> None:
        self._hang_up()
        self._list({})
        self._remodelled()

    def _remodelled(self) -> None:
        choice = None
        with suppress(TelltaleError):
            choice = self._choice()
        url = choice and choice.base_url
        self._service.setCurrentText("OpenAI" if url == OPENAI_URL else LOCAL_SERVERS.get(url or "", _OTHER))
        is_local = choice and choice.endpoint and choice.endpoint.is_local
        self._key.setPlaceholderText("Usually not needed" if is_local else "Paste your key, unless you saved it before")
        if choice and not choice.destination:
            self._where.setText("This server is on your computer. Start it before you read.")
        else:
            destination = choice.destination.host if choice and choice.destination else "this server"
            self._where.setText(f"Telltale asks before it sends text to {destination}. A key goes in your keyring.")
        if (served := self._served.get(self._model.currentText())) and served.context_size:
            self._context.setText(str(served.context_size))

    def _choice(self) -> Choice:
        model, url = self._model.currentText().strip(), parse_endpoint(self._address.text()).url
        return Choice(
            "openai", model, url, int(self._context.text() or 0) or None, self._manifest.text().strip() or None
        )

    def _list(self, served: Mapping[str, ServedModel]) -> None:
        typed, self._served = self._model.currentText(), served
        self._model.clear()
        self._model.addItems(sorted(served))
        self._model.setCurrentText(typed or (next(iter(served)) if len(served) == 1 else ""))

    def _test(self) -> None:
        self._hang_up()
        with reported(self._tell):
            endpoint = parse_endpoint(self._address.text())
            self._open.append(server := OpenAIModel(None, endpoint.url, self._key.text() or self._keys.get(endpoint)))
            self._tell(f"Connecting to {endpoint.name}…")
            self._task.start(lambda _: server.models(), self._try_out)

    def _try_out(self, served: Mapping[str, ServedModel]) -> None:
        """Many servers list their models for any key, and for an account with no credit."""
        self._list(served)
        choice = self._choice()
        if not choice.model:
            self._tell("Connected. Choose a model from the list." if served else "The server has no models yet.")
            return
        shutdown = served[choice.model].shutdown_date if choice.model in served else None
        warning = f" Its shutdown date is {shutdown}, so choose another soon." if shutdown else ""
        self._open.append(engine := self._engine_for(choice, self._key.text()))
        self._tell(say("set_up.trying", model=choice.model))
        self._task.start(lambda _: engine.try_out(), lambda _: self._tell(f"{choice.model} gave a deep read.{warning}"))

    def _use(self) -> None:
        with reported(self._tell):
            choice, key = self._choice(), clean_key(self._key.text())
            if choice.model:
                self.accept()
                self.chosen.emit(choice, key)
            else:
                self._tell("Choose a model. Test connection lists those that the server has.")
                self._model.setFocus()

    def _tell(self, news: str | TelltaleError) -> None:
        announce(self._status, news)

    def _hang_up(self) -> None:
        self._task.cancel()
        self._status.clear()
        ending, self._open = self._open, []
        self._closing.start(lambda _: [each.close() for each in ending])
