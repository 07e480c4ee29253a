"""A mark in its sentence, and a fix as a difference in it."""

import re
from dataclasses import dataclass
from typing import Self

from telltale.report import Fix
from telltale.text.prose import as_prose
from telltale.text.ranges import Range, shared_length
from telltale.text.sentences import sentences
from telltale.wording import quoted, say

_REACH = 300
_SENTENCE_BREAK = re.compile(r"""[.!?…]["')\]]*\s|\n *\n""")
_TOKEN = re.compile(r"[\w'’]+|.", re.DOTALL)


def sentence_around(text: str, span: Range, neighbours: int = 0) -> Range:
    """The sentences that a range touches, and as many more on each side."""
    start = max(0, span.start - _REACH)
    nearby = [each.shifted(start) for each in _whole_sentences(as_prose(text[start : span.end + _REACH]))]
    touched = [number for number, each in enumerate(nearby) if each.overlaps(span)]
    if not touched:
        return span
    first, last = nearby[max(touched[0] - neighbours, 0)], nearby[min(touched[-1] + neighbours, len(nearby) - 1)]
    return Range(min(first.start, span.start), max(last.end, span.end))


def _whole_sentences(prose: str) -> list[Range]:
    """The engines read a long sentence in pieces, but a writer rewords all of it."""
    whole: list[Range] = []
    for piece, _ in sentences(prose):
        goes_on = whole and not _SENTENCE_BREAK.search(prose, whole[-1].end - 3, piece.start)
        whole.append(Range(whole.pop().start, piece.end) if goes_on else piece)
    return whole


@dataclass(frozen=True)
class Difference:
    """In whole words, so that a mended capital reads "we" to "We"."""

    before: str
    removed: str
    added: str
    after: str

    @classmethod
    def of(cls, text: str, fix: Fix, neighbours: int = 0) -> Self:
        start, end = sentence_around(text, Range(fix.start, fix.end), neighbours)
        old = _TOKEN.findall(text[start:end])
        new = _TOKEN.findall(text[start : fix.start] + fix.text + text[fix.end : end])
        # A cut starts where it says, or "I think I left" would seem to lose "think I".
        head = shared_length(old, new if fix.text else _TOKEN.findall(text[start : fix.start]))
        tail = shared_length(old[head:][::-1], new[head:][::-1])
        pieces = old[:head], old[head : len(old) - tail], new[head : len(new) - tail], old[len(old) - tail :]
        return cls(*map("".join, pieces))

    @property
    def is_cut(self) -> bool:
        """Whether it brings in no new word."""
        old, new = (set(re.findall(r"\w+", each.lower())) for each in (self.removed, self.added))
        return new <= old | {"a", "an"}

    def spoken(self, *, done: bool = False) -> str:
        """In words: what the fix would do, or the news that it was made."""
        key = "replace" if self.added.strip() else "cut"
        return say(f"fix.{'did' if done else 'will'}.{key}", old=quoted(self.removed), new=quoted(self.added))
