"""Files as people save them, read into text."""

from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from telltale.documents.document import Document
from telltale.documents.faults import naming
from telltale.errors import TelltaleError
from telltale.limits import MAX_FILE_BYTES, check_length

__all__ = ["PLAIN_SUFFIXES", "SUFFIXES", "Document", "open_document", "read_document"]

# Each names a module here with `read(data: bytes) -> Document`. It is imported, with its library, on first use.
_READERS = {
    ".txt": "plain",
    ".md": "plain",
    ".markdown": "plain",
    ".docx": "docx",
    ".odt": "odt",
    ".rtf": "rtf",
    ".pdf": "pdf",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".epub": "epub",
}

SUFFIXES = tuple(_READERS)
PLAIN_SUFFIXES = tuple(suffix for suffix, reader in _READERS.items() if reader == "plain")


def open_document(path: Path) -> Document:
    """Read a file. Raises `TelltaleError`, naming the file and the cause, if it cannot be read."""
    with naming(path), path.open("rb") as file:
        return read_document(file, path.suffix)


def read_document(file: BinaryIO, suffix: str = ".txt") -> Document:
    """Read a stream in the format that `suffix` names. Any other suffix means plain text."""
    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise TelltaleError("too_large", f"The file is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
    reader = _READERS.get(suffix.lower(), "plain")
    if data.startswith(b"{\\rtf") and suffix.lower() not in PLAIN_SUFFIXES:  # As many a ".doc" is.
        reader = "rtf"
    if not data and reader != "plain":
        raise TelltaleError("no_text", "The file is empty.")
    document: Document = import_module(f"{__name__}.{reader}").read(data)
    check_length(len(document.text))
    if document.encoding is None and not document.text.strip():
        raise TelltaleError("no_text", " ".join(["The file has no text.", *(n.message for n in document.notices)]))
    return document
