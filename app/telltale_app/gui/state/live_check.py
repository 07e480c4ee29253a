"""The window's one built-in engine, and the check that it makes as the writer types."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Lock
from typing import TYPE_CHECKING

from telltale import Kind, Report, Tic
from telltale.engines.engine import Engine, OnProgress, Progress
from telltale.engines.rules import RulesEngine
from telltale.text.prose import Stretch
from telltale_app.gui.task import Tell

if TYPE_CHECKING:
    from telltale.engines.builtin.engine import BuiltinEngine

_SECONDS_TO_FIRST_PARTIAL_REPORT = 0.5
_SECONDS_BETWEEN_PARTIAL_REPORTS = 1.5


@dataclass(frozen=True)
class Subject:
    """A snapshot of what is under review, for another thread to read. Its fields are arguments of `Engine.analyze`."""

    text: str
    kind: Kind | None = None
    stretches: Sequence[Stretch] = ()
    own_phrases: Sequence[tuple[str, Tic]] = ()

    def read_by(self, engine: Engine, on_progress: OnProgress | None = None) -> Report:
        return engine.analyze(**vars(self), on_progress=on_progress)


@dataclass(frozen=True)
class Interim:
    """The report on the share of a text that has been read so far."""

    share: float
    report: Report


class LiveCheck:
    """Every method is slow, and is for a Task to call."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._engine: BuiltinEngine | None = None

    def engine(self) -> "BuiltinEngine":
        from telltale.engines.builtin.engine import BuiltinEngine  # The window opens before its libraries load.

        with self._lock:
            self._engine = self._engine or BuiltinEngine.load()
            return self._engine

    def by_rules(self, subject: Subject, tell: Tell) -> Report:
        """What can be marked without waiting for the model."""
        tell(None)
        return subject.read_by(RulesEngine())

    def run(self, subject: Subject, tell: Tell) -> Report:
        due = time.monotonic() + _SECONDS_TO_FIRST_PARTIAL_REPORT

        def on_progress(progress: Progress) -> None:
            nonlocal due
            tell(None)
            if time.monotonic() > due:
                tell(Interim(progress.share, progress.report()))
                due = time.monotonic() + _SECONDS_BETWEEN_PARTIAL_REPORTS

        tell(None)
        return subject.read_by(self.engine(), on_progress)
