"""The card that says why words are highlighted, and what can be done about them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QEnterEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QMenu, QPushButton

from telltale.dismissals import Scope
from telltale.wording import quoted, say
from telltale_app.gui.editor import Editor
from telltale_app.gui.marks import Mark
from telltale_app.gui.theme import SWATCH, swatch
from telltale_app.gui.widgets import button, column, label, literal, named, row

_WIDTH = 400
_HOVER_MS = 300


class Popup(QFrame):
    dismissed = Signal(object, object)
    """A Scope and a Mark."""
    rewrite_wanted = Signal(object)
    related_chosen = Signal(object)

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.setObjectName("popup")
        self._editor = editor
        self._mark: Mark | None = None
        self._hovered: Mark | None = None
        self._delay = QTimer(self, singleShot=True, interval=_HOVER_MS)
        self._delay.timeout.connect(lambda: self.open(self._hovered))
        self.can_rewrite: Callable[[], bool] = lambda: False

        self._swatch, self.title, self.reason = label(), label(role="headline", wrap=False), label()
        self.fix = button("Remove", self._apply, primary=True)
        self.keep = button("Keep", partial(self._dismiss, Scope.FINDING))
        self.related = button("Other half", self._show_related)
        self.rewrite = button("Rewrite", lambda: self.rewrite_wanted.emit(self._mark))
        self.ignore = named(QPushButton("Ignore"), "Ignore")
        self.ignore.setProperty("menu", True)
        menu = QMenu(self)
        self.ignore.setMenu(menu)
        self._ignore_phrase = menu.addAction("", partial(self._dismiss, Scope.PHRASE))
        self._ignore_tic = menu.addAction("", partial(self._dismiss, Scope.TIC))
        actions = row(self.fix, self.related, self.rewrite, self.keep, self.ignore, None)
        self.setLayout(
            column(row(self._swatch, self.title, None), self.reason, actions, margins=(14, 10, 14, 12), spacing=8)
        )
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.hide()

        editor.hovered.connect(self._hover)
        for moved in (editor.edited, editor.cursorPositionChanged, editor.verticalScrollBar().valueChanged):
            moved.connect(self.close_up)

    def open(self, mark: Mark | None, *, focus: bool = False) -> None:
        if mark is None:
            self.close_up()
            return
        self._mark, finding = mark, mark.finding
        name = say(f"marks.{finding.tic}.name")
        self._swatch.setPixmap(swatch(finding.tic).pixmap(SWATCH))
        self.title.setText(name)
        self.reason.setText(finding.explanation)
        self.setAccessibleName(f"{name}: {finding.quote}")
        self.setAccessibleDescription(finding.explanation)
        self.fix.setVisible(bool(finding.fixes))
        self.related.setVisible(bool(finding.related))
        self.rewrite.setVisible(self.can_rewrite())
        self._ignore_phrase.setText(literal(f"{quoted(finding.quote)} everywhere"))
        self._ignore_tic.setText(f"All {say(f'marks.{finding.tic}.many')}")
        self._place(mark)
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, f"{name}. {finding.explanation}"))
        if focus:
            (self.fix if finding.fixes else self.keep).setFocus()

    def follow_marks(self) -> None:
        """After a new report, stay open only if the finding is still there."""
        self._delay.stop()
        self._mark = self._mark and self._editor.marks.of(self._mark.finding)
        if self._mark is None:
            self.close_up()

    def close_up(self) -> None:
        self._delay.stop()
        self._hovered = None
        if self.isVisible():
            if self.isAncestorOf(self._editor.window().focusWidget()):
                self._editor.setFocus()
            self.hide()

    def enterEvent(self, event: QEnterEvent) -> None:
        self._delay.stop()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = self._mark

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """No key goes on to the editor, where it would replace the selected words."""
        focused = self.focusWidget()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(focused, QPushButton):
            focused.click()
        elif event.key() == Qt.Key.Key_Escape:
            self.close_up()

    def _hover(self, mark: Mark | None) -> None:
        if mark is not self._hovered:
            self._hovered = mark
            self._delay.start()

    def _place(self, mark: Mark) -> None:
        self.ensurePolished()
        width = min(_WIDTH, self._editor.width() - 16)
        self.resize(width, self.heightForWidth(width))
        words = self._editor.outline_of(mark)
        below = words.bottom() + 6
        top = below if below + self.height() < self._editor.height() else words.top() - 6 - self.height()
        self.move(QPoint(max(8, min(words.left() - 14, self._editor.width() - width - 16)), max(top, 0)))

    def _apply(self) -> None:
        if self._mark:
            self._editor.apply(self._mark.finding.fixes[0], self._mark)

    def _show_related(self) -> None:
        if self._mark:
            self.related_chosen.emit(self._mark.finding.related[0])

    def _dismiss(self, scope: Scope) -> None:
        self.close_up()
        self.dismissed.emit(scope, self._mark)
