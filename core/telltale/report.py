"""What an analysis returns. Offsets count code points in `Report.text`, and ends are exclusive."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import filterfalse
from operator import attrgetter
from typing import Any, TypeVar

from telltale.taxonomy import Form, Habit, Kind, Label, Readiness, Tic
from telltale.text.ranges import Range, merged, overlapping

SCHEMA = 1

_MANUSCRIPT_CHARACTERS = 30_000  # About 5,000 words.

_Placed = TypeVar("_Placed", "Finding", "HabitMark", "Quotation", "Fact")


@dataclass(frozen=True)
class Quotation:
    """A stretch of the text."""

    start: int
    end: int
    quote: str


@dataclass(frozen=True)
class Fix:
    """A suggested edit: put `text` in place of the range."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Finding:
    """One tic. `related` holds the other half of an inconsistency, and `fixes` are alternatives."""

    tic: Tic
    start: int
    end: int
    quote: str
    explanation: str
    related: tuple[Quotation, ...] = ()
    fixes: tuple[Fix, ...] = ()
    confidence: float | None = None
    source: str | None = None
    """`rule:NAME`, `model` for the built-in model, or `llm`."""
    question: str | None = None
    """Where no edit is safe, it asks for what only the writer knows."""

    @property
    def name(self) -> Tic:
        return self.tic


@dataclass(frozen=True)
class HabitMark:
    """One habit. Its fields mean what a finding's do."""

    habit: Habit
    start: int
    end: int
    quote: str
    explanation: str
    fixes: tuple[Fix, ...] = ()
    confidence: float | None = None
    source: str | None = None
    question: str | None = None
    praise: bool = False
    """Overstatement in praise is listed, but has no fix and does not count against a draft."""

    @property
    def name(self) -> Habit:
        return self.habit


Mark = Finding | HabitMark


@dataclass(frozen=True)
class Fact:
    """Something that the narrator states, which the rest of the text is checked against."""

    topic: str
    """`count`, `sum`, `time`, `duration`, `age`, `person`, `attribute` or `claim`."""
    start: int
    end: int
    quote: str
    value: str
    """The figure, name or word that is stated, as it is written."""
    subject: str | None = None
    """What it is stated of, where the text names that."""


@dataclass(frozen=True)
class Summary:
    """The one answer on a draft. `readiness` is None for fiction, a transcript, and a text that was not judged."""

    readiness: Readiness | None
    explanation: str
    priorities: tuple[Quotation, ...] = ()
    """Up to three marks, the costliest first."""


@dataclass(frozen=True)
class Verdict:
    """The answer on one form, with the strongest evidence first. `label` is None if the form was not judged."""

    label: Label | None
    confidence: float | None
    probabilities: Mapping[Label, float] | None
    explanation: str
    evidence: tuple[Quotation, ...] = ()


@dataclass(frozen=True)
class Part:
    """A section of a long text or a speaker of a transcript, judged by itself."""

    kind: str
    name: str
    ranges: tuple[tuple[int, int], ...]
    verdicts: Mapping[Form, Verdict]


@dataclass(frozen=True)
class Contrast:
    """How a chapter stands out from the rest of its text."""

    label: Label
    direction: str
    """`more` or `less`."""
    level: float
    """The chapter's chance of the label, or for `verbal_tics` its tics per 100 words."""
    norm: float
    """The median of that over all chapters."""
    strength: float
    """The gap between the two, where 1 is the least that stands out."""
    explanation: str
    evidence: tuple[Quotation, ...]


@dataclass(frozen=True)
class Chapter:
    """A chapter of a long text, or where no headings divide it, a run of its sections."""

    name: str
    start: int
    end: int
    parts: tuple[int, ...]
    """Its sections, as indexes of `Report.parts`."""
    words: int
    plainest: Quotation | None = None
    """A sentence of the narrator's that shows no tic, and little of any label."""
    tics: int = 0
    verdicts: Mapping[Form, Verdict] = field(default_factory=dict)
    chances: Mapping[Label, float] = field(default_factory=dict)
    """Of each unreliable label that a model judges: the mean over its sections."""
    contrast: Contrast | None = None

    @property
    def ranges(self) -> tuple[tuple[int, int], ...]:
        return ((self.start, self.end),)

    @property
    def rate(self) -> float | None:
        """Tics per 100 words, if its wording was judged."""
        return 100 * self.tics / self.words if self.verdicts[Form.INTRA_NARRATIONAL].label else None


@dataclass(frozen=True)
class Notice:
    """Something that limits the report, such as `too_short`."""

    code: str
    message: str


@dataclass(frozen=True)
class Backend:
    """What made the report."""

    name: str
    model: str


@dataclass(frozen=True)
class Report:
    """How one text's narrator sounds."""

    text: str
    backend: Backend
    findings: tuple[Finding, ...]
    verdicts: Mapping[Form, Verdict]
    parts: tuple[Part, ...] = ()
    notices: tuple[Notice, ...] = ()
    id: str | int | None = None
    kind: Kind | None = None
    """The one given, or else the one detected."""
    habits: tuple[HabitMark, ...] = ()
    strengths: tuple[Quotation, ...] = ()
    summary: Summary | None = None
    facts: tuple[Fact, ...] = ()
    chapters: tuple[Chapter, ...] = ()
    """Empty for a transcript, and for a text of one section."""

    @property
    def rate(self) -> float | None:
        """A manuscript's tics per 100 words, over the chapters that were judged. None for any other text."""
        judged = [each for each in self.chapters if each.rate is not None]
        if not (judged and is_manuscript(self.text, self.kind)):
            return None
        return 100 * sum(each.tics for each in judged) / sum(each.words for each in judged)

    @property
    def marks(self) -> list[Mark]:
        """The findings and habits in order, as the writer sees them: where both cover the same words, the habit."""
        habits = merged(Range(each.start, each.end) for each in self.habits if not each.praise)

        def is_covered(finding: Finding) -> bool:
            span = Range(finding.start, finding.end)
            return not finding.related and any(
                2 * habit.common(span) > max(habit.end - habit.start, span.end - span.start)
                for habit in overlapping(habits, span)
            )

        return sorted([*filterfalse(is_covered, self.findings), *self.habits], key=lambda mark: (mark.start, mark.end))

    def to_dict(self) -> dict[str, Any]:
        """The report as plain dicts, lists, strings and numbers: the JSON that the command line prints."""
        plain: dict[str, Any] = json.loads(json.dumps({"schema": SCHEMA, "id": self.id, **asdict(self)}))
        return plain


def is_manuscript(text: str, kind: Kind | None) -> bool:
    """Whether a text of several sections is read as a book is, and not as a long letter or post."""
    return kind is Kind.FICTION or len(text) >= _MANUSCRIPT_CHARACTERS


def divisions(report: Report) -> Sequence[Chapter | Part]:
    """What a reader sees a text as made of: its chapters, or a transcript's speakers."""
    return report.chapters or report.parts


def chapter_at(chapters: Sequence[Chapter], offset: int) -> Chapter | None:
    number = bisect_right(chapters, offset, key=attrgetter("start")) - 1
    return chapters[number] if number >= 0 and offset < chapters[number].end else None


def narrowed(report: Report, part: Part | Chapter) -> Report:
    """The report on one of its parts or chapters. The text and the offsets stay those of the whole."""

    def own(in_order: tuple[_Placed, ...]) -> tuple[_Placed, ...]:
        bounds = ([bisect_left(in_order, at, key=attrgetter("start")) for at in span] for span in part.ranges)
        return tuple(each for first, last in bounds for each in in_order[first:last])

    marked = replace(report, findings=own(report.findings), habits=own(report.habits), strengths=own(report.strengths))
    alone = replace(marked, facts=own(report.facts), verdicts=part.verdicts, parts=(), chapters=(), notices=())
    if isinstance(part, Part):
        return alone
    whole = replace(part, parts=tuple(range(len(part.parts))))
    return replace(alone, parts=tuple(report.parts[number] for number in part.parts), chapters=(whole,))
