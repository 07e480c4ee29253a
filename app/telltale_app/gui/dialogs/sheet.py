"""The frame that every dialog shares, and two ways to ask a question."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QDialog, QLayout, QPushButton, QVBoxLayout, QWidget

from telltale_app.gui.widgets import button, paragraph, row


class Sheet(QDialog):
    """A heading, an introduction and a `body`, at one width and as tall as they need."""

    def __init__(self, parent: QWidget, heading: str, introduction: str, width: int = 500) -> None:
        super().__init__(parent)
        self.setWindowTitle(heading)
        self.setAccessibleName(heading)
        self.setAccessibleDescription(introduction)
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(24, 20, 24, 20)
        self.body.setSpacing(12)
        self.body.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.body.addStrut(width)
        self.body.addWidget(paragraph(heading, role="headline"))
        self.body.addWidget(paragraph(introduction))

    def end_with(self, left: list[QPushButton], right: list[QPushButton]) -> None:
        self.body.addLayout(row(*left, None, *right, margins=(0, 6, 0, 0), spacing=8))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(True)  # Enter presses the button that has the focus.

    def present(self) -> None:
        """Show it over the window without blocking, and delete it when it closes."""
        self.finished.connect(self.deleteLater)
        self.open()


def ask(parent: QWidget, heading: str, details: str, *, yes: str, no: str, then: Callable[[], None]) -> None:
    """A question on which Enter and Escape both mean no, and neither answer is made to stand out."""
    sheet = Sheet(parent, heading, details, width=420)
    refusal = button(no, sheet.reject)
    sheet.end_with([], [refusal, button(yes, sheet.accept)])
    refusal.setDefault(True)
    refusal.setFocus()
    sheet.accepted.connect(then)
    sheet.present()


def choose(parent: QWidget, heading: str, details: str, *, losing: Sequence[str], safe: str) -> str | None:
    """Wait for one of the answers, or None for Cancel. Those that lose something stand apart from the default."""
    sheet, answers = Sheet(parent, heading, details, width=420), ["Cancel", safe, *losing]
    cancel, default, *others = (
        button(answer, partial(sheet.done, number), primary=answer == safe) for number, answer in enumerate(answers)
    )
    sheet.end_with(others, [cancel, default])
    default.setFocus()
    number = sheet.exec()  # Qt gives 0 for Escape and for closing the dialog.
    sheet.deleteLater()
    return answers[number] if number else None
