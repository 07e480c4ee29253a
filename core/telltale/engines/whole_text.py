"""The stage that all engines share: the results on a text's sections become one Report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby

from telltale.coach.summary import summarise
from telltale.engines.comparison import compare, facts, halves_by_section, with_halves
from telltale.engines.profile import divide, profiled
from telltale.engines.quarrels import past_quarrels
from telltale.engines.section import SectionResult, notice
from telltale.engines.verdicts import overall, withheld, wording_verdict
from telltale.facts.contradictions import Contradiction
from telltale.report import (
    Backend,
    Finding,
    Fix,
    HabitMark,
    Mark,
    Notice,
    Part,
    Quotation,
    Report,
    Verdict,
    is_manuscript,
)
from telltale.taxonomy import Form, Kind
from telltale.text.parsed import ParsedText, Place
from telltale.wording import say


def assemble(
    parsed: ParsedText, results: Sequence[SectionResult], backend: Backend, confirmed: Sequence[Contradiction] = ()
) -> Report:
    """There may be results for only the first sections. `confirmed` adds to the undoubted contradictions."""
    contradictions = [*(each for each in compare(parsed, results) if not each.doubt), *confirmed]
    report = _joined(parsed, results, backend, contradictions)
    return profiled(replace(report, summary=summarise(report), chapters=divide(parsed, results)))


def _joined(
    parsed: ParsedText, results: Sequence[SectionResult], backend: Backend, contradictions: Sequence[Contradiction]
) -> Report:
    text, kind = parsed.text, parsed.kind
    if not results:  # All of the text was code or links.
        limits = (notice("too_short"), notice("not_first_person"))
        verdicts = dict.fromkeys(Form, withheld(limits[0].message))
        verdicts[Form.INTRA_NARRATIONAL] = wording_verdict((), None, kind)
        return Report(text, backend, (), verdicts, notices=limits, kind=kind)
    read = list(zip(parsed.places, results, strict=False))
    marked = [[_mark(each, place, text) for each in result.marks] for place, result in read]
    is_book = len(parsed.places) > 1 and not parsed.is_transcript and is_manuscript(text, kind)
    opinions = [(place, past_quarrels(result) if is_book else result.verdicts) for place, result in read]
    judged = [{form: _verdict(each, place, text) for form, each in own.items()} for place, own in opinions]
    for number, halves in halves_by_section(parsed, contradictions).items():
        marked[number], judged[number][Form.INTRA_NARRATIONAL] = with_halves(marked[number], halves, results[number])
    marks = sorted(chain.from_iterable(marked), key=lambda each: (each.start, each.end, each.name))
    strengths = sorted(place.locate(*each) for place, result in read for each in result.strengths)
    parts = [
        Part("section", name, tuple(place.ranges), verdicts)
        for name, place, verdicts in zip(_section_names(parsed), parsed.places, judged, strict=False)
    ]
    if parsed.is_transcript:
        by_speaker = groupby(zip(parsed.places, parts, strict=False), key=lambda pair: pair[0].division)
        parts = [_speaker(parsed.names[n] or "", [part for _, part in own], kind) for n, own in by_speaker]
    return Report(
        text,
        backend,
        tuple(each for each in marks if isinstance(each, Finding)),
        _verdicts(parts, kind),
        tuple(parts) if len(parts) > 1 or parsed.is_transcript else (),
        _notices(results),
        kind=kind,
        habits=tuple(each for each in marks if isinstance(each, HabitMark)),
        strengths=tuple(Quotation(*each, each.of(text)) for each in strengths),
        facts=tuple(sorted(facts(parsed, results), key=lambda each: each.start)),
    )


def _section_names(parsed: ParsedText) -> Iterator[str]:
    for division, total in Counter(place.division for place in parsed.places).items():
        name = parsed.names[division] or (say("parts.opening") if len(parsed.names) > 1 else None)
        for number in range(1, total + 1):
            if name is None:
                yield say("parts.section", number=number)
            else:
                yield say("parts.piece", name=name, number=number, total=total) if total > 1 else name


def _speaker(name: str, sections: Sequence[Part], kind: Kind | None) -> Part:
    return Part("speaker", name, tuple(turn for each in sections for turn in each.ranges), _verdicts(sections, kind))


def _verdicts(parts: Sequence[Part], kind: Kind | None) -> dict[Form, Verdict]:
    return {form: overall(form, parts, kind) for form in Form} if len(parts) > 1 else dict(parts[0].verdicts)


def _notices(results: Sequence[SectionResult]) -> tuple[Notice, ...]:
    limits = [result.section.limits for result in results]
    shared = [notice(code) for code in limits[0] if all(code in own for own in limits)]
    limited = sum(map(bool, limits))
    partial = [notice("partial", count=limited, total=len(results))] if limited and not shared else []
    return (*shared, *partial, *map(notice, sorted({code for result in results for code in result.caveats})))


def _mark(mark: Mark, place: Place, text: str) -> Mark:
    start, end = place.locate(mark.start, mark.end)
    fixes = tuple(Fix(*place.locate(fix.start, fix.end), fix.text) for fix in mark.fixes)
    if isinstance(mark, Finding) and mark.related:
        mark = replace(mark, related=tuple(_quotation(each, place, text) for each in mark.related))
    return replace(mark, start=start, end=end, quote=text[start:end], fixes=fixes)


def _verdict(verdict: Verdict, place: Place, text: str) -> Verdict:
    evidence = tuple(_quotation(each, place, text) for each in verdict.evidence)
    return Verdict(verdict.label, verdict.confidence, verdict.probabilities, verdict.explanation, evidence)


def _quotation(quoted: Quotation, place: Place, text: str) -> Quotation:
    span = place.locate(quoted.start, quoted.end)
    return Quotation(*span, span.of(text))
