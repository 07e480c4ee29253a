"""Find and replace."""

from functools import partial

from PySide6.QtCore import QRegularExpression, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QFrame, QLineEdit

from telltale_app.gui.editor import Editor, selected_text
from telltale_app.gui.widgets import announce, button, column, label, named, row

_ALIKE = ("'‘’ʼ", '"“”')


class FindBar(QFrame):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.setObjectName("find")
        self._editor = editor
        self.wanted = named(QLineEdit(placeholderText="Find"), "Find")
        self.replacement = named(QLineEdit(placeholderText="Replace with"), "Replace with")
        self.outcome = label(wrap=False, muted=True)
        previous, following = (button(name, partial(self.go, forward=name == "Next")) for name in ("Previous", "Next"))
        one, every = button("Replace", self.replace), button("Replace all", self.replace_all)
        for each in (previous, following, one, every):
            each.setMinimumWidth(every.sizeHint().width())
        for field in (self.wanted, self.replacement):
            field.setMaximumWidth(320)
        finding = row(self.wanted, previous, following, None, button("Close", self._close, quiet=True))
        replacing = row(self.replacement, one, every, self.outcome, None)
        for line in (finding, replacing):
            line.setStretch(0, 100)
        self.setLayout(column(finding, replacing, margins=(16, 8, 10, 8)))
        self.wanted.returnPressed.connect(following.click)
        self.wanted.textChanged.connect(self.outcome.clear)
        self.replacement.returnPressed.connect(one.click)
        self.hide()

    def open(self) -> None:
        selected = selected_text(self._editor.textCursor())
        if selected and "\n" not in selected:
            self.wanted.setText(selected)
        self.show()
        self.wanted.setFocus()
        self.wanted.selectAll()

    def go(self, *, forward: bool) -> None:
        """Select the next match, going round at the ends."""
        document, wanted = self._editor.document(), self._pattern()
        if not self.wanted.text():
            self.open()
            return
        flags = QTextDocument.FindFlag(0) if forward else QTextDocument.FindFlag.FindBackward
        found = document.find(wanted, self._editor.textCursor(), flags)
        if found.isNull():
            found = document.find(wanted, 0 if forward else document.characterCount() - 1, flags)
        announce(self.outcome, "Not found" if found.isNull() else "")
        if not found.isNull():
            self._editor.select(found.selectionStart(), found.selectionEnd())

    def replace(self) -> None:
        cursor = self._editor.textCursor()
        if cursor.hasSelection() and self._editor.document().find(self._pattern(), cursor.selectionStart()) == cursor:
            self._editor.replace(cursor, self.replacement.text())
        self.go(forward=True)

    def replace_all(self) -> None:
        document, count = self._editor.document(), 0
        undo_step, found = QTextCursor(document), QTextCursor(document)
        undo_step.beginEditBlock()
        while self.wanted.text() and not (found := document.find(self._pattern(), found)).isNull():
            found.insertText(self.replacement.text())
            count += 1
        undo_step.endEditBlock()
        announce(self.outcome, f"{count:,} replaced" if count else "Not found")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close()

    def _pattern(self) -> QRegularExpression:
        """A keyboard has only straight quotation marks, and a word processor makes them curly."""
        marks = (next((f"[{alike}]" for alike in _ALIKE if each in alike), each) for each in self.wanted.text())
        return QRegularExpression("".join(each if len(each) > 1 else QRegularExpression.escape(each) for each in marks))

    def _close(self) -> None:
        self.hide()
        self._editor.setFocus()
