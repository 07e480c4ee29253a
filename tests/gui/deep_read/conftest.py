import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QLabel, QMenu, QWidget

from telltale_app.gui.deep_read.bar import DeepReadBar
from telltale_app.gui.state.live_check import LiveCheck, Subject


class User:
    """Works the bar as a screen reader's user would: by the names of its controls, and by keyboard."""

    patience = 120

    def __init__(self, qtbot, bar):
        self.qtbot, self.bar = qtbot, bar
        self.reports, self.failures, self.notes, self.rewrites = [], [], [], []
        bar.reported.connect(lambda report, final: final and self.reports.append(report))
        bar.rewritten.connect(lambda *pair: self.rewrites.append(pair))
        bar.failed.connect(self.failures.append)
        bar.noted.connect(self.notes.append)

    @property
    def front(self):
        return QApplication.activeModalWidget() or self.bar

    @property
    def shown(self):
        return "\n".join(each.text() for each in self.front.findChildren(QLabel) if each.isVisible())

    def control(self, name):
        named = (each for each in self.front.findChildren(QWidget) if each.accessibleName() == name)
        return next((each for each in named if each.isVisible() and not isinstance(each, QDialog)), None)

    def press(self, name):
        self.until(lambda: self.control(name) and self.control(name).isEnabled())
        self.qtbot.keyClick(self.control(name), Qt.Key.Key_Space)

    def type(self, name, text):
        field = self.control(name)
        field = field.lineEdit() if isinstance(field, QComboBox) else field
        field.clear()
        self.qtbot.keyClicks(field, text)

    def pick(self, name, start):
        box = self.control(name)
        row = box.findText(start, Qt.MatchFlag.MatchStartsWith)
        assert row >= 0
        while box.currentIndex() != row:
            self.qtbot.keyClick(box, Qt.Key.Key_Down if box.currentIndex() < row else Qt.Key.Key_Up)

    def set_up(self, words):
        actions = (action for menu in self.bar.findChildren(QMenu) for action in menu.actions())
        next(action for action in actions if words in action.text().replace("&", "")).trigger()

    def use_own(self, words):
        self.set_up("Choose a model")
        menu = self.control("Use my own").menu()
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if words in action.text()).trigger()

    @property
    def offered(self):
        table = self.control("Models")
        return {item.text(0): item for item in map(table.topLevelItem, range(table.topLevelItemCount()))}

    def select(self, title):
        self.until(lambda: title in self.offered)
        self.control("Models").setCurrentItem(self.offered[title])

    def use_server(self, address, key="", model="scripted"):
        self.use_own("Server")
        for name, text in {"Address": address, "API key": key, "Model": model}.items():
            self.type(name, text)
        self.press("Use this server")

    def read(self):
        """The final report, or None if the read failed."""
        reports, failures = len(self.reports), len(self.failures)
        self.press("Deep read")
        self.until(lambda: len(self.reports) > reports or len(self.failures) > failures)
        return self.reports[-1] if len(self.reports) > reports else None

    def see(self, words):
        self.until(lambda: words in self.shown)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=self.patience * 1000)


@pytest.fixture
def user_of(qtbot):
    bars = []

    def meet(bar):
        bars.append(bar)
        return User(qtbot, bar)

    yield meet
    while dialog := QApplication.activeModalWidget():
        dialog.reject()
    for bar in bars:
        bar.shutdown()


@pytest.fixture(scope="session")
def live():
    return LiveCheck()


@pytest.fixture
def start(qtbot, home, user_of, live):
    """Starts the bar afresh, as a launch of the app does."""

    def launch(text="The soup was good, I guess. Maybe I will go back there with my sister."):
        bar = DeepReadBar(home, lambda: Subject(text), live)
        qtbot.addWidget(bar)
        bar.show()
        return user_of(bar)

    return launch
