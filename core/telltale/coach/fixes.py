"""Which edits are safe. A fix may cut noise; it may not make the writer claim more than they know."""

import re
from collections.abc import Iterator, Sequence

from telltale.coach.cuts import Cutter
from telltale.coach.detection import Detection
from telltale.coach.recasts import FIGURE, recasts
from telltale.report import Fix, Report
from telltale.taxonomy import Habit, Kind, MarkName, Tic
from telltale.text.parsed import Section
from telltale.text.prose import paragraphs
from telltale.text.ranges import Range, first_overlap, hull, merged

_DISCLOSURES = (Tic.ADMISSION_OF_FAULT, Tic.SELECTIVE_MEMORY, Tic.INCONSISTENCY)
_HEAT = (Habit.INSULT, Habit.OVERSTATEMENT, Tic.DEFENSIVE_TONE)
_FACT = re.compile(r"\d|\b[A-Z]{2,}\b|\bnever\b")
"""A shouted fact is still a fact, and an absolute may be true."""
_CALLED = re.compile(
    r"(?:\b[Rr]un by |(?:^|(?<=[.!?,] )|(?<= and )|(?<= but ))(?:[\w'-]+ ){0,5}?[\w'-]+(?: is| are| was| were|'s|'re)"
    r"(?: (?:just|nothing but|nothing more than|basically|run by|all))?(?: an?)? )$",
    re.MULTILINE,
)
"""As in "The owner is a", before a name that he is called."""
_DOUBT = re.compile(
    r"(?:I(?:'m| am) (?:not (?:\w+ )?(?:sure|certain)|unsure)|I (?:don't|do not) (?:really )?know"
    r"|it(?:'s| is) hard to say)"
    r" (?:if|whether|how|that|I|my|this)\b[^,;.!?\d]*(?=[,;.])",
    re.IGNORECASE,
)
"""A clause that asserts nothing."""
_MOST_OF: dict[MarkName, float] = {
    Habit.BLAME: 0.5,
    Habit.INSULT: 0.5,
    Habit.MIND_READING: 0.6,
    Habit.OVERSTATEMENT: 0.7,
}
"""The share of a sentence from which the rest of it only leads up to the mark."""
_COPULA = re.compile(r"(?:is|are|was|were) ")
_ENDS_SENTENCE = re.compile(r"""[.!?…]["')\]]*$""")


def suggest(
    section: Section, marks: Sequence[Detection], spare: Sequence[Range], strengths: Sequence[Range], kind: Kind | None
) -> list[tuple[Fix, ...]]:
    """Each mark's fixes, the best first. `spare` is what the model thinks can be cut."""
    doubts = {each: span for each in marks if kind is Kind.COVER_LETTER and (span := _doubt(section.prose, each))}
    noise = [mark for mark in marks if mark in doubts or _is_noise(mark, marks, spare, kind)]
    kept = [mark.range for mark in marks if mark not in noise and mark.name is not Tic.HEDGING]
    empty = [span for mark in marks if (span := _empty_words(section.prose, mark, kind))]
    stories = merged(mark.range for mark in marks if mark.name in (Tic.DIGRESSION, Habit.BLAME))
    cutter = Cutter(section.prose, merged([*spare, *empty, *doubts.values()]), merged([*strengths, *kept]), stories)
    fixes: dict[Detection, list[Fix | None]] = {mark: [] for mark in marks}
    for sentences in _paragraphs(section) if marks else ():
        faults = [[mark for mark in noise if sentence.overlaps(mark.range)] for sentence in sentences]
        gone = [bool(own) and cutter.is_spare(sentence) for sentence, own in zip(sentences, faults, strict=True)]
        for number, sentence in enumerate(sentences):
            cuts = [cutter.sentence(sentences, number, gone)] if gone[number] else []
            # A guess may go whole, but without its hedge the rest of it would be a claim.
            parts = (doubts.get(each) if each.name is Tic.HEDGING else each.range for each in faults[number])
            cuts += (fix for span in parts if span for fix in cutter.clauses(sentence, span))
            for mark in marks:
                if sentence.start <= mark.range.start < sentence.end and not mark.praise:
                    own = [fix for fix in cuts if fix and mark.range.overlaps(_range(fix))]
                    reworded = list(recasts(section.prose, sentence, mark, marks, kind))
                    # Under heat there is mostly a point, which a recast keeps.
                    fixes[mark] = [*reworded, *own] if mark.name in _HEAT else [*own, *reworded]
                    if not fixes[mark] and _fills(cutter, sentence, mark, kind):
                        fixes[mark] = [cutter.sentence(sentences, number, [*gone[:number], True, *gone[number + 1 :]])]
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


def _is_noise(mark: Detection, marks: Sequence[Detection], spare: Sequence[Range], kind: Kind | None) -> bool:
    """A reader is owed a bias, a source or a gap in memory, but not an applicant's low opinion of themself."""
    if mark.name is Tic.ADMISSION_OF_FAULT and kind is Kind.COVER_LETTER:
        low_opinions = [each.range for each in marks if each.name is Habit.SELF_DEPRECATION]
        return any(map(mark.range.overlaps, [*low_opinions, *spare]))
    return not (mark.praise or mark.name is Tic.HEDGING or mark.name in _DISCLOSURES)


def _doubt(prose: str, mark: Detection) -> Range | None:
    found = mark.name is Tic.HEDGING and _DOUBT.match(prose, mark.range.start)
    return Range(*found.span()) if found else None


def _fills(cutter: Cutter, sentence: Range, mark: Detection, kind: Kind | None) -> bool:
    """Whether the sentence is there for the mark alone."""
    words = sentence.of(cutter.prose)
    holds_fact = FIGURE.search(words) or _FACT.search(words) or first_overlap(cutter.needed, sentence)
    if holds_fact or (mark.name is Habit.BLAME and kind is not Kind.COVER_LETTER):
        return False
    return len(mark.range.of(cutter.prose)) > _MOST_OF.get(mark.name, 1) * len(words)


def _empty_words(prose: str, mark: Detection, kind: Kind | None) -> Range | None:
    """What says nothing but the mark. Words that may hold a fact are cut only where the model finds them spare."""
    start, end = mark.range
    match mark.name:
        case Tic.DEFENSIVE_TONE | Habit.MINIMISING | Tic.ADMISSION_OF_FAULT:
            return None
        case Habit.BLAME if kind is not Kind.COVER_LETTER or prose.endswith("but ", 0, start):
            return None  # Without its "but", a setback would read as a confession.
        case Habit.OVERSTATEMENT if _FACT.search(prose, start, end):
            return None
        case Habit.INSULT if called := _CALLED.search(prose, max(start - 60, 0), _past(_COPULA, prose, start)):
            return Range(called.start(), end)
    return mark.range


def _past(words: re.Pattern[str], prose: str, start: int) -> int:
    return found.end() if (found := words.match(prose, start)) else start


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
