"""Divides a text into the sections that get a verdict each: by speaker, by chapter, and by length."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from telltale.taxonomy import Kind
from telltale.text import segments
from telltale.text.ranges import Range
from telltale.text.speakers import reads_as_transcript, speakers
from telltale.wording import say

_SPELLED = r"(?i:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty[\w-]*)"
_TITLED = rf"(?:Chapter|CHAPTER|Part|PART|Book|BOOK) (?:\d{{1,3}}|[IVXLC]{{1,7}}|{_SPELLED})\b(?! +[a-z]).{{0,80}}"
_BARE = r"[IVXLC]{1,7}\.?|\d{1,2}\.?|Prologue|PROLOGUE|Epilogue|EPILOGUE"
_HEADING = re.compile(rf"^ {{0,40}}(?:#{{1,3}} +(\S.{{0,80}})|({_TITLED}|{_BARE})) *$", re.MULTILINE)
_SHORTEST_CHAPTER = 100


@dataclass(frozen=True)
class Section:
    """Up to about 1,000 words by one narrator."""

    name: str
    speaker: str | None
    range: Range
    turns: Sequence[Range]
    """What the section consists of: all of `range`, or in a transcript the speaker's words within it."""
    windows: Sequence[segments.Run]

    def prose(self, whole: str) -> str:
        """The section's own words, cut from the whole text, with a blank line between turns."""
        return "\n\n".join(turn.of(whole) for turn in self.turns)


def outline(prose: str, kind: Kind | None = None) -> list[Section]:
    """The sections in reading order, or speaker by speaker. None if the text holds no prose."""
    turns = speakers(prose) if kind in (None, Kind.TRANSCRIPT) else {}
    if turns and (kind is Kind.TRANSCRIPT or reads_as_transcript(turns, prose)):
        return [section for name, own in turns.items() for section in _sections(prose, own, name, speaker=name)]
    return [
        section for name, chapter in _chapters(prose) for section in _sections(prose, [chapter], name, speaker=None)
    ]


def _chapters(prose: str) -> Iterator[tuple[str | None, Range]]:
    headings = list(_HEADING.finditer(prose)) if len(prose.split()) > segments.SECTION_WORDS else []
    names = [say("parts.opening") if headings else None, *((found[1] or found[2]).strip() for found in headings)]
    bounds = [0, *(found.start() for found in headings), len(prose)]
    start = 0
    for name, (heading, end) in zip(names, pairwise(bounds), strict=True):
        # A title page, a line of the contents or "Part One" has too few words to judge, and joins what follows.
        if end == len(prose) or len(prose[heading:end].split()) >= _SHORTEST_CHAPTER:
            yield name, Range(start, end)
            start = end


def _sections(prose: str, turns: Sequence[Range], name: str | None, speaker: str | None) -> Iterator[Section]:
    runs = [segments.sentences(turn.of(prose), turn.start) for turn in turns]
    groups = segments.sections([run[members] for run in runs for members in segments.windows(run)])
    for number, windows in enumerate(groups, 1):
        extent = Range(windows[0][0].range.start, windows[-1][-1].range.end)
        own = [Range(max(t.start, extent.start), min(t.end, extent.end)) for t in turns if t.overlaps(extent)]
        if name is None:
            title = say("parts.section", number=number)
        else:
            title = say("parts.piece", name=name, number=number, total=len(groups)) if len(groups) > 1 else name
        yield Section(title, speaker, extent, own, windows)
