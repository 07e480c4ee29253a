"""One answer on a draft: whether it is ready, why, and the three edits that would help most."""

from collections import Counter
from collections.abc import Sequence

from telltale.coach.vocabulary import words
from telltale.report import Finding, HabitMark, Mark, Quotation, Report, Summary
from telltale.taxonomy import Form, Habit, Kind, MarkName, Readiness, Tic
from telltale.wording import listed, quoted, say

_TOUCH_UP, _REVISE = 1.0, 4.5
_USUAL_CHARACTERS = 2000
_UNSTATED_CONFIDENCE = 0.7

# What a mark costs with a reader: in an application, and in other writing. One that costs 1 is worth an edit by itself.
_COSTS: dict[MarkName, tuple[float, float]] = {
    Tic.HEDGING: (1.1, 0.6),
    Tic.SELECTIVE_MEMORY: (1.6, 1.3),
    Tic.ADMISSION_OF_FAULT: (1.4, 0.8),
    Tic.DEFENSIVE_TONE: (1.7, 1.4),
    Tic.DIGRESSION: (1.6, 1.4),
    Tic.INCONSISTENCY: (3.0, 3.0),
    Tic.POTENTIAL_DISBELIEF: (1.6, 1.5),
    Habit.APOLOGY: (2.0, 1.4),
    Habit.MINIMISING: (1.5, 1.1),
    Habit.SELF_DEPRECATION: (2.3, 1.3),
    Habit.BLAME: (2.4, 1.2),
    Habit.INSULT: (2.5, 2.4),
    Habit.OVERSTATEMENT: (1.4, 1.5),
    Habit.MIND_READING: (1.8, 2.0),
}


def summarise(report: Report) -> Summary:
    """It follows from the report's marks alone, so it moves as they are mended or kept."""
    if report.kind in (Kind.FICTION, Kind.TRANSCRIPT):
        return Summary(None, say("summary.not_for_kind"))
    marks = sorted(_counted(report.marks), key=lambda mark: -_cost(mark, report.kind))
    costs = [_cost(mark, report.kind) for mark in marks]
    total = sum(costs) / max(len(report.text) / _USUAL_CHARACTERS, 1)
    priorities = tuple(Quotation(mark.start, mark.end, mark.quote) for mark in marks[:3])
    if max([total, *costs]) >= _TOUCH_UP:
        readiness = Readiness.REVISE if total >= _REVISE else Readiness.TOUCH_UP
        return Summary(readiness, f"{_faults(marks, report.kind)} {_strengths(report)}".strip(), priorities)
    if limit := _not_judged(report):
        return Summary(None, limit)
    lead = "summary.light" if marks else "summary.clean"
    answer = say(lead, reader=say("reader", report.kind), quote=quoted(marks[0].quote) if marks else "")
    return Summary(Readiness.READY, f"{answer} {_strengths(report)}".strip(), priorities)


def _not_judged(report: Report) -> str | None:
    """Why a text without marks still cannot be called ready. Many a good review has no "I"."""
    if report.verdicts[Form.INTER_TEXTUAL].label is not None:
        return None
    limits = {"too_short", "not_english", "rules_only", *["not_first_person"] * (report.kind is not Kind.REVIEW)}
    return next((notice.message for notice in report.notices if notice.code in limits), None)


def _counted(marks: Sequence[Mark]) -> list[Mark]:
    """Without praise, and with a contradiction once."""

    def counts(mark: Mark) -> bool:
        if isinstance(mark, HabitMark):
            return not mark.praise
        return not any(other.start < mark.start and other.start in paired for other in mark.related)

    paired = {mark.start for mark in marks if isinstance(mark, Finding) and mark.related}
    return list(filter(counts, marks))


def _cost(mark: Mark, kind: Kind | None) -> float:
    return _COSTS[mark.name][kind is not Kind.COVER_LETTER] * (mark.confidence or _UNSTATED_CONFIDENCE)


def _faults(marks: Sequence[Mark], kind: Kind | None) -> str:
    """As in "You apologise twice and sell yourself short"."""
    counts = Counter(mark.name for mark in marks)
    worst = sorted(counts, key=lambda name: -sum(_cost(mark, kind) for mark in marks if mark.name is name))[:2]
    deeds = [
        say(f"marks.{name}.deed") + say(f"summary.times.{min(counts[name], 3)}", count=counts[name]) for name in worst
    ]
    return say("summary.faults", deeds=listed(deeds))


def _strengths(report: Report) -> str:
    if not report.strengths:
        return "" if words("figure").search(report.text) else say("summary.no_strength", report.kind)
    return say("summary.strength", quote=quoted(report.strengths[0].quote))
