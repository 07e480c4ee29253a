"""A copy of the unsaved text, for after a crash. Each window keeps its own, and locks it while it lives."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile

from telltale import TelltaleError, storage
from telltale.errors import reported
from telltale.text.prose import Stretch
from telltale_app.gui.state.preferences import Decisions

VERSION = 2


@dataclass(frozen=True)
class UnsavedDraft:
    text: str
    path: str | None = None
    """The file that the text came from."""
    digest: str | None = None
    """Of that file, as it was when the edits began. Version 1 did not record it."""
    stretches: tuple[Stretch, ...] = ()
    decisions: Decisions | None = None


class DraftStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "drafts"
        self._path = self._folder / f"{uuid.uuid4().hex}.json"
        self._lock = _lock_for(self._path)

    def orphans(self, on_fault: Callable[[TelltaleError], object]) -> dict[Path, UnsavedDraft]:
        """The drafts whose windows are gone, the newest first."""
        found = []
        for path in self._folder.glob("*.json"):
            lock = _lock_for(path)
            with reported(on_fault):
                if lock.tryLock(0) and (draft := storage.load(path, VERSION, UnsavedDraft)):
                    found.append((path.stat().st_mtime, path, draft))
            lock.unlock()
        return {path: draft for _, path, draft in sorted(found, reverse=True)}

    def adopt(self, orphan: Path) -> bool:
        """Keep that draft in place of this window's own, unless another window has just taken it."""
        lock = _lock_for(orphan)
        if not (lock.tryLock(0) and orphan.exists()):
            return False
        self.discard()
        self._path, self._lock = orphan, lock
        return True

    def keep(self, draft: UnsavedDraft) -> None:
        with suppress(OSError):  # Storing will then fail too, and say why.
            self._folder.mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        storage.store(self._path, VERSION, asdict(draft))

    def discard(self) -> None:
        if self._lock.isLocked():
            self._path.unlink(missing_ok=True)
            self._lock.unlock()


def _lock_for(draft: Path) -> QLockFile:
    lock = QLockFile(str(draft.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # A lock is stale when its process has ended, however old it is.
    return lock
