"""News above the text. It never takes the focus, or stops the writer."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from telltale_app.gui.layout import row
from telltale_app.gui.widgets import announce, button, paragraph


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.message = paragraph()
        self.message.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        layout = row(self.message, button("Close", self.hide, quiet=True), margins=(16, 9, 10, 9), spacing=12)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def say(self, message: str) -> None:
        """An empty message takes the last one away."""
        announce(self.message, message)
        self.setVisible(bool(message))
