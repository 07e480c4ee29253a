"""A mark as an engine found it, before any advice."""

from dataclasses import dataclass

from telltale.taxonomy import MarkName
from telltale.text.ranges import Range


@dataclass(frozen=True)
class Detection:
    name: MarkName
    range: Range
    confidence: float | None
    source: str
    reason: str = ""
    """Why it matters, in words for the writer. If there are none, the stock sentence is used."""
    other_half: Range | None = None
    praise: bool = False
    remark: str = ""
    """What a language model adds to the reason."""
