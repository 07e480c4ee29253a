"""The edits that turn one list of paragraphs into another."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from telltale.documents.document import PARAGRAPH_BREAK
from telltale.report import Fix

MARK = "\0" * len(PARAGRAPH_BREAK)
"""Stands for a paragraph break, which in the text itself looks the same as two line breaks."""

_TOKEN = re.compile(rf"{MARK}|\n\n|\w+ ?|.", re.DOTALL)
_PARAGRAPH = re.compile(rf"(.+?)(?:{MARK}(?=.)|\Z)", re.DOTALL)
_MANY_TOKENS = 2000


def divided(text: str, like: Sequence[str]) -> list[str]:
    """`text` as paragraphs, none of them empty. Where it is unchanged from `like`, it is divided in the same places."""
    marked, pieces, position = MARK.join(like), [], 0
    for edit in edits(PARAGRAPH_BREAK.join(like).split(PARAGRAPH_BREAK), text.split(PARAGRAPH_BREAK)):
        pieces += [marked[position : edit.start], edit.text]
        position = edit.end
    return [found.replace("\0", "\n") for found in _PARAGRAPH.findall("".join([*pieces, marked[position:]]))]


def edits(old: Sequence[str], new: Sequence[str]) -> Iterator[Fix]:
    """In order, with offsets into `MARK.join(old)`. Whole paragraphs are matched first, and then the words left."""
    starts = [0, *accumulate(len(paragraph) + len(MARK) for paragraph in old)]
    for change, first, last, new_first, new_last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        start, end, added = starts[first], starts[last], MARK.join(new[new_first:new_last])
        if change == "replace":
            yield from _word_edits(MARK.join(old[first:last]), added, start)
        elif change != "equal" and first:
            yield Fix(start - len(MARK), end - len(MARK), MARK + added if change == "insert" else "")
        elif change != "equal":
            yield Fix(start, end, added + MARK if change == "insert" else "")


def _word_edits(old: str, new: str, offset: int) -> Iterator[Fix]:
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    starts = list(accumulate(map(len, before), initial=offset))
    matcher = SequenceMatcher(None, before, after, autojunk=len(after) > _MANY_TOKENS)
    for change, first, last, new_first, new_last in matcher.get_opcodes():
        if change != "equal":
            yield _least(starts[first], "".join(before[first:last]), "".join(after[new_first:new_last]))


def _least(start: int, old: str, new: str) -> Fix:
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    return Fix(start + head, start + len(old) - tail, new[head : len(new) - tail])


def _shared(one: str, other: str) -> int:
    """How many characters the two open with alike."""
    shorter = min(len(one), len(other))
    return next((index for index in range(shorter) if one[index] != other[index]), shorter)
