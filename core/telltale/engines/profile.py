"""The narrator along a long text: what each chapter comes to, and which ones stand out from the rest.

It works on each section's result and counts findings by their places, so a novel's edit pays little for it.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from statistics import median

from telltale.coach.difference import sentence_around
from telltale.engines.section import SectionResult
from telltale.engines.verdicts import MOST_QUOTATIONS, overall
from telltale.report import Chapter, Contrast, Part, Quotation, Report, narrowed
from telltale.taxonomy import MODELLED_FORMS, Form, Label, Tic
from telltale.text.parsed import ParsedText
from telltale.text.ranges import Range
from telltale.wording import say

_MOST_RUNS = 30
"""Sections that no heading divides are shown in up to this many runs."""

FEWEST_FOR_A_NORM = 3
_SPREADS = 2.5  # How far from the median chapter one must be, in standard deviations.
_SPREAD_PER_MEDIAN_GAP = 1.4826
_LEAST_RATIO = 1.5  # Of two rates of tics.
_LEAST_GAP = 0.3  # Between two chances of a label.
_LEAD_IN = 30


def divide(parsed: ParsedText, results: Sequence[SectionResult]) -> tuple[Chapter, ...]:
    """The chapters as far as they have been read, for `profiled` to judge."""
    if parsed.is_transcript or len(results) < 2:
        return ()
    chapters = []
    for name, planned in _runs(parsed):
        if numbers := [number for number in planned if number < len(results)]:
            start, end = parsed.places[numbers[0]].ranges[0].start, parsed.places[numbers[-1]].ranges[-1].end
            words = sum(results[number].words for number in numbers)
            calmest = min(numbers, key=lambda number: _unrest(results[number]))
            span = (plainest := results[calmest].plainest) and parsed.places[calmest].locate(*plainest)
            quotation = span and Quotation(*span, span.of(parsed.text))
            chapters.append(Chapter(name, start, end, tuple(numbers), words, quotation))
    return tuple(chapters)


def profiled(report: Report, dismissed: Collection[object] = ()) -> Report:
    """With its chapters judged on its findings and parts as they now are, and without the `dismissed` labels."""
    chapters = [_judged(chapter, report, dismissed) for chapter in report.chapters]
    strongest: dict[int, Contrast] = {}
    for number, contrast in sorted(_contrasts(chapters, report), key=lambda pair: pair[1].strength):
        strongest[number] = contrast
    return replace(report, chapters=tuple(replace(c, contrast=strongest.get(n)) for n, c in enumerate(chapters)))


def _runs(parsed: ParsedText) -> Iterator[tuple[str, list[int]]]:
    """Each chapter's name and the numbers of its sections."""
    uses, size = Counter(parsed.names), math.ceil(len(parsed.places) / _MOST_RUNS)
    for division, members in groupby(range(len(parsed.places)), lambda number: parsed.places[number].division):
        numbers, name = list(members), parsed.names[division] or say("parts.opening")
        if uses[name] > 1:  # As when each part of a book counts its chapters anew.
            name = say("parts.namesake", name=name, number=division + 1, total=len(parsed.names))
        if len(parsed.names) > 1 and len(numbers) <= _MOST_RUNS:
            yield name, numbers
            continue
        total = math.ceil(len(numbers) / size)
        for count in range(total):
            run = numbers[count * len(numbers) // total : (count + 1) * len(numbers) // total]
            if len(parsed.names) > 1:
                yield say("parts.piece", name=name, number=count + 1, total=total), run
            else:
                yield say("parts.run" if run[1:] else "parts.section", number=run[0] + 1, last=run[-1] + 1), run


def _unrest(result: SectionResult) -> tuple[int, float]:
    return sum(each.label is not Label.NONE for each in result.verdicts.values()), len(result.marks) / result.words


def _judged(chapter: Chapter, report: Report, dismissed: Collection[object]) -> Chapter:
    parts = [report.parts[number] for number in chapter.parts]
    first, last = (bisect_left(report.findings, at, key=attrgetter("start")) for at in (chapter.start, chapter.end))
    verdicts = {form: overall(form, parts, report.kind) for form in Form} if parts[1:] else parts[0].verdicts
    chances = {label: chance for label, chance in mean_chances(parts).items() if label not in dismissed}
    return replace(chapter, tics=last - first, verdicts=verdicts, chances=chances)


def mean_chances(parts: Sequence[Part]) -> dict[Label, float]:
    """Of each unreliable label, by the length of the parts. A form that none was judged on is left out."""
    chances = {}
    for form in MODELLED_FORMS:
        judged = [(v, sum(e - s for s, e in part.ranges)) for part in parts if (v := part.verdicts[form]).label]
        length = sum(size for _, size in judged)
        for label in form.labels[:-1] if judged else ():
            weighed = (size * (v.probabilities[label] if v.probabilities else v.label is label) for v, size in judged)
            chances[label] = round(sum(weighed) / length, 4)
    return chances


def _contrasts(chapters: Sequence[Chapter], report: Report) -> Iterator[tuple[int, Contrast]]:
    for label in (label for form in Form for label in form.labels[:-1]):
        is_rate = label is Label.VERBAL_TICS
        levels = enumerate(each.rate if is_rate else each.chances.get(label) for each in chapters)
        known = {number: level for number, level in levels if level is not None}
        if len(known) < FEWEST_FOR_A_NORM:
            continue
        # The root of a rate varies alike in a book with few tics and in one with many.
        scaled = {number: math.sqrt(level) if is_rate else level for number, level in known.items()}
        norm, middle = median(known.values()), median(scaled.values())
        usual_gap = _SPREADS * _SPREAD_PER_MEDIAN_GAP * median(abs(each - middle) for each in scaled.values())
        for number, level in known.items():
            chapter, is_more = chapters[number], level > norm
            least_gap = _least_gap_in_roots(chapter.words, level, norm) if is_rate else _LEAST_GAP
            strength = abs(scaled[number] - middle) / max(usual_gap, least_gap)
            if strength >= 1 and (evidence := _evidence(chapter, report, label) if is_more else _plainest(chapter)):
                direction = "more" if is_more else "less"
                explanation = say(f"profile.{direction}.{label}", level=level, norm=norm)
                figures = round(level, 4), round(norm, 4), round(strength, 2)
                yield number, Contrast(label, direction, *figures, explanation, evidence)


def _least_gap_in_roots(words: int, rate: float, norm: float) -> float:
    """More than chance alone gives so many words, and enough for a reader to notice."""
    by_chance = _SPREADS * 0.5 / math.sqrt(words / 100)  # The root of a Poisson count has a deviation of a half.
    return max(by_chance, (math.sqrt(_LEAST_RATIO) - 1) * math.sqrt(min(rate, norm)))


def _plainest(chapter: Chapter) -> tuple[Quotation, ...]:
    return (chapter.plainest,) if chapter.plainest else ()


def _evidence(chapter: Chapter, report: Report, label: Label) -> tuple[Quotation, ...]:
    """The best first. There is none for a label that no section of the chapter was given."""
    if label is not Label.VERBAL_TICS:
        verdicts = [v for n in chapter.parts for v in report.parts[n].verdicts.values() if v.label is label]
        verdicts.sort(key=lambda verdict: -(verdict.confidence or 0))
        ranked = [pair for v in verdicts for pair in enumerate(v.evidence)]
        ranked.sort(key=lambda pair: (pair[1].quote[:1].islower(), pair[0]))  # The tail of a sentence quotes badly.
        return tuple(each for _, each in ranked[:MOST_QUOTATIONS])
    findings = sorted(narrowed(report, chapter).findings, key=lambda f: (f.tic is Tic.HEDGING, -(f.confidence or 0)))
    by_sentence: dict[int, Quotation] = {}
    for finding in findings:
        start, end = sentence_around(report.text, Range(finding.start, finding.end))
        start = start if finding.start - start < _LEAD_IN else finding.start  # Or it may be cut off before its tic.
        by_sentence.setdefault(end, Quotation(start, end, report.text[start:end]))
        if len(by_sentence) == MOST_QUOTATIONS:
            break
    return tuple(by_sentence.values())
