"""What the writer is told about each mark: why it matters and to whom, and a fix or else a question."""

import re
from collections.abc import Iterator, Sequence

from telltale.coach.detection import Detection
from telltale.coach.fixes import suggest
from telltale.coach.recasts import FIGURE
from telltale.report import Finding, Fix, HabitMark, Mark, Quotation
from telltale.taxonomy import Habit, Kind, MarkName, Tic
from telltale.text.parsed import Section
from telltale.text.ranges import Range
from telltale.wording import quoted, say

_CLAUSE_END = re.compile(r"[.!?;]\s|\n\n")
_BELIEF = r"‹[^›]*\b(?:think|believe|feel|opinion|say|suppose|guess)\b[^›]*›"
# The first pattern that is found around a mark chooses its question. The mark stands between ‹ and ›.
_QUESTIONS: dict[MarkName, dict[str, str]] = {
    Tic.HEDGING: {
        "vague": r"‹(?:and (?:stuff|things)|or (?:something|whatever|some such)|some (?:kind|sort)|somehow)",
        "degree": r"‹(?:(?:kind|sort) of|kinda|sorta|somewhat|a (?:bit|little)|fairly|pretty much|more or less)›",
        "unknown": r"‹[^›]*(?:not (?:\w+ )?(?:sure|certain)|n.t (?:\w+ )?know|not know|no idea|unsure|who knows)",
        "figure": rf"›\W+(?:about |around )?[$£€]?(?:{FIGURE.pattern})|(?:{FIGURE.pattern})\w*(?: \w+)?\W+‹or ",
        "view": rf"{_BELIEF}.*\b(?:should|important|better|best|hard|good|great|fair|wrong|right|worth|need)\b",
        "others": r"›(?: that)? (?:he|she|they|someone|somebody)\b|\b(?:he|she|they) ‹",
    },
    Tic.ADMISSION_OF_FAULT: {
        "bias": r"\b(?:bias|disclos|my [\w -]+ (?:owns|runs|works)|for free|used to work)",
        "gap": r"‹[^›]*\b(?:know|knew|idea|expert|understand|heard|word for|second-?hand|wasn.t there|am not an?\b)",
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
    around, patterns = f"{before}‹{prose[start:end]}›{after}", _QUESTIONS.get(mark.name, {})
    return next((topic for topic, each in patterns.items() if re.search(each, around, re.IGNORECASE)), "any")
