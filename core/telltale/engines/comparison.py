"""The part of the whole-text stage that holds any two places against each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from telltale.engines.section import SectionResult
from telltale.engines.verdicts import wording_verdict
from telltale.facts.contradictions import Contradiction, find_contradictions
from telltale.facts.ledger import Page, read_page
from telltale.report import Fact, Finding, Mark, Quotation, Verdict
from telltale.taxonomy import Tic
from telltale.text.parsed import ParsedText
from telltale.text.ranges import Range
from telltale.wording import quoted, say


def compare(parsed: ParsedText, results: Sequence[SectionResult]) -> list[Contradiction]:
    """The contradictions in what has been read, with the doubtful ones. Speakers are not compared with each other."""
    narrators: dict[int, dict[int, Page]] = defaultdict(dict)
    for number, (place, result) in enumerate(zip(parsed.places, results, strict=False)):
        narrators[place.division if parsed.is_transcript else 0][number] = read_page(result.section)
    return [each for pages in narrators.values() for each in find_contradictions(pages)]


def facts(parsed: ParsedText, results: Sequence[SectionResult]) -> Iterator[Fact]:
    for place, result in zip(parsed.places, results, strict=False):
        for each in read_page(result.section).facts:
            start, end = place.locate(each.start, each.end)
            yield Fact(each.topic, start, end, parsed.text[start:end], each.value, each.subject)


def halves_by_section(parsed: ParsedText, contradictions: Sequence[Contradiction]) -> dict[int, list[Finding]]:
    """The two findings of each contradiction, in the offsets of the whole text."""
    found = defaultdict(list)
    for each in contradictions:
        spans = [parsed.places[half.section].locate(*half.range) for half in each.halves]
        for half, span, other in zip(each.halves, spans, reversed(spans), strict=True):
            quote, related = span.of(parsed.text), (Quotation(*other, other.of(parsed.text)),)
            step = say("marks.inconsistency.step", parsed.kind, quote=quoted(quote))
            told = (*span, quote, f"{each.reason} {step}", related, ())
            found[half.section].append(Finding(Tic.INCONSISTENCY, *told, each.confidence, each.source, each.question))
    return found


def with_halves(marks: Sequence[Mark], halves: Sequence[Finding], result: SectionResult) -> tuple[list[Mark], Verdict]:
    """A section's marks and wording verdict, once its halves have replaced any vaguer finding on the same words."""

    def is_replaced(mark: Mark) -> bool:
        span = Range(mark.start, mark.end)
        return mark.name is Tic.INCONSISTENCY and any(span.overlaps(Range(each.start, each.end)) for each in halves)

    marks = [*halves, *(each for each in marks if not is_replaced(each))]
    chances = [each.confidence for each in halves if each.confidence is not None]
    chance = max(result.chance_of_tics, *chances) if chances and result.chance_of_tics is not None else None
    return marks, wording_verdict([each for each in marks if isinstance(each, Finding)], chance, result.kind)
