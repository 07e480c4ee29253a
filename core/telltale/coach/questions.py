"""The question for a mark that has no safe fix. The questions are data, in the resources package."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from telltale.coach.detection import Detection
from telltale.coach.vocabulary import compiled
from telltale.taxonomy import Kind
from telltale.wording import quoted
from telltale_resources import read_table

_SENTENCE_END = re.compile(r"(?<=[.!?;])\s|\n\n")
_REACH = 80  # Characters on each side of a mark.


class StockQuestion(NamedTuple):
    ask: str
    example: str
    find: str = ""
    kinds: Sequence[str] = ()


@cache
def load_questions() -> dict[str, list[StockQuestion]]:
    return {
        name: [StockQuestion(**each) for each in entries] for name, entries in read_table("coach/questions").items()
    }


def question(prose: str, mark: Detection, kind: Kind | None) -> str:
    start, end = mark.range
    before = _SENTENCE_END.split(prose[max(start - _REACH, 0) : start])[-1]
    after = _SENTENCE_END.split(prose[end : end + _REACH])[0]
    marked = f"{before}‹{prose[start:end]}›{after}".replace("\n", " ")
    of_kind = (
        each
        for each in load_questions()["praise" if mark.praise else mark.name]
        if not each.kinds or kind in each.kinds
    )
    return next(each for each in of_kind if compiled(each.find).search(marked)).ask.format(
        quote=quoted(prose[start:end])
    )
