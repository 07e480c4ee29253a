"""Which edits are safe. A fix may cut noise; it may not make the writer claim more than they know."""

import re
from collections.abc import Iterator, Sequence

from telltale.coach.cuts import Cutter
from telltale.coach.detection import Detection
from telltale.coach.recasts import recasts
from telltale.report import Fix, Report
from telltale.taxonomy import Habit, Kind, Tic
from telltale.text.parsed import Section
from telltale.text.prose import paragraphs
from telltale.text.ranges import Range, hull, merged

_DISCLOSURES = (Tic.ADMISSION_OF_FAULT, Tic.SELECTIVE_MEMORY, Tic.INCONSISTENCY)
_ENDS_SENTENCE = re.compile(r"""[.!?…]["')\]]*$""")


def suggest(
    section: Section, marks: Sequence[Detection], spare: Sequence[Range], strengths: Sequence[Range], kind: Kind | None
) -> list[tuple[Fix, ...]]:
    """Each mark's fixes, the best first. `spare` is what the model thinks can be cut."""
    noise = [mark for mark in marks if _is_noise(mark, marks, kind)]
    kept = [mark.range for mark in marks if mark not in noise and mark.name is not Tic.HEDGING]
    hedges = [mark.range for mark in marks if mark.name is Tic.HEDGING]
    cutter = Cutter(
        section.prose, merged([*spare, *hedges, *(mark.range for mark in noise)]), merged([*strengths, *kept])
    )
    fixes: dict[Detection, list[Fix | None]] = {mark: [] for mark in marks}
    for sentences in _paragraphs(section) if marks else ():
        gone = [any(each.overlaps(mark.range) for mark in noise) and cutter.is_spare(each) for each in sentences]
        for number, sentence in enumerate(sentences):
            clauses = [
                (m, fix) for m in noise if sentence.overlaps(m.range) for fix in cutter.clauses(sentence, m.range)
            ]
            for mark in (mark for mark in marks if sentence.start <= mark.range.start < sentence.end):
                if not (mark in noise or mark.name is Tic.HEDGING):
                    continue
                small = recasts(section.prose, sentence, mark.name, mark.range, kind)
                whole = [cutter.sentence(sentences, number, gone)] * gone[number]
                fixes[mark] = [*whole, *(fix for _, fix in clauses if mark.range.overlaps(_range(fix))), *small]
    return [tuple(dict.fromkeys(f for f in fixes[m] if f and section.is_plain(_range(f))))[:2] for m in marks]


def safe_fixes(report: Report) -> list[Fix]:
    """The first fix of every mark, in order. Of two that overlap, the larger stands."""
    firsts = {mark.fixes[0] for mark in report.marks if mark.fixes}
    chosen: list[Fix] = []
    for fix in sorted(firsts, key=lambda fix: (fix.start, -fix.end, fix.text)):
        if not chosen or chosen[-1].end <= fix.start:
            chosen.append(fix)
        elif fix.end - fix.start > chosen[-1].end - chosen[-1].start:
            chosen[-1] = fix
    return chosen


def applied(text: str, fixes: Sequence[Fix]) -> str:
    """The text with these fixes made. They must be in order, and apart."""
    starts = [0, *(fix.end for fix in fixes)]
    pieces = (text[start : fix.start] + fix.text for start, fix in zip(starts, fixes, strict=False))
    return "".join(pieces) + text[starts[-1] :]


def _is_noise(mark: Detection, marks: Sequence[Detection], kind: Kind | None) -> bool:
    """A reader is owed a bias, a source or a gap in memory, but not an applicant's low opinion of themself."""
    if mark.name is Tic.ADMISSION_OF_FAULT and kind is Kind.COVER_LETTER:
        return any(each.name is Habit.SELF_DEPRECATION and each.range.overlaps(mark.range) for each in marks)
    return not (mark.praise or mark.name is Tic.HEDGING or mark.name in _DISCLOSURES)


def _paragraphs(section: Section) -> Iterator[list[Range]]:
    """Each paragraph's sentences, with the pieces of a long one joined again."""
    pieces = [each.range for each in section.sentences]
    for paragraph in paragraphs(section.prose):
        sentences: list[Range] = []
        for piece in filter(paragraph.overlaps, pieces):
            goes_on = sentences and not _ENDS_SENTENCE.search(sentences[-1].of(section.prose))
            sentences.append(hull([sentences.pop(), piece]) if goes_on else piece)
        yield sentences


def _range(fix: Fix) -> Range:
    return Range(fix.start, fix.end)
