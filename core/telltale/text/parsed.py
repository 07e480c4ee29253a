"""A text, parsed once for everything that reads it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

from telltale.taxonomy import Kind
from telltale.text import outline
from telltale.text.language import is_english, is_first_person
from telltale.text.prose import HIDDEN, INVISIBLE, Role, Stretch, as_prose
from telltale.text.ranges import Excerpt, Range, first_overlap, hull, merged, overlapping
from telltale.text.sentences import Sentence, sentences
from telltale.text.speech import is_everything, speeches
from telltale.text.titles import titles
from telltale.text.words import spellings

FEWEST_WORDS = 24  # The shortest of the paper's passages.
NOT_ENGLISH = "not_english"

_HIDDEN_RUN = re.compile(f"{HIDDEN}{HIDDEN}*")


@dataclass(frozen=True)
class Section:
    """Up to about 1,000 words by one narrator.

    Its offsets count from its own start and it does not know where it stands, so its content is the key to its result.
    """

    text: str
    """The writer's own characters, less those that part no words."""
    prose: str
    """The same with one spelling for each mark, and with code blanked."""
    others: tuple[Range, ...]
    """Other people's words."""
    spoken: tuple[Range, ...]
    """What the narrator says aloud."""
    markup: tuple[Range, ...]
    """The empty ranges where marks of emphasis were taken out."""

    @cached_property
    def sentences(self) -> list[Sentence]:
        return sentences(self.prose)

    @cached_property
    def limits(self) -> tuple[str, ...]:
        """The codes of its notices. Under any of them only the wording can be judged; in another language, nothing."""
        spelled = spellings(self.prose)
        if not is_english(spelled):
            return (NOT_ENGLISH,)
        faults = {"too_short": len(self.prose.split()) < FEWEST_WORDS, "not_first_person": not is_first_person(spelled)}
        return tuple(code for code, found in faults.items() if found)

    def muted(self, kind: Kind | None) -> Sequence[Range]:
        """The words whose tics do not count."""
        spoken = () if kind is None or kind.counts_own_speech else self.spoken
        return merged(
            [*self.others, *spoken, *titles(self.prose, headings=kind in (Kind.FICTION, Kind.PERSONAL_ESSAY))]
        )

    def is_others(self, span: Range) -> bool:
        return any(each.contains(span) for each in overlapping(self.others, span))

    def is_plain(self, span: Range) -> bool:
        """Whether an edit of this range would spare all code and markup, which look like spaces or like nothing."""
        spaces = sum(each.isspace() and each != "\n" for each in span.of(self.text))
        return span.of(self.prose).count(" ") == spaces and not first_overlap(self.markup, span)


@dataclass(frozen=True)
class Place:
    """Where a section stands in its text."""

    section: Section
    division: int
    """The number of its chapter or speaker."""
    excerpt: Excerpt
    visible: Excerpt

    @property
    def ranges(self) -> list[Range]:
        return [self.visible.outside(*piece) for piece in self.excerpt.pieces]

    def locate(self, start: int, end: int) -> Range:
        """Where a range of the section lies in the whole text."""
        return self.visible.outside(*self.excerpt.outside(start, end))


@dataclass(frozen=True)
class ParsedText:
    text: str
    kind: Kind | None
    is_transcript: bool
    names: Sequence[str | None]
    """Of the chapters, or of a transcript's speakers."""
    places: Sequence[Place]
    """In reading order, or speaker by speaker. There are none if the text holds no prose."""

    @property
    def sections(self) -> list[Section]:
        return [place.section for place in self.places]


def parse(text: str, kind: Kind | None = None, stretches: Sequence[Stretch] = ()) -> ParsedText:
    """All the work that is repeated after every edit, so it is kept light. A section does the rest when asked."""
    full = as_prose(text, stretches)
    hidden = [Range(*found.span()) for found in _HIDDEN_RUN.finditer(full)]
    edges = [0, *chain.from_iterable(hidden), len(text)]
    visible = Excerpt(list(map(Range, edges[::2], edges[1::2])))
    shown, prose = visible.of(text), visible.of(full)
    markup = [visible.inside(*each) for each in hidden if each.of(text).strip(INVISIBLE)]

    def declared(wanted: Role) -> list[Range]:
        return [visible.inside(*span) for role, span in stretches if role is wanted]

    quoted = speeches(prose)
    blocks = declared(Role.QUOTATION)
    gaps = (prose[above.end : below.start] for above, below in pairwise(blocks))
    if blocks and is_everything(hull(blocks), prose) and not any(map(str.strip, gaps)):
        blocks = []
    others = merged([*(each.range for each in quoted if not each.own), *blocks])
    spoken = [each.range for each in quoted if each.own]

    def place(division: int, pieces: Sequence[Range]) -> Place:
        excerpt = Excerpt(pieces, "\n\n")
        inner = (tuple(_within(excerpt, ranges)) for ranges in (others, spoken, markup))
        return Place(Section(excerpt.of(shown), excerpt.of(prose), *inner), division, excerpt, visible)

    turns = outline.speakers(prose, known_transcript=kind is not None) if kind in (None, Kind.TRANSCRIPT) else []
    divisions = turns or list(outline.chapters(prose, declared(Role.HEADING)))
    places = [place(n, pieces) for n, each in enumerate(divisions) for pieces in outline.sections(prose, each)]
    return ParsedText(text, Kind.TRANSCRIPT if turns else kind, bool(turns), [each.name for each in divisions], places)


def _within(excerpt: Excerpt, ranges: Sequence[Range]) -> Iterable[Range]:
    touched = dict.fromkeys(each for piece in excerpt.pieces for each in overlapping(ranges, piece))
    return (excerpt.inside(*each) for each in touched)
