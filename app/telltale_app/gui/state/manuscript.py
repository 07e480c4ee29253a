"""The file behind the text, and the rules that keep saving from harming it."""

import hashlib
import re
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, replace
from enum import Enum
from itertools import count
from pathlib import Path
from typing import Self

from telltale import TelltaleError
from telltale.dismissals import View
from telltale.documents import PLAIN_SUFFIXES, SUFFIXES, Document, open_document
from telltale.exports.json import to_json
from telltale.limits import MAX_FILE_BYTES
from telltale.storage import write_atomically

_LINE_END = re.compile(r"(\r\n|[\r\n\u2029])")


class ExportFormat(Enum):
    HTML = "Report as a web page…", " (report).html", "Web page (*.html)"
    WORD = "Word document with comments…", " (comments).docx", "Word document (*.docx)"
    JSON = "JSON…", " (report).json", "JSON (*.json)"

    def __init__(self, command: str, ending: str, pattern: str) -> None:
        self.command, self.ending, self.pattern = command, ending, pattern


@dataclass(frozen=True)
class Manuscript:
    document: Document = Document("")  # noqa: RUF009 (it is frozen)
    source: Path | None = None
    """The file that was opened."""
    target: Path | None = None
    """Where Save writes. A formatted source has none until the writer names a copy."""
    digest: str | None = None
    """Of the file at `path`, as this window last read or wrote it."""

    @classmethod
    def open(cls, path: Path) -> Self:
        digest = _digest(path)  # First, so that a change during the reading is noticed later.
        document = open_document(path)
        return cls(document, path, path if document.encoding else None, digest)

    @property
    def path(self) -> Path | None:
        return self.target or self.source

    @property
    def name(self) -> str:
        return self.path.name if self.path else "Untitled"

    def is_outdated(self) -> bool:
        """Whether something else has changed the file. One that has gone has nothing to lose."""
        return self.path is not None and _digest(self.path) not in (None, self.digest)

    def stamp(self) -> tuple[int, ...] | None:
        """A cheap sign that the file may have changed. None if there is no file."""
        try:
            status = self.path.stat() if self.path else None
        except OSError:
            return None
        return status and (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    def unused_name(self) -> Path:
        suffix = self.path.suffix if self.path else ".txt"
        return next(path for n in count(2) if not (path := self.beside(f" ({n}){suffix}")).exists())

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

            return self._written(corrected_copy(document.original_docx, text), path)
        if path.suffix.lower() in set(SUFFIXES) - set(PLAIN_SUFFIXES):
            raise TelltaleError("formatted", f"Plain text cannot be saved as {path.suffix}. End the name in .txt.")
        text, encoding = _with_line_ends(text, document.text), document.encoding or "utf-8"
        if text.encode(encoding, "replace").decode(encoding) != text:  # As when an emoji enters a cp1252 file.
            encoding = "utf-8"
        recoded = replace(document, encoding=document.encoding and encoding)
        return replace(self, document=recoded)._written(text.encode(encoding, "replace"), path)

    def export(self, export: ExportFormat, view: View, path: Path, *, whole: bool) -> None:
        """Each format loads its library when it is first used."""
        _protect(self.source, path)
        _protect(self.target, path)
        report, hidden = view.report, view.findings
        if export is ExportFormat.HTML:
            from telltale.exports.html import to_html

            data = to_html(report, title=self.name, dismissed=hidden)
        elif export is ExportFormat.WORD:
            from telltale.exports.docx import with_comments

            original = self.document.original_docx if whole else None
            data = with_comments(report, original=original, dismissed=hidden)
        else:
            data = to_json(report, dismissed=hidden)
        write_atomically(path, data)

    def _written(self, data: bytes, path: Path) -> Self:
        write_atomically(path, data)
        return replace(self, target=path, digest=hashlib.sha256(data).hexdigest())


def is_same_file(one: Path | None, other: Path) -> bool:
    try:
        return one is not None and one.samefile(other)
    except OSError:
        return False


def _digest(path: Path) -> str | None:
    try:
        with path.open("rb") as file:
            return hashlib.sha256(file.read(MAX_FILE_BYTES + 1)).hexdigest()
    except OSError:
        return None


def _protect(original: Path | None, path: Path) -> None:
    if original and is_same_file(original, path):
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
