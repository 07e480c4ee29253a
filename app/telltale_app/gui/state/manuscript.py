"""The file behind the text, and the rules that keep saving from harming it."""

import re
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from telltale import TelltaleError
from telltale.documents import PLAIN_SUFFIXES, SUFFIXES, Document, open_document
from telltale.storage import write_atomically

_LINE_END = re.compile(r"(\r\n|[\r\n\u2029])")


@dataclass(frozen=True)
class Manuscript:
    document: Document = Document("")  # noqa: RUF009 (it is frozen)
    source: Path | None = None
    """The file that was opened."""
    target: Path | None = None
    """Where Save writes. A formatted source has none until the writer names a copy."""

    @classmethod
    def open(cls, path: Path) -> Self:
        document = open_document(path)
        return cls(document, path, path if document.encoding else None)

    @property
    def path(self) -> Path | None:
        return self.target or self.source

    @property
    def name(self) -> str:
        return self.path.name if self.path else "Untitled"

    def beside(self, ending: str) -> Path:
        """A name for a file made from this one."""
        path = self.path or Path.home() / self.name
        return path.with_name(path.stem + ending)

    def saved(self, text: str, path: Path) -> Self:
        """Write the text in the format that the path names, and return the manuscript that is then open."""
        document = self.document
        if document.encoding is None:
            _protect(self.source, path)
        if path.suffix.lower() == ".docx" and document.original_docx:
            from telltale.exports.docx import corrected_copy

            write_atomically(path, corrected_copy(document.original_docx, text))
            return replace(self, target=path)
        if path.suffix.lower() in set(SUFFIXES) - set(PLAIN_SUFFIXES):
            raise TelltaleError("formatted", f"Plain text cannot be saved as {path.suffix}. End the name in .txt.")
        text, encoding = _with_line_ends(text, document.text), document.encoding or "utf-8"
        if text.encode(encoding, "replace").decode(encoding) != text:  # As when an emoji enters a cp1252 file.
            encoding = "utf-8"
        write_atomically(path, text.encode(encoding, "replace"))
        return replace(self, document=replace(document, encoding=document.encoding and encoding), target=path)

    def export(self, data: bytes, path: Path) -> None:
        _protect(self.source, path)
        _protect(self.target, path)
        write_atomically(path, data)


def _protect(original: Path | None, path: Path) -> None:
    if original and original.exists() and path.exists() and path.samefile(original):
        raise TelltaleError("original", f"That would overwrite your original, {original.name}. Choose another name.")


def _with_line_ends(text: str, original: str) -> str:
    """Qt knows one kind of line break. This ends each line as in `original`, and new ones in its commonest way."""
    pieces = _LINE_END.split(original)
    usual = next(iter(Counter(pieces[1::2]).most_common()), ("\n", 0))[0]
    ends: defaultdict[str, deque[str]] = defaultdict(deque)
    for line, end in zip(pieces[::2], pieces[1::2], strict=False):
        ends[line].append(end)
    *lines, last = text.split("\n")
    return "".join(line + (ends[line].popleft() if ends[line] else usual) for line in lines) + last


def as_edited(original: str) -> str:
    """A file's text as the editor holds it."""
    return _LINE_END.sub("\n", original)
