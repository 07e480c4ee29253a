"""Sets up a model for the transformers backend."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from telltale.settings import Choice
from telltale_app.gui.dialogs.sheet import Sheet
from telltale_app.gui.widgets import button, named, paragraph, row


class WeightsDialog(Sheet):
    chosen = Signal(object)

    def __init__(self, parent: QWidget, current: Choice) -> None:
        introduction = "Read with full weights or a LoRA adapter, such as one from telltale-train."
        super().__init__(parent, "Use Transformers weights", introduction)
        self._model = named(QLineEdit(placeholderText="A folder, or a hub id such as owner/name"), "Folder or hub id")
        self.body.addLayout(row(self._model, button("Browse…", self._browse), spacing=8))
        details = (
            "Your text stays on this computer. A hub id is fetched from Hugging Face when the model loads. "
            "To save memory, end the name with :8bit or :4bit."
        )
        self.body.addWidget(paragraph(details, muted=True))
        use = button("Use these weights", self._use, primary=True)
        self.end_with([], [button("Cancel", self.reject), use])
        use.setDefault(True)
        use.setEnabled(False)
        self._model.textChanged.connect(lambda text: use.setEnabled(bool(text.strip())))
        self._model.setText(current.model if current.backend == "transformers" else "")

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose a model's folder"):
            self._model.setText(folder)

    def _use(self) -> None:
        self.accept()
        self.chosen.emit(Choice("transformers", self._model.text().strip()))
