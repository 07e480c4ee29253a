"""Safe saving, and what Telltale keeps between runs: versioned JSON files."""

import json
import os
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import platformdirs

from telltale.errors import TelltaleError, writing

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Stored = TypeVar("Stored")
Record = TypeVar("Record", bound="DataclassInstance")


def data_folder() -> Path:
    return Path(os.environ.get("TELLTALE_HOME") or platformdirs.user_data_path("telltale", appauthor=False))


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace a file in one step, keeping its permissions and any link to it.

    Where that would change its owner or break a hard link, it is written in place, with a whole copy beside it.
    """
    target, kept = Path(os.path.realpath(path)), ""
    copy = target.with_name(f"telltale-{os.urandom(6).hex()}.recovery")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise TelltaleError("unwritable", f"{path} could not be saved: it is read-only.")
        copy.touch(0o600 if private or target.exists() else 0o666, exist_ok=False)
        if target.is_file():
            shutil.copystat(target, copy)  # With any extended attributes. The write below sets the time.
        _write(copy, data)
        if _is_replaceable(target, by=copy):
            copy.replace(target)
        else:
            with target.open("ab"):  # A file that cannot even be opened is unharmed, and needs no copy.
                kept = f" What was to be saved is in {copy}."
            _write(target, data)
            kept = ""
    except OSError as error:
        raise TelltaleError("unwritable", f"{path} could not be saved: {error.strerror}.{kept}") from error
    finally:
        if not kept:
            with suppress(OSError):
                copy.unlink()


def _write(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        if path.is_file():  # A device, such as /dev/null, refuses.
            os.fsync(file.fileno())


def _is_replaceable(target: Path, by: Path) -> bool:
    if not target.exists():
        return True
    old, new = target.stat(), by.stat()
    return target.is_file() and old.st_nlink < 2 and (old.st_uid, old.st_gid) == (new.st_uid, new.st_gid)


@contextmanager
def locked(lock: Path, refusal: str) -> Iterator[None]:
    """Hold a lock file, or refuse at once if another process has it."""
    from filelock import FileLock, Timeout

    lock.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(lock, timeout=0).acquire()
    except Timeout:
        raise TelltaleError("busy", refusal) from None
    with held:
        yield


def store(path: Path, version: int, fields: Mapping[str, Any]) -> None:
    with writing(path.parent, "made"):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, json.dumps({"version": version, **fields}, indent=1).encode(), private=True)


def load(path: Path, version: int, shape: type[Stored]) -> Stored | None:
    """A stored file as a `shape`, whose validators find its version in their context. None if there is no file.

    A damaged or newer file is renamed, so that nothing overwrites it, and a `TelltaleError` says where it went.
    """
    try:
        fields = json.loads(path.read_bytes())
        if (written := fields.pop("version")) <= version:
            from pydantic import TypeAdapter  # A tenth of a second, which a first launch need not pay.

            return TypeAdapter(shape).validate_python(fields, context={"version": written})
        cause = "comes from a newer Telltale"
    except FileNotFoundError:
        return None
    except OSError as error:
        raise TelltaleError("unreadable", f"{path}: {error.strerror}.") from error
    except (AttributeError, KeyError, TypeError, ValueError, TelltaleError):
        cause = "is damaged"
    try:
        aside = path.rename(path.with_name(f"{path.name}.set-aside-{time.time_ns()}"))
    except OSError as error:
        raise TelltaleError("unreadable", f"{path} {cause}, and could not be set aside: {error.strerror}.") from error
    raise TelltaleError("set_aside", f"{path.name} {cause}. It is kept as {aside}.")


class SharedFile(Generic[Record]):
    """A stored record that several windows may change. A change that cannot be saved still holds in `now`."""

    def __init__(self, path: Path, version: int, default: Record) -> None:
        self._path, self._version = path, version
        self.now = self._last_stored = default

    def refresh(self) -> Record:
        stored = load(self._path, self._version, type(self.now))
        if stored is not None and stored != self._last_stored:
            self.now = self._last_stored = stored
        return self.now

    def update(self, change: Callable[[Record], Record]) -> None:
        """Change what is stored at this moment, and not what this process last saw."""
        from filelock import FileLock

        with ExitStack() as held:
            with suppress(OSError):  # Saving will then fail too, and say why.
                held.enter_context(FileLock(self._path.with_suffix(".lock")))
            try:
                self.refresh()
            finally:
                self.now = change(self.now)
            store(self._path, self._version, asdict(self.now))
            self._last_stored = self.now
