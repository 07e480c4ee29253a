"""Which edits are safe. A fix may cut noise; it may not make the writer claim more than they know."""

import re
from collections.abc import Iterator, Sequence

from telltale.coach.cuts import Cutter
from telltale.coach.detection import Detection
from telltale.coach.hedges import is_needless
from telltale.coach.insults import without_name_calling
from telltale.coach.noise import Noise, Sieve
from telltale.coach.recasts import recasts
from telltale.coach.shouting import lowered
from telltale.coach.vocabulary import words
from telltale.report import Fix, Report
from telltale.taxonomy import Habit, Kind, MarkName, Tic
from telltale.text.parsed import Section
from telltale.text.prose import paragraphs
from telltale.text.ranges import Range, first_overlap, hull, merged

_HEAT = (Habit.INSULT, Habit.OVERSTATEMENT, Tic.DEFENSIVE_TONE)
"""Under heat there is mostly a point, which a recast keeps."""
_MOST_OF: dict[MarkName, float] = {
    Habit.BLAME: 0.5,
    Habit.INSULT: 0.5,
    Habit.MIND_READING: 0.6,
    Habit.OVERSTATEMENT: 0.7,
}
"""The share of a sentence from which the rest of it only leads up to the mark."""
_A_TOUCH = 0.35  # Of a sentence.
_ENDS_SENTENCE = re.compile(r"""[.!?…]["')\]]*$""")


def suggest(
    section: Section, marks: Sequence[Detection], spare: Sequence[Range], strengths: Sequence[Range], kind: Kind | None
) -> list[tuple[Fix, ...]]:
    """Each mark's fixes, the best first. `spare` is what the model thinks can be cut."""
    prose, sieve = section.prose, Sieve(section.prose, marks, spare, kind)
    layout = list(_paragraphs(section)) if marks else []
    in_order = [sentence for sentences in layout for sentence in sentences]
    homes = {mark: first_overlap(in_order, mark.range) or mark.range for mark in marks}
    noise = {mark: sieve.sift(mark, home) for mark, home in homes.items()}
    cutter = Cutter(
        prose,
        merged([*spare, *(span for each in noise.values() for span in each.empty)]),
        merged([*strengths, *(span for each in noise.values() for span in each.needed)]),
        marks,
    )
    fixes: dict[Detection, list[Fix | None]] = {mark: [] for mark in marks}
    parts: dict[Detection, list[Fix]] = {}
    reworded: dict[Detection, list[Fix]] = {}
    for sentences in layout:
        targets = [_targets(sentence, noise) for sentence in sentences]
        gone = [bool(own) and cutter.is_spare(sentence) for sentence, own in zip(sentences, targets, strict=True)]
        for number, sentence in enumerate(sentences):
            cuts = [fix for span in targets[number] for fix in cutter.clauses(sentence, span)]
            here = [each for each in marks if homes[each] == sentence and not each.praise]
            for mark in here:
                parts[mark] = [fix for fix in cuts if mark.range.overlaps(_range(fix))]
                reworded[mark] = list(filter(None, _rewordings(prose, sentence, mark, marks, kind)))
                gone[number] |= not (parts[mark] or reworded[mark]) and _fills(cutter, sentence, mark, kind)
        for number, sentence in enumerate(sentences):
            whole = cutter.sentence(sentences, number, gone) if gone[number] else None
            here = [each for each in parts if homes[each] == sentence]
            has_point = all(_is_a_touch(each, sentence) for each in here)
            for mark in here:
                own, other = [whole, *parts[mark]], reworded[mark]
                fixes[mark] = [*other, *own] if mark.name in _HEAT or has_point else [*own, *other]
    plain = [tuple(dict.fromkeys(f for f in fixes[m] if f and section.is_plain(_range(f))))[:2] for m in marks]
    return [own or _taking(mark, plain) for mark, own in zip(marks, plain, strict=True)]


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


def _taking(mark: Detection, others: Sequence[tuple[Fix, ...]]) -> tuple[Fix, ...]:
    """Another mark's fix that takes this one away too."""
    firsts = (fixes[0] for fixes in others if fixes and not mark.praise and mark.name is not Tic.INCONSISTENCY)
    return tuple(fix for fix in firsts if _range(fix).contains(mark.range))[:1]


def _is_a_touch(mark: Detection, sentence: Range) -> bool:
    """A hedge, or the "just" of "I am just writing because": the rest of the sentence has a point of its own."""
    opens = mark.range.end - sentence.start < _A_TOUCH * (sentence.end - sentence.start)
    return mark.name is Tic.HEDGING or (mark.name is Habit.MINIMISING and opens)


def _targets(sentence: Range, noise: dict[Detection, Noise]) -> list[Range]:
    return [span for each in noise.values() for span in each.targets if sentence.overlaps(span)]


def _rewordings(
    prose: str, sentence: Range, mark: Detection, marks: Sequence[Detection], kind: Kind | None
) -> Iterator[Fix | None]:
    hedges = (each.range for each in marks if each.name is Tic.HEDGING)
    line = prose[: sentence.end].replace("\n", " ")
    doubt_must_stay = mark.name is Tic.HEDGING and not is_needless(line, sentence, mark.range, hedges, kind)
    if not mark.range.of(prose).isupper():
        yield from recasts(prose, sentence, mark, doubt_must_stay)
    if mark.name is Habit.INSULT:
        yield without_name_calling(prose, sentence, mark.range)
    if mark.name is Habit.OVERSTATEMENT:
        yield lowered(prose, sentence, mark.range)


def _fills(cutter: Cutter, sentence: Range, mark: Detection, kind: Kind | None) -> bool:
    """Whether the sentence is there for the mark alone."""
    said = sentence.of(cutter.prose)
    holds_fact = (
        words("figure").search(said) or words("checkable").search(said) or first_overlap(cutter.needed, sentence)
    )
    if holds_fact or (mark.name is Habit.BLAME and kind is not Kind.COVER_LETTER):
        return False
    return len(mark.range.of(cutter.prose)) > _MOST_OF.get(mark.name, 1) * len(said)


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
