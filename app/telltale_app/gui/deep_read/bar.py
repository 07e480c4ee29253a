"""The right end of the toolbar: which engine reads, where it runs, and the button that starts and stops it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QSizePolicy, QWidget

from telltale.backends.protocol import BackendError
from telltale.errors import TelltaleError, reported
from telltale.limits import check_text
from telltale.settings import BUILTIN
from telltale.wording import say
from telltale_app.gui.deep_read.chosen_engine import ChosenEngine
from telltale_app.gui.deep_read.picker import EnginePicker
from telltale_app.gui.state.live_check import Interim, LiveCheck, Subject
from telltale_app.gui.task import Task
from telltale_app.gui.widgets import button, column, rename, restyle, row, thin_progress

_READ = "Deep read"


class DeepReadBar(QWidget):
    """`source` is called only when the user asks for a deep read."""

    reported = Signal(object, bool)
    """A Report, and whether it is the final one."""
    rewritten = Signal(str, str)
    """A sentence, and its rewrite."""
    failed = Signal(str)
    noted = Signal(str)
    cleared = Signal()
    """The user went back to the built-in engine."""

    def __init__(
        self, folder: Path, source: Callable[[], Subject], live: LiveCheck, parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self._source = source
        self._engine: ChosenEngine | None = None
        self._task = Task(self)
        self._closing = Task(self, awaited=True)  # So that no worker process is left behind.
        self._picker = EnginePicker(folder, live, self)
        self.read_action = QAction(_READ, self, shortcut=QKeySequence("Ctrl+R"))
        self.addAction(self.read_action)
        self._button = button(_READ, self.read_action.trigger, primary=True)
        self._progress = thin_progress("Deep read progress", height=3)
        self._lay_out()

        self.read_action.triggered.connect(self._read_or_stop)
        self._picker.changed.connect(self._engine_changed)
        self._picker.noted.connect(self.noted)
        self._task.busy_changed.connect(self._show_busy)
        self._task.progressed.connect(self._show_interim)
        self._task.failed.connect(self._fail)

    def can_rewrite(self) -> bool:
        return self._picker.chosen != BUILTIN

    def rewrite(self, sentence: str) -> None:
        def start() -> None:
            engine = self._opened()
            self._task.start(lambda _: engine.rewrite(sentence), partial(self.rewritten.emit, sentence))

        if not self.can_rewrite():
            self._picker.offer_engines(say("set_up.for_rewrite"))
        elif self._task.busy:
            self.noted.emit("The model is busy. Wait for it, or press Stop.")
        else:
            self._picker.with_consent(start)

    def refresh(self) -> None:
        self._picker.refresh()

    def stop(self) -> None:
        """End the work under way, if there is any."""
        if self._task.busy:
            self._release()

    def shutdown(self) -> None:
        """End all work and unload the model, before the window closes."""
        self._picker.shutdown()
        self._release()

    def _lay_out(self) -> None:
        self._button.setMinimumWidth(self._button.sizeHint().width())
        keys = self.read_action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        self._button.setToolTip(f"Have a language model read the text, or stop it ({keys})")
        self._progress.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._progress.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._button.setLayout(column(None, self._progress, margins=(6, 0, 6, 2), spacing=0))
        self.setLayout(row(self._picker, self._button))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)

    def _read_or_stop(self) -> None:
        if self._task.busy:
            self.stop()
            self.noted.emit("Stopped before the model had finished.")
        elif self._picker.chosen == BUILTIN:
            self._picker.offer_engines(say("set_up.for_read"))
        else:
            self._read(self._source())

    def _read(self, subject: Subject) -> None:
        def start() -> None:
            work = partial(self._opened().read, subject)
            self._task.start(work, lambda report: self.reported.emit(report, True))

        with reported(lambda error: self.noted.emit(str(error))):
            check_text(subject.text)
            self._picker.with_consent(start)

    def _opened(self) -> ChosenEngine:
        self._engine = self._engine or self._picker.new_engine()
        return self._engine

    def _release(self) -> None:
        self._task.cancel()
        if engine := self._engine:
            self._closing.start(lambda _: engine.close())
            self._engine = None

    def _engine_changed(self) -> None:
        self._release()
        if self._picker.chosen == BUILTIN:
            self.cleared.emit()

    def _fail(self, error: TelltaleError) -> None:
        if isinstance(error, BackendError):
            self._release()
        self.failed.emit(str(error))

    def _show_busy(self, busy: bool) -> None:
        self.read_action.setText("Stop the model" if busy else _READ)
        rename(self._button, "Stop" if busy else _READ)
        restyle(self._button, primary=not busy)
        self._progress.setRange(0, 0)
        self._progress.setVisible(busy)

    def _show_interim(self, interim: Interim) -> None:
        self._progress.setRange(0, 100 if interim.share else 0)
        self._progress.setValue(round(100 * interim.share))
        self.reported.emit(interim.report, False)
