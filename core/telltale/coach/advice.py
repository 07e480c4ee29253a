"""What the writer is told about each mark: why it matters and to whom, and a fix or else a question."""

from collections.abc import Iterator, Sequence

from telltale.coach.detection import Detection
from telltale.coach.fixes import suggest
from telltale.coach.questions import question
from telltale.report import Finding, Fix, HabitMark, Mark, Quotation
from telltale.taxonomy import Habit, Kind
from telltale.text.parsed import Section
from telltale.text.ranges import Range
from telltale.wording import quoted, say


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
    asked = None if fixes else question(section.prose, found, kind)
    told = (*found.range, quote, explanation)
    if isinstance(found.name, Habit):
        return HabitMark(found.name, *told, fixes, found.confidence, found.source, asked, found.praise)
    return Finding(found.name, *told, related, fixes, found.confidence, found.source, asked)
