"""What Telltale keeps between runs: versioned JSON files, written whole or not at all."""

import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from telltale.errors import TelltaleError

Stored = TypeVar("Stored")


def data_folder() -> Path:
    return Path(os.environ.get("TELLTALE_HOME") or platformdirs.user_data_path("telltale", appauthor=False))


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace a file in one step, keeping its permissions and any link to it."""
    try:
        target = path.resolve()
        if target.exists() and not os.access(target, os.W_OK):
            raise TelltaleError("unwritable", f"{path} could not be saved: it is read-only.")
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".telltale-") as scratch:
            draft = Path(scratch) / "draft"
            draft.touch(0o600 if private else 0o666)
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise TelltaleError("unwritable", f"{path} could not be saved: {error.strerror}.") from error


def store(path: Path, version: int, fields: Mapping[str, Any]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TelltaleError("unwritable", f"{path.parent} could not be made: {error.strerror}.") from error
    write_atomically(path, json.dumps({"version": version, **fields}, indent=1).encode(), private=True)


def load(path: Path, version: int, parse: Callable[[dict[str, Any]], Stored]) -> Stored | None:
    """What `parse` makes of a stored file's fields, or None if there is no such file.

    A damaged or newer file is renamed, so that nothing overwrites it, and a `TelltaleError` says where it went.
    """
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("version") <= version:
            return parse(fields)
        cause = "comes from a newer Telltale"
    except FileNotFoundError:
        return None
    except OSError as error:
        raise TelltaleError("unreadable", f"{path}: {error.strerror}.") from error
    except (AttributeError, KeyError, TypeError, ValueError):
        cause = "is damaged"
    try:
        aside = path.rename(path.with_name(f"{path.name}.set-aside-{time.time_ns()}"))
    except OSError as error:
        raise TelltaleError("unreadable", f"{path} {cause}, and could not be set aside: {error.strerror}.") from error
    raise TelltaleError("set_aside", f"{path.name} {cause}. It is kept as {aside}.")
