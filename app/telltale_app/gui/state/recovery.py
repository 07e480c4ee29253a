"""A copy of the unsaved text, for after a crash. Each window keeps its own."""

import uuid
from dataclasses import asdict, dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile

from telltale import storage

VERSION = 1


@dataclass(frozen=True)
class UnsavedDraft:
    text: str
    path: str | None
    """The file that the text came from."""


class DraftStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "drafts"
        self._path = self._folder / f"{uuid.uuid4().hex}.json"
        self._lock = _lock_for(self._path)

    def recover(self, file: str | None) -> UnsavedDraft | None:
        """Take over the newest draft whose window is gone: of this file, if one is named."""
        for path in sorted(self._folder.glob("*.json"), key=lambda each: each.stat().st_mtime, reverse=True):
            lock = _lock_for(path)
            if lock.tryLock(0):
                draft = storage.load(path, VERSION, UnsavedDraft)
                if draft and file in (None, draft.path):
                    self._path, self._lock = path, lock
                    return draft
                lock.unlock()
        return None

    def keep(self, draft: UnsavedDraft) -> None:
        storage.store(self._path, VERSION, asdict(draft))
        if not self._lock.isLocked():
            self._lock.tryLock(0)

    def discard(self) -> None:
        if self._lock.isLocked():
            self._path.unlink(missing_ok=True)
            self._lock.unlock()


def _lock_for(draft: Path) -> QLockFile:
    lock = QLockFile(str(draft.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # A lock is stale when its process has ended, however old it is.
    return lock
