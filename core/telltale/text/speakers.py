"""The speakers of a transcript, whose turns open with `NAME:`."""

import re
from itertools import pairwise

from telltale.text.ranges import Range

_TIME = r"[\[(]?\d\d?(?::\d\d){1,2}[\])]?"
_TURN = re.compile(
    rf"^ {{0,8}}(?:{_TIME} +)?\**((?![a-z])[^\W\d_][\w.'-]{{0,24}}(?: (?![a-z])[\w.'-]{{1,24}}){{0,3}})"
    rf"(?: {_TIME}| \([^()\n]{{1,40}}\))?\**:(?!\d)\** *",
    re.MULTILINE,
)
_HEADINGS = re.compile(r"(?:edit|update|eta|note|p\.?s|pros?|cons?|subject|re|date|from|to|cc|tl.?dr)\b", re.IGNORECASE)
_LONGEST_PREAMBLE = 0.1


def speakers(prose: str) -> dict[str, list[Range]]:
    """Each speaker's turns, without the name, in order of first appearance."""
    openings = [found for found in _TURN.finditer(prose) if not _HEADINGS.match(found[1])]
    names: dict[str, str] = {}
    turns: dict[str, list[Range]] = {}
    ends = [following.start() for _, following in pairwise(openings)] + [len(prose)]
    for opening, end in zip(openings, ends, strict=False):
        if said := prose[opening.end() : end].rstrip():
            name = names.setdefault(opening[1].casefold(), opening[1])
            turns.setdefault(name, []).append(Range(opening.end(), opening.end() + len(said)))
    return turns


def reads_as_transcript(turns: dict[str, list[Range]], prose: str) -> bool:
    """Whether people take turns from the start, unlike in a story that quotes a chat or a review with headings."""
    count = sum(map(len, turns.values()))
    if len(turns) < 2 or count < 1.5 * len(turns):
        return False
    return prose.rfind("\n", 0, next(iter(turns.values()))[0].start) < _LONGEST_PREAMBLE * len(prose)
