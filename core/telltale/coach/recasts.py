"""Fixes that change a few words of a mark and keep its sentence. They are data, in the resources package."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from telltale.coach.detection import Detection
from telltale.coach.mending import removal, replacement
from telltale.coach.vocabulary import compiled
from telltale.report import Fix
from telltale.text.ranges import Range
from telltale_resources import read_table


class Recast(NamedTuple):
    find: str
    put: str
    examples: dict[str, str]
    keeps_doubt: bool = False
    unless: str = ""


@cache
def load_recasts() -> dict[str, list[Recast]]:
    return {name: [Recast(**each) for each in entries] for name, entries in read_table("coach/recasts").items()}


def recasts(prose: str, sentence: Range, mark: Detection, doubt_must_stay: bool) -> Iterator[Fix | None]:
    line = prose[: sentence.end].replace("\n", " ")
    for each in load_recasts().get(mark.name, ()):
        if (doubt_must_stay and not each.keeps_doubt) or (
            each.unless and compiled(each.unless).search(line, sentence.start)
        ):
            continue
        for found in compiled(each.find).finditer(line, sentence.start):
            old = Range(*found.span("old" if "old" in found.re.groupindex else 0))
            if mark.range.overlaps(old):
                yield replacement(prose, old, found.expand(each.put)) if each.put else removal(prose, sentence, old)
