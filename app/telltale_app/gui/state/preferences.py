"""What the window remembers between runs."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from telltale import Kind, Tic
from telltale.dismissals import Dismissal
from telltale.errors import reported
from telltale.storage import SharedFile

VERSION = 2
_RECENT_FILES = 8
_FILES_WITH_DECISIONS = 100


class Appearance(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


@dataclass(frozen=True)
class Decisions:
    """What the writer has settled for one text alone."""

    kind: Kind | None = None
    """None to have it detected."""
    kept: tuple[Dismissal, ...] = ()


@dataclass(frozen=True)
class Preferences:
    kind: Kind | None = None
    """What each new text is taken for. None to have it detected."""
    appearance: Appearance = Appearance.SYSTEM
    zoom: int = 0
    paper_names: bool = False
    recent_files: tuple[str, ...] = ()
    own_phrases: tuple[tuple[str, Tic], ...] = ()
    dismissals: tuple[Dismissal, ...] = ()
    decisions: tuple[tuple[str, Decisions], ...] = ()
    """By the path of their file, the newest last."""


class PreferenceStore(QObject):
    """Every change is saved at once, on top of whatever other windows have saved."""

    changed = Signal(object)
    """The Preferences before the change."""
    failed = Signal(str)

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._file = SharedFile(folder / "preferences.json", VERSION, Preferences())

    @property
    def now(self) -> Preferences:
        return self._file.now

    def refresh(self) -> None:
        self._announcing(self._file.refresh)

    def update(self, change: Callable[[Preferences], Preferences]) -> None:
        self._announcing(partial(self._file.update, change))

    def change(self, **fields: Any) -> None:
        self.update(lambda now: replace(now, **fields))

    def dismiss(self, dismissal: Dismissal) -> None:
        self.update(lambda now: replace(now, dismissals=tuple(dict.fromkeys([*now.dismissals, dismissal]))))

    def restore(self, dismissals: Collection[Dismissal]) -> None:
        self.update(lambda now: replace(now, dismissals=tuple(d for d in now.dismissals if d not in dismissals)))

    def note_file(self, path: Path) -> None:
        def noted(now: Preferences) -> Preferences:
            recent = dict.fromkeys([str(path.absolute()), *now.recent_files])
            return replace(now, recent_files=tuple(recent)[:_RECENT_FILES])

        self.update(noted)

    def decisions_on(self, path: Path) -> Decisions | None:
        return dict(self.now.decisions).get(str(path))

    def remember(self, path: Path, decisions: Decisions) -> None:
        def remembered(now: Preferences) -> Preferences:
            others = [each for each in now.decisions if each[0] != str(path)]
            own = [] if decisions == Decisions(now.kind) else [(str(path), decisions)]
            return replace(now, decisions=(*others, *own)[-_FILES_WITH_DECISIONS:])

        self.update(remembered)

    def _announcing(self, act: Callable[[], object]) -> None:
        before = self.now
        with reported(lambda error: self.failed.emit(str(error))):
            act()
        if self.now != before:
            self.changed.emit(before)
