"""A file's text, and what is needed to save it as it was."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from telltale.report import Notice
from telltale.text.prose import Stretch
from telltale.wording import listed, say

PARAGRAPH_BREAK = "\n\n"
SYMBOL_BULLET = "\uf0b7"
"""Word's bullet, which is an empty box in any font but Symbol."""


@dataclass(frozen=True)
class Document:
    text: str
    encoding: str | None = "utf-8"
    """None for a formatted file, which must never be overwritten with its plain text."""
    notices: tuple[Notice, ...] = ()
    """What was in the file and is not in `text`."""
    original_docx: bytes | None = field(default=None, repr=False)
    """The Word file that `text` came from, for copies that keep its formatting."""
    stretches: tuple[Stretch, ...] = ()
    """What the file says is not the narrator's running prose. Each role's ranges are in order and disjoint."""


def formatted(paragraphs: Iterable[str], left_out: Iterable[str] = ()) -> Document:
    """The document that a formatted file's paragraphs make."""
    return Document(PARAGRAPH_BREAK.join(filter(None, map(str.strip, paragraphs))), None, skipped(left_out))


def skipped(left_out: Iterable[str]) -> tuple[Notice, ...]:
    """A notice of what was not read, if anything, from keys of `files.skipped` in the wording."""
    names = [say(f"files.skipped.{key}") for key in sorted(set(left_out))]
    return (Notice("skipped", say("files.not_read", things=listed(names))),) if names else ()
