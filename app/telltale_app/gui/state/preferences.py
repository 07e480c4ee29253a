"""What the window remembers between runs."""

from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from telltale import Kind, TelltaleError, Tic, storage
from telltale.dismissals import Dismissal, parse_dismissal

VERSION = 1
_RECENT_FILES = 8


class Appearance(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


@dataclass(frozen=True)
class Preferences:
    kind: Kind | None = None
    appearance: Appearance = Appearance.SYSTEM
    zoom: int = 0
    paper_names: bool = False
    recent_files: tuple[str, ...] = ()
    own_phrases: tuple[tuple[str, Tic], ...] = ()
    dismissals: tuple[Dismissal, ...] = ()


class Memory(QObject):
    """The current preferences. Every change is saved at once."""

    changed = Signal(object)
    """The Preferences before the change."""
    failed = Signal(str)

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._path = folder / "preferences.json"
        self.now = Preferences()

    def load(self) -> str | None:
        """Returns what went wrong, if anything did."""
        try:
            self.now = storage.load(self._path, VERSION, _parse) or self.now
        except TelltaleError as error:
            return str(error)
        return None

    def catch_up(self) -> None:
        """Take in what another window has added, which the next change here would otherwise overwrite."""
        other = Memory(self._path.parent)
        if trouble := other.load():
            self.failed.emit(trouble)
        elif self._path.exists():
            stored = other.now
            self.change(recent_files=stored.recent_files, own_phrases=stored.own_phrases, dismissals=stored.dismissals)

    def change(self, **fields: Any) -> None:
        before, self.now = self.now, replace(self.now, **fields)
        if self.now == before:
            return
        try:
            storage.store(self._path, VERSION, asdict(self.now))
        except TelltaleError as error:
            self.failed.emit(str(error))
        self.changed.emit(before)

    def dismiss(self, dismissal: Dismissal) -> None:
        self.change(dismissals=tuple(dict.fromkeys([*self.now.dismissals, dismissal])))

    def note_file(self, path: Path) -> None:
        self.change(recent_files=tuple(dict.fromkeys([str(path.absolute()), *self.now.recent_files]))[:_RECENT_FILES])


def _parse(fields: dict[str, Any]) -> Preferences:
    return Preferences(
        kind=fields["kind"] and Kind(fields["kind"]),
        appearance=Appearance(fields["appearance"]),
        zoom=int(fields["zoom"]),
        paper_names=bool(fields["paper_names"]),
        recent_files=tuple(map(str, fields["recent_files"])),
        own_phrases=tuple((str(phrase), Tic(tic)) for phrase, tic in fields["own_phrases"]),
        dismissals=tuple(map(parse_dismissal, fields["dismissals"])),
    )
