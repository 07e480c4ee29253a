"""Sets up OpenAI or a compatible server. It connects only when Test connection is pressed."""

from collections.abc import Mapping
from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from telltale.backends.openai import OpenAIModel
from telltale.endpoints import OPENAI_MODEL, PRESETS, Endpoint, parse_endpoint
from telltale.errors import TelltaleError
from telltale.keys import clean_key
from telltale.settings import Choice
from telltale_app.gui.dialogs.sheet import Sheet
from telltale_app.gui.task import Task
from telltale_app.gui.widgets import announce, button, choice_box, paragraph

_OTHER = "Another server"


class ServerDialog(Sheet):
    chosen = Signal(object, str)
    """The `Choice`, and the key that was typed, if any."""

    def __init__(self, parent: QWidget, current: Choice, keys: Mapping[Endpoint, str]) -> None:
        introduction = "Read with OpenAI or a compatible server. A test sends none of your text."
        super().__init__(parent, "Use a server", introduction)
        self._keys = keys
        self._server: OpenAIModel | None = None
        self._task = Task(self)

        self._service = choice_box()
        self._service.addItems([*PRESETS, _OTHER])
        self._address = QLineEdit(placeholderText="https://example.com/v1")
        self._key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self._model = choice_box(editable=True)
        entry = QLineEdit(placeholderText="Test the connection to list the models")
        entry.setStyleSheet("padding: 0; border: none; background: transparent;")  # The box around it has all three.
        self._model.setLineEdit(entry)
        self._where, self._status = paragraph(muted=True), paragraph()
        self._status.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self._lay_out()

        self._service.textActivated.connect(self._fill)
        self._address.textChanged.connect(self._readdressed)
        self._key.textEdited.connect(self._hang_up)
        self._task.failed.connect(self._tell)
        self.finished.connect(self._hang_up)
        if current.endpoint:
            self._address.setText(current.endpoint.url)
            self._model.setEditText(current.model or "")
        else:
            self._fill("OpenAI")

    def _lay_out(self) -> None:
        form = QFormLayout(horizontalSpacing=14, verticalSpacing=10)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        rows = {"Service": self._service, "Address": self._address, "API key": self._key, "Model": self._model}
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
        self._address.setText(PRESETS.get(service, ""))
        self._key.clear()  # One service's key must not follow the user to another.
        self._model.setEditText(OPENAI_MODEL if service == "OpenAI" else "")

    def _readdressed(self, address: str) -> None:
        self._hang_up()
        model = self._model.currentText()
        self._model.clear()
        self._model.setEditText(model)
        endpoint = None
        with suppress(TelltaleError):
            endpoint = parse_endpoint(address)
        self._service.setCurrentText(next((name for name in PRESETS if Endpoint(PRESETS[name]) == endpoint), _OTHER))
        if endpoint and endpoint.is_local:
            self._key.setPlaceholderText("Usually not needed")
            self._where.setText("This server is on your computer. Start it before you read.")
        else:
            self._key.setPlaceholderText("Paste your key, unless you saved it before")
            destination = endpoint.host if endpoint else "this server"
            self._where.setText(f"Telltale asks before it sends text to {destination}. The key goes in your keyring.")

    def _test(self) -> None:
        self._hang_up()
        model = self._model.currentText().strip()
        try:
            endpoint = parse_endpoint(self._address.text())
            self._server = server = OpenAIModel(model, endpoint.url, self._key.text() or self._keys.get(endpoint))
        except TelltaleError as error:
            self._tell(error)
            return
        self._tell(f"Connecting to {endpoint.name}…")
        self._task.start(lambda _: _try_out(server, model), lambda outcome: self._tested(*outcome))

    def _tested(self, models: list[str], message: str | TelltaleError) -> None:
        typed = self._model.currentText()
        self._model.clear()
        self._model.addItems(models)
        self._model.setCurrentText(typed or (models[0] if len(models) == 1 else ""))
        self._tell(message)

    def _use(self) -> None:
        try:
            endpoint, key = parse_endpoint(self._address.text()), clean_key(self._key.text())
        except TelltaleError as error:
            self._tell(error)
            return
        if not (model := self._model.currentText().strip()):
            self._tell("Choose a model. Test connection lists those that the server has.")
            self._model.setFocus()
            return
        self.accept()
        self.chosen.emit(Choice("openai", model, endpoint.url), key)

    def _tell(self, news: str | TelltaleError) -> None:
        announce(self._status, news)

    def _hang_up(self) -> None:
        self._task.cancel()
        self._status.clear()
        if self._server:
            self._server.close()


def _try_out(server: OpenAIModel, model: str) -> tuple[list[str], str | TelltaleError]:
    """List the server's models and, if one is named, have it answer a greeting."""
    shutdowns = server.models()
    models = sorted(shutdowns)
    if not model:
        advice = "Choose a model from the list." if models else "The server has no models yet."
        return models, f"Connected. {advice}"
    try:
        server.greet()
    except TelltaleError as error:
        return models, error
    warning = f" Its shutdown date is {shutdowns[model]}, so choose another soon." if shutdowns.get(model) else ""
    return models, f"Connected, and {model} answered.{warning}"
