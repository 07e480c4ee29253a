"""The one way to keep slow work off the window's thread."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from telltale.backends.protocol import BackendError, stopped
from telltale.errors import TelltaleError
from telltale_app.gui import heap

Result = TypeVar("Result")
Tell = Callable[[Any], None]
"""Passes on news of progress, or None for no news. It raises once the task is cancelled, which ends the work."""


@dataclass(frozen=True)
class _Job:
    """All that the two threads share. It holds nothing of Qt's, so work may outlive the widget that started it."""

    news: SimpleQueue[object] = field(default_factory=SimpleQueue)
    outcome: Future[Any] = field(default_factory=Future)
    cancelled: Event = field(default_factory=Event)

    def tell(self, news: object) -> None:
        if self.cancelled.is_set():
            raise stopped()
        if news is not None:
            self.news.put(news)

    def perform(self, work: Callable[[Tell], object], after: Thread | None) -> None:
        if after:
            after.join()  # Cancelled work may still hold a file.
        try:
            self.outcome.set_result(work(self.tell))
        except TelltaleError as error:
            self.outcome.set_exception(error.with_traceback(None))  # Its frames would keep the text in memory.
        except Exception as error:
            self.outcome.set_exception(BackendError("unexpected", f"Telltale met a fault of its own: {error!r}"))
        heap.release_unused()


class Task(QObject):
    """Runs one piece of work at a time. Nothing more is heard from work that was cancelled or replaced.

    Quitting abandons the work, so that an unanswered keyring prompt or a silent server cannot hold the app open.
    Work that is `awaited` is let finish.
    """

    busy_changed = Signal(bool)
    progressed = Signal(object)
    failed = Signal(object)

    def __init__(self, parent: QObject, *, awaited: bool = False) -> None:
        super().__init__(parent)
        self._awaited = awaited
        self._current: tuple[_Job, Callable[[Any], object]] | None = None
        self._thread: Thread | None = None
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._deliver)

    @property
    def busy(self) -> bool:
        return self._current is not None

    def start(self, work: Callable[[Tell], Result], then: Callable[[Result], object] = lambda _: None) -> None:
        self.cancel()
        run = _Job()
        self._current = run, then
        self._thread = Thread(target=run.perform, args=(work, self._thread), daemon=not self._awaited)
        self._thread.start()
        self._timer.start()
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        if self._current:
            self._current[0].cancelled.set()
            self._current = None
            self._timer.stop()
            self.busy_changed.emit(False)

    def _deliver(self) -> None:
        assert self._current
        run, then = self._current
        if run.outcome.done():
            self.cancel()
            if error := run.outcome.exception():
                self.failed.emit(error)
            else:
                then(run.outcome.result())
        elif news := [run.news.get() for _ in range(run.news.qsize())]:
            self.progressed.emit(news[-1])
