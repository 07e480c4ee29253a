"""Fetches a catalogue file. It gets its real name only once its checksum is right."""

import hashlib
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from telltale.errors import TelltaleError, writing
from telltale.models.catalogue import Listing, readable_size
from telltale.storage import locked

_CHUNK = 64 * 1024
_PATIENCE = 20  # seconds without a byte


@dataclass(frozen=True)
class Transfer:
    """How many bytes have been fetched or, once `checking`, compared with the checksum."""

    done: int
    total: int
    checking: bool = False


OnTransfer = Callable[[Transfer], None]
"""It may raise, to pause the download."""


def unfinished(path: Path) -> Path:
    """Where the bytes of `path` wait until they are whole and checked."""
    return path.with_name(f"{path.name}.part")


def download(entry: Listing, path: Path, on_transfer: OnTransfer) -> None:
    """Fetch what is still missing of `entry`, check it, and put it at `path`."""
    part = unfinished(path)
    with writing(path), exclusive(path):
        if path.exists() and path.stat().st_size == entry.size:
            return
        _fetch(entry, part, on_transfer)
        if _checksum(part, on_transfer) != entry.sha256:
            part.unlink()
            message = f"The download of {entry.title} has the wrong checksum, so it was deleted. Download it again."
            raise TelltaleError("bad_checksum", message)
        part.replace(path)


def exclusive(path: Path) -> AbstractContextManager[None]:
    """Keeps a second window or terminal away from a file while it is written or removed."""
    refusal = f"{path.name} is being downloaded already. Wait for that, or pause it."
    return locked(path.with_name(f"{path.name}.lock"), refusal)


def _fetch(entry: Listing, part: Path, on_transfer: OnTransfer) -> None:
    with part.open("ab") as file:
        missing, free = entry.size - file.tell(), shutil.disk_usage(part.parent).free
        if missing > free:
            needs = f"needs {readable_size(missing)}, and the disk of {part.parent} has {readable_size(free)} free"
            raise TelltaleError("disk_full", f"{entry.title} {needs}.")
        on_transfer(Transfer(file.tell(), entry.size))
        for chunk in _chunks(entry, file.tell()) if missing > 0 else ():
            file.write(chunk)
            on_transfer(Transfer(file.tell(), entry.size))


def _chunks(entry: Listing, position: int) -> Iterator[bytes]:
    """The file from `position` to its pinned size, however much more the server may send."""
    import smart_open
    from requests import HTTPError
    from urllib3.exceptions import HTTPError as StreamError

    host = urlsplit(entry.url).hostname
    try:
        with smart_open.open(entry.url, "rb", transport_params={"timeout": _PATIENCE, "buffer_size": _CHUNK}) as remote:
            remote.seek(position)
            while position < entry.size:
                if not (chunk := remote.read(min(_CHUNK, entry.size - position))):
                    raise EOFError
                position += len(chunk)
                yield chunk
    except HTTPError as error:
        assert error.response is not None
        status = f"{error.response.status_code} {error.response.reason}"
        raise TelltaleError("download_failed", f"{host} did not hand over {entry.title}: {status}.") from error
    except (EOFError, OSError, StreamError) as error:
        cause = f"The connection to {host} failed with {position / entry.size:.0%} of {entry.title} downloaded."
        raise TelltaleError("download_failed", f"{cause} Try again, and it will resume from there.") from error


def _checksum(part: Path, on_transfer: OnTransfer) -> str:
    digest, total = hashlib.sha256(), part.stat().st_size
    with part.open("rb") as file:
        for chunk in iter(partial(file.read, 64 * _CHUNK), b""):
            digest.update(chunk)
            on_transfer(Transfer(file.tell(), total, checking=True))
    return digest.hexdigest()
