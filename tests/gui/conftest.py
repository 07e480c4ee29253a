import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QAction, QContextMenuEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QPushButton

from telltale_app.gui.application import prepare
from telltale_app.gui.dialogs.sheet import Sheet
from telltale_app.gui.window import MainWindow


class Writer:
    """Uses the real window, as a person would."""

    def __init__(self, qtbot, monkeypatch, window):
        self.qtbot, self.monkeypatch, self.window = qtbot, monkeypatch, window
        self.editor, self.card, self.panel = window.editor, window.page.card, window.panel
        self.answer = window.panel.answer

    @property
    def highlights(self):
        units = self.editor.text().encode("utf-16-le")
        return [units[2 * mark.start : 2 * mark.end].decode("utf-16-le") for mark in self.editor.marks]

    @property
    def selected(self):
        return self.editor.textCursor().selectedText()

    @property
    def news(self):
        return self.window.page.banner.message.text() if self.window.page.banner.isVisible() else ""

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)

    def wait(self):
        self.until(lambda: self.window.checker.is_current)

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.qtbot.keyClick(self.editor, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        self.wait()

    def type(self, text, at):
        self.editor.select(at, at)
        self.qtbot.keyClicks(self.editor, text)

    def click_on(self, words, button=Qt.MouseButton.LeftButton):
        highlight = next(each for each in self.editor.marks if each.mark.quote == words)
        viewport = self.editor.viewport()
        point = self.editor.outline_of(highlight).topLeft() - viewport.pos() + QPoint(5, 8)
        self.qtbot.mouseClick(viewport, button, pos=point)
        if button == Qt.MouseButton.RightButton:  # The platform sends this, and a simulated click does not.
            QApplication.sendEvent(viewport, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, point))

    def press(self, keys):
        self.qtbot.keySequence(QApplication.focusWidget() or self.window, keys)

    def click(self, widget, **place):
        assert widget.isVisible()
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, **place)

    def choose(self, words):
        actions = self.window.findChildren(QAction)
        next(each for each in actions if each.text().replace("&", "").startswith(words)).trigger()

    def open(self, path):
        self.monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        self.choose("Open…")

    def will_name(self, path):
        self.monkeypatch.setattr(QFileDialog, "exec", lambda _: 1)
        self.monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(path)])

    def will_answer(self, name):
        def press(sheet):
            next(each for each in sheet.findChildren(QPushButton) if each.text() == name).click()
            return sheet.result()

        self.monkeypatch.setattr(Sheet, "exec", press)


@pytest.fixture
def launch(qapp, qtbot, monkeypatch, home):
    """Opens a window as a launch of the app does."""
    writers = []
    prepare(qapp)

    def start(file=None):
        window = MainWindow(home)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        window.start(file)
        writers.append(Writer(qtbot, monkeypatch, window))
        return writers[-1]

    yield start
    while dialog := QApplication.activeModalWidget():
        dialog.reject()
    for writer in writers:
        writer.will_answer("Discard")
        writer.window.close()
        writer.window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def writer(launch):
    return launch()
