"""Rows, columns, and small widgets that show any string as plain text, where Qt would guess at markup."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QVBoxLayout,
    QWidget,
)

from telltale import TelltaleError

Widget = TypeVar("Widget", bound=QWidget)
_Item = QWidget | QLayout | None
"""None is a stretch."""


def named(widget: Widget, name: str) -> Widget:
    """The widget, with the name that a screen reader gives it."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", *, wrap: bool = True, **style: object) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    restyle(made, **style)
    return made


def button(text: str, on_click: Callable[[], object], **style: object) -> QPushButton:
    made = named(QPushButton(literal(text), autoDefault=False), text)
    made.clicked.connect(lambda: on_click())
    restyle(made, **style)
    return made


def menu_button(text: str, menu: QMenu, **style: object) -> QPushButton:
    made = named(QPushButton(text), text)
    restyle(made, menu=True, **style)
    made.setMenu(menu)
    return made


class ElidedButton(QPushButton):
    """Words from the text on one line, cut short to fit."""

    def __init__(self, style_name: str) -> None:
        super().__init__()
        self.setObjectName(style_name)
        self._words = ""
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def set_words(self, words: str) -> None:
        self._words = words
        room = self.width() - 22 - (0 if self.icon().isNull() else self.iconSize().width())
        self.setText(literal(self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, room)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.set_words(self._words)


def literal(text: str) -> str:
    """For buttons and menus, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def restyle(widget: QWidget, **style: object) -> None:
    """Set properties that the style sheet selects on. Qt does not look at them again until told."""
    changed = {name: value for name, value in style.items() if widget.property(name) != value}
    for name, value in changed.items():
        widget.setProperty(name, value)
    if changed and widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().polish(widget)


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
    speak(status, str(news))


def speak(source: QWidget, words: str) -> None:
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(source, words))


def copy_text(text: str) -> None:
    QApplication.clipboard().setText(text)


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
    bar = named(QProgressBar(textVisible=False), name)
    bar.setStyleSheet(f"min-height: {height}px; max-height: {height}px;")
    bar.hide()
    return bar


def plain_tip(text: str) -> str:
    return f"<qt>{html.escape(text)}</qt>"


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def row(*items: _Item, margins: tuple[int, int, int, int] = (0, 0, 0, 0), spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, margins, spacing)


def column(*items: _Item, margins: tuple[int, int, int, int] = (0, 0, 0, 0), spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, margins, spacing)


def _filled(
    layout: QBoxLayout, items: tuple[_Item, ...], margins: tuple[int, int, int, int], spacing: int
) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout
