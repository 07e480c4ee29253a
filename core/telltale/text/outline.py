"""Where a text divides: by speaker, by chapter, and by length into the sections that get a verdict each."""

import math
import re
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from telltale.text.ranges import Range, group, hull

SECTION_WORDS = 1050
"""The labels are defined for passages of up to about this length."""

_SHORTEST_SECTION = 300
_SHORTEST_CHAPTER = 100
_LONGEST_BLOCK = 1500
_LONGEST_PREAMBLE = 0.1
_REMEMBERED_BLOCKS = 16_384

_SPELLED = r"(?i:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty[\w-]*)"
_TITLED = rf"(?:Chapter|CHAPTER|Part|PART|Book|BOOK) (?:\d{{1,3}}|[IVXLC]{{1,7}}|{_SPELLED})\b(?! +[a-z]).{{0,80}}"
_BARE = r"[IVXLC]{1,7}\.?|\d{1,2}\.?|Prologue|PROLOGUE|Epilogue|EPILOGUE"
# These two start with a line feed and not with "^", which makes them ten times as quick.
_HEADING = re.compile(rf"\n {{0,40}}(?:#{{1,3}} +(?=\S)|(?=(?:{_TITLED}|{_BARE}) *$))(.{{1,100}}?) *$", re.MULTILINE)
_TIME = r"[\[(]?\d\d?(?::\d\d){1,2}[\])]?"
_TURN = re.compile(
    rf"\n {{0,8}}(?:{_TIME} +)?\**((?![a-z])[^\W\d_][\w.'-]{{0,24}}(?: (?![a-z])[\w.'-]{{1,24}}){{0,3}})"
    rf"(?: {_TIME}| \([^()\n]{{1,40}}\))?\**:(?!\d)\** *"
)
_NO_SPEAKER = re.compile(r"(?:edit|update|eta|note|p\.?s|pros?|cons?|subject|re|date|from|to|cc|tl.?dr)\b", re.I)

# Where a block may end, from the best place to the worst: a paragraph, a sentence, and anywhere.
_BREAKS = (
    re.compile(r"""\n(?:(?= *\n)|(?<=[.!?"]\n)|(?<=[.!?"] \n))\s*"""),
    re.compile(r"""[.!?](?<=[a-z]{3}.)["')]*\s+(?=["A-Z])"""),
    re.compile(r"(?s).{200}\S{0,40}\s*"),
)


class Division(NamedTuple):
    """A chapter, a speaker's turns, or all of a text that has neither."""

    name: str | None
    ranges: Sequence[Range]


class _Block(NamedTuple):
    range: Range
    words: int
    start_strength: int
    turn: int


def speakers(prose: str, *, known_transcript: bool) -> list[Division]:
    """Each speaker's turns without the `NAME:`, or none if this is a story that quotes a chat, or has headings."""
    openings = [found for found in _TURN.finditer(f"\n{prose}") if not _NO_SPEAKER.match(found[1])]
    names: dict[str, str] = {}
    turns: dict[str, list[Range]] = {}
    for opening, end in zip(openings, [*(each.start() for each in openings[1:]), len(prose)], strict=False):
        start = opening.end() - 1
        if said := prose[start:end].rstrip():
            name = names.setdefault(opening[1].casefold(), opening[1])
            turns.setdefault(name, []).append(Range(start, start + len(said)))
    alternate = len(turns) > 1 and sum(map(len, turns.values())) >= 1.5 * len(turns)
    if known_transcript or (alternate and openings[0].start() < _LONGEST_PREAMBLE * len(prose)):
        return [Division(*each) for each in turns.items()]
    return []


def chapters(prose: str, headings: Sequence[Range]) -> Iterator[Division]:
    """By the headings that the file declares and those that look like one. What comes before the first has no name."""
    starts: dict[int, str | None] = {0: None}
    if _has_words(prose, SECTION_WORDS + 1):
        starts |= {found.start(): found[1] for found in _HEADING.finditer(f"\n{prose}")}
        starts |= {each.start: " ".join(each.of(prose).split())[:100] for each in headings}
    start = 0
    for heading, end in pairwise([*sorted(starts), len(prose)]):
        # A title page, a line of the contents or "Part One" has too few words to judge, and joins what follows.
        if end == len(prose) or _has_words(prose[heading:end], _SHORTEST_CHAPTER):
            yield Division(starts[heading], [Range(start, end)])
            start = end


def sections(prose: str, division: Division) -> Iterator[list[Range]]:
    """The ranges of each section. The words near a bound decide it, so an edit moves no distant one."""
    blocks = [block for turn, span in enumerate(division.ranges) for block in _blocks(prose, span, turn)]
    strengths = [block.start_strength for block in blocks[1:]]
    for members in group([block.words for block in blocks], strengths, SECTION_WORDS, _SHORTEST_SECTION):
        for own in _evenly(blocks[members]):
            yield [hull([block.range for block in turn]) for _, turn in groupby(own, key=lambda block: block.turn)]


def _blocks(prose: str, span: Range, turn: int, depth: int = 0, rank: int = 0) -> Iterator[_Block]:
    """The pieces that no section parts. One's first letters settle ties, so that typing in it moves no bound."""
    ends = [found.end() for found in _BREAKS[depth].finditer(prose, *span)]
    for start, end in pairwise([span.start, *ends, span.end]):
        if end - start > _LONGEST_BLOCK and depth + 1 < len(_BREAKS):
            yield from _blocks(prose, Range(start, end), turn, depth + 1, rank)
        elif piece := prose[start:end].rstrip():
            strength = zlib.crc32(piece[:24].encode()) - (rank << 32)
            yield _Block(Range(start, start + len(piece)), _size(piece), strength, turn)
        rank = depth


@lru_cache(_REMEMBERED_BLOCKS)
def _size(block: str) -> int:
    """In words, of which an endless one is several."""
    return max(len(block.split()), len(block.strip()) // 40)


def _evenly(blocks: Sequence[_Block]) -> Iterator[list[_Block]]:
    """The fewest sections of about equal length: nearly always one."""
    *before, total = accumulate((block.words for block in blocks), initial=0)
    count = math.ceil(total / SECTION_WORDS)
    for _, members in groupby(zip(before, blocks, strict=True), key=lambda pair: pair[0] * count // total):
        yield [block for _, block in members]


def _has_words(prose: str, count: int) -> bool:
    return len(prose.split(maxsplit=count)) >= count
