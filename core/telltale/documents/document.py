"""A file's text, what each stretch of it is, and what is needed to save it as it was."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from telltale.report import Notice
from telltale.text.prose import Role, Stretch
from telltale.text.ranges import Range
from telltale.wording import listed, say

PARAGRAPH_BREAK = "\n\n"
INITIAL = re.compile(r"[“‘\"']?[A-Z]")
"""What a drop cap holds."""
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
    """What the file says is not the narrator's running prose, in order."""


class Paragraph(NamedTuple):
    text: str
    role: Role | None = None


def formatted(paragraphs: Iterable[Paragraph], left_out: Iterable[str] = (), docx: bytes | None = None) -> Document:
    """The document that a formatted file's paragraphs make."""
    texts, stretches, start = [], [], 0
    for text, role in (each for each in paragraphs if each.text):
        texts.append(text)
        stretches += [Stretch(role, Range(start, start + len(text)))] if role else []
        start += len(text) + len(PARAGRAPH_BREAK)
    return Document(PARAGRAPH_BREAK.join(texts), None, skipped(left_out), docx, tuple(stretches))


def skipped(left_out: Iterable[str]) -> tuple[Notice, ...]:
    """A notice of what was not read, if anything, from keys of `files.skipped` in the wording."""
    names = [say(f"files.skipped.{key}") for key in sorted(set(left_out))]
    return (Notice("skipped", say("files.not_read", things=listed(names))),) if names else ()
