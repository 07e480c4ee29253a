"""A file's text, and what is needed to save it as it was."""

from dataclasses import dataclass

from telltale.report import Notice


@dataclass(frozen=True)
class Document:
    text: str
    encoding: str | None = "utf-8"
    """None for a formatted file, which must never be overwritten with its plain text."""
    notices: tuple[Notice, ...] = ()
    """What was in the file and is not in `text`."""
