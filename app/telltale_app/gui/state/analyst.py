"""Runs the built-in engine off the UI thread, always on the latest text."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from telltale import Kind, TelltaleError, Tic
from telltale.engines.engine import Progress

if TYPE_CHECKING:
    from telltale.engines.builtin.engine import BuiltinEngine

_SECONDS_TO_FIRST_PARTIAL_REPORT = 0.5
_SECONDS_BETWEEN_PARTIAL_REPORTS = 1.5


@dataclass(frozen=True)
class Job:
    text: str
    kind: Kind | None
    own_phrases: Sequence[tuple[str, Tic]]


class _Superseded(Exception):
    pass


class Analyst(QObject):
    """Only the job submitted last is ever heard from."""

    reported = Signal(object, float)
    """A Report, and the share of the text that it covers."""
    failed = Signal(str)

    _answered = Signal(object, object, float)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="analyst")
        self._engine: BuiltinEngine | None = None
        self._cancelled = threading.Event()
        self._answered.connect(self._deliver)

    def warm_up(self) -> None:
        self._thread.submit(self._loaded_engine)

    def submit(self, job: Job) -> None:
        self.cancel()
        self._cancelled = threading.Event()
        self._thread.submit(self._run, job, self._cancelled)

    def cancel(self) -> None:
        self._cancelled.set()

    def shut_down(self) -> None:
        self.cancel()
        self._thread.shutdown(cancel_futures=True)

    def _deliver(self, cancelled: threading.Event, answer: object, share: float) -> None:
        """Runs on the UI thread, where edits happen, so no edit can come between this check and the signal."""
        if cancelled.is_set():
            return
        if isinstance(answer, str):
            self.failed.emit(answer)
        else:
            self.reported.emit(answer, share)

    def _loaded_engine(self) -> "BuiltinEngine":
        from telltale.engines.builtin.engine import BuiltinEngine  # Slow, so it is imported on this thread.

        self._engine = self._engine or BuiltinEngine.load()
        return self._engine

    def _run(self, job: Job, cancelled: threading.Event) -> None:
        due = time.monotonic() + _SECONDS_TO_FIRST_PARTIAL_REPORT

        def on_progress(progress: Progress) -> None:
            nonlocal due
            if cancelled.is_set():
                raise _Superseded
            if time.monotonic() > due:
                self._answered.emit(cancelled, progress.report(), progress.share)
                due = time.monotonic() + _SECONDS_BETWEEN_PARTIAL_REPORTS

        if cancelled.is_set():
            return
        try:
            analyze = self._loaded_engine().analyze
            report = analyze(job.text, kind=job.kind, own_phrases=job.own_phrases, on_progress=on_progress)
            self._answered.emit(cancelled, report, 1.0)
        except _Superseded:
            pass
        except Exception as error:  # The pool would swallow it, and the window would wait for ever.
            message = str(error) if isinstance(error, TelltaleError) else f"The check failed: {error!r}"
            self._answered.emit(cancelled, message, 1.0)
