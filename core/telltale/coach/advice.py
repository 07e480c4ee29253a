"""What the writer is told about each mark: why it matters and to whom, and a fix or else a question."""

import re
from collections.abc import Iterator, Sequence

from telltale.coach.detection import Detection
from telltale.coach.fixes import suggest
from telltale.coach.recasts import FIGURE
from telltale.report import Finding, Fix, HabitMark, Mark, Quotation
from telltale.taxonomy import Habit, Kind, Tic
from telltale.text.parsed import Section
from telltale.text.ranges import Range
from telltale.wording import quoted, say

_CLAUSE_END = re.compile(r"[.!?;]\s|\n\n")
# The first pattern that is found around a mark chooses its question.
_QUESTIONS = {
    Tic.HEDGING: {
        "plan": re.compile(
            r"\b(?:I|we)(?:'ll|'d| (?:\w+ )?(?:will|won't|would|could|might))\b|\byou (?:could|might|would)\b", re.I
        ),
        "figure": FIGURE,
        "own": re.compile(
            r"^\W*(?:\w+\W+){0,3}?(?:I(?:'m| am| was| have|'ve| can| feel| felt)|my)\b(?!.*\b(?:he|she|they|got)\b)",
            re.I,
        ),
    },
    Tic.ADMISSION_OF_FAULT: {
        "bias": re.compile(r"\b(?:bias|disclos|friend|cousin|brother|sister|free|used to work)", re.I),
        "gap": re.compile(
            r"\b(?:know|knew|idea|expert|understand|heard|told|word for|second-?hand|wasn't there|see it)", re.I
        ),
    },
}


def advised(
    section: Section, marks: Sequence[Detection], spare: Sequence[Range], strengths: Sequence[Range], kind: Kind | None
) -> Iterator[Mark]:
    for mark, fixes in zip(marks, suggest(section, marks, spare, strengths, kind), strict=True):
        yield _mark(section, mark, fixes, kind)


def _mark(section: Section, found: Detection, fixes: tuple[Fix, ...], kind: Kind | None) -> Mark:
    quote = found.range.of(section.text)
    key = "marks.praise" if found.praise else f"marks.{found.name}"
    values = {"quote": quoted(quote), "reader": say("reader", kind)}
    related = (Quotation(*found.other_half, found.other_half.of(section.text)),) if found.other_half else ()
    stock = say(f"{key}.pair", quote=quoted(related[0].quote)) if related else say(f"{key}.why", kind, **values)
    explanation = " ".join(filter(None, [found.reason or stock, found.remark, say(f"{key}.step", kind, **values)]))
    question = None if fixes else say(f"{key}.questions.{_topic(section.prose, found)}", kind, **values)
    told = (*found.range, quote, explanation)
    if isinstance(found.name, Habit):
        return HabitMark(found.name, *told, fixes, found.confidence, found.source, question, found.praise)
    return Finding(found.name, *told, related, fixes, found.confidence, found.source, question)


def _topic(prose: str, mark: Detection) -> str:
    start, end = mark.range
    before, after = (
        _CLAUSE_END.split(prose[max(start - 30, 0) : start])[-1],
        _CLAUSE_END.split(prose[end : end + 45])[0],
    )
    patterns = _QUESTIONS.get(mark.name, {}) if isinstance(mark.name, Tic) else {}
    return next((topic for topic, each in patterns.items() if each.search(before + prose[start:end] + after)), "any")
