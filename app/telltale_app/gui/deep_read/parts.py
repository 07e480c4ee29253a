"""What the dialogs are built from."""

import html
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QLabel,
    QLayout,
    QProgressBar,
    QPushButton,
    QStyledItemDelegate,
    QVBoxLayout,
    QWidget,
)

from telltale.errors import TelltaleError
from telltale_app.gui.widgets import button, label, restyle, row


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


def paragraph(text: str = "", **style: object) -> QLabel:
    """Plain text that can be copied, as an install command or an error needs to be."""
    made = label(text, wrap=True, **style)
    made.setAlignment(Qt.AlignmentFlag.AlignTop)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made


def announce(status: QLabel, news: str | TelltaleError) -> None:
    """Show news, and have a screen reader say it."""
    status.setText(str(news))
    restyle(status, tone="doubtful" if isinstance(news, TelltaleError) else "")
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(status, str(news)))


def choice_box(*, editable: bool = False) -> QComboBox:
    """As narrow as its place asks, with a list that drops below it and marks the current row in the theme's colour."""
    box = QComboBox(editable=editable, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setItemDelegate(QStyledItemDelegate(box))
    box.setStyleSheet("QComboBox { combobox-popup: 0; } QListView { border-radius: 0; }")
    return box


def rename(target: QPushButton, text: str) -> None:
    target.setText(text)
    target.setAccessibleName(text)


def thin_progress(name: str, height: int) -> QProgressBar:
    bar = QProgressBar(textVisible=False)
    bar.setAccessibleName(name)
    bar.setStyleSheet(f"min-height: {height}px; max-height: {height}px;")
    bar.hide()
    return bar


def plain_tip(text: str) -> str:
    return f"<qt>{html.escape(text)}</qt>"
