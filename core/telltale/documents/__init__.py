"""Files as people save them, read into text."""

from pathlib import Path

from telltale.documents.document import Document
from telltale.documents.plain import read_bytes, read_plain

__all__ = ["Document", "open_document"]


def open_document(path: Path) -> Document:
    """Read a file. Raises `TelltaleError`, naming the file and the cause, if it cannot be read."""
    return read_plain(read_bytes(path), str(path))
