"""Plain text."""

from pathlib import Path

import chardet

from telltale.documents.document import Document
from telltale.errors import TelltaleError
from telltale.limits import MAX_FILE_BYTES


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise TelltaleError("unreadable", f"{path}: {error.strerror}.") from error


def read_plain(data: bytes, name: str) -> Document:
    if len(data) > MAX_FILE_BYTES:
        raise TelltaleError("too_large", f"{name} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
    encoding = chardet.detect(data, max_bytes=MAX_FILE_BYTES)["encoding"] if data else "utf-8"
    if encoding is None:
        raise TelltaleError("not_text", f"{name} is not a text file.")
    try:
        return Document(data.decode(encoding), encoding)
    except UnicodeError as error:
        raise TelltaleError("not_text", f"{name} is not valid {encoding} text.") from error
