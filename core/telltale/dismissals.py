"""What the writer has chosen not to see. Dismissals are a view: the Report under them never changes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from typing import Self

from telltale.coach.summary import summarise
from telltale.engines.profile import profiled
from telltale.engines.verdicts import overall, withheld, wording_verdict
from telltale.report import Finding, Mark, Quotation, Report, Verdict, narrowed
from telltale.taxonomy import Form, Habit, Kind, Label, Tic, wording_label
from telltale.text.prose import as_prose
from telltale.text.ranges import Range, first_overlap, merged
from telltale.text.words import spellings
from telltale.wording import quoted, say

_NEARBY_WORDS = 3
_NEARBY_CHARACTERS = 80


class Scope(StrEnum):
    FINDING = "finding"
    PHRASE = "phrase"
    TIC = "tic"
    VERDICT = "verdict"


@dataclass(frozen=True)
class Dismissal:
    """Keyed on words and not on position, so that it outlasts edits and restarts."""

    scope: Scope
    subject: Tic | Habit | Label
    phrase: str = ""
    before: str = ""
    after: str = ""

    @classmethod
    def of(cls, scope: Scope, finding: Mark, text: str) -> Self:
        if scope is Scope.TIC:
            return cls(scope, finding.name)
        phrase = " ".join(_words(finding.quote))
        if scope is Scope.PHRASE:
            return cls(scope, finding.name, phrase)
        before = _words(text[max(finding.start - _NEARBY_CHARACTERS, 0) : finding.start])[-_NEARBY_WORDS:]
        after = _words(text[finding.end : finding.end + _NEARBY_CHARACTERS])[:_NEARBY_WORDS]
        return cls(scope, finding.name, phrase, " ".join(before), " ".join(after))

    def hides(self, found: "Dismissal") -> bool:
        """Whether this hides the finding that `found` describes.

        One side of it may have been rewritten since, and the mark may have grown from a phrase to its clause.
        """
        if self.scope is Scope.VERDICT or self.subject != found.subject:
            return False
        head, phrase, tail = f" {found.phrase} ".partition(f" {self.phrase} ")
        if self.scope is not Scope.FINDING:
            return self.scope is Scope.TIC or bool(phrase)
        sides = f"{found.before} {head}".split()[-_NEARBY_WORDS:], f"{tail} {found.after}".split()[:_NEARBY_WORDS]
        kept = [now for own, now in zip((self.before, self.after), sides, strict=True) if own.split() == now]
        return bool(phrase) and (len(kept) == 2 or any(len(side) > 1 for side in kept))

    def describe(self) -> str:
        if isinstance(self.subject, Label):
            return say("dismissals.verdict", name=say(f"labels.{self.subject}.clear"))
        name, nearby = say(f"marks.{self.subject}.name"), quoted(self.after or self.before)
        return say(f"dismissals.{self.scope}", name=name, quote=quoted(self.phrase), nearby=nearby)


@dataclass(frozen=True)
class View:
    """A report without what was dismissed."""

    report: Report
    findings: int
    """How many marks were hidden."""
    verdicts: frozenset[Form]
    """Which were hidden."""
    kept: int
    """How many of those marks the writer kept in this text, with a contradiction as one."""
    ignored: int


def view(report: Report, dismissals: Sequence[Dismissal], kind: Kind | None, kept: Sequence[Dismissal] = ()) -> View:
    found: list[Mark] = [*report.findings, *report.habits]
    by_keeping = _hidden(found, kept, report.text)
    gone = _hidden(found, dismissals, report.text) | by_keeping
    rest = _rejudged(report, gone, kind) if gone else report
    subjects = {each.subject for each in dismissals}
    if gone or subjects.intersection(Label):
        rest = profiled(rest, subjects)
    forms = frozenset(form for form, verdict in rest.verdicts.items() if verdict.label in subjects)
    rest = replace(rest, verdicts={**rest.verdicts, **dict.fromkeys(forms, withheld(say("dismissals.hidden")))})

    seen = gone.intersection(report.marks) if gone else gone
    starts = {mark.start for mark in by_keeping}
    second_halves = {m for m in by_keeping for half in _related(m) if half.start < m.start and half.start in starts}
    return View(rest, len(seen), forms, len((seen & by_keeping) - second_halves), len(seen - by_keeping))


def _rejudged(report: Report, gone: set[Mark], kind: Kind | None) -> Report:
    def verdicts(whole: Report, rest: Report) -> dict[Form, Verdict]:
        wording = whole.verdicts[Form.INTRA_NARRATIONAL]
        if len(rest.findings) < len(whole.findings) and wording.label is not None:
            wording = _wording(wording, rest, kind)
        return {**whole.verdicts, Form.INTRA_NARRATIONAL: wording}

    rest, places = _without(report, gone), merged(Range(mark.start, mark.end) for mark in gone)
    parts = [
        replace(part, verdicts=verdicts(narrowed(report, part), narrowed(rest, part)))
        if any(first_overlap(places, Range(*each)) for each in part.ranges)
        else part
        for part in report.parts
    ]
    rest = replace(rest, parts=tuple(parts))
    return replace(rest, verdicts=verdicts(report, rest), summary=summarise(rest))


def _hidden(marks: Sequence[Mark], dismissals: Sequence[Dismissal], text: str) -> set[Mark]:
    """A contradiction goes as a whole."""
    subjects = {each.subject for each in dismissals}
    described = ((mark, Dismissal.of(Scope.FINDING, mark, text)) for mark in marks if mark.name in subjects)
    named = {mark for mark, found in described if any(each.hides(found) for each in dismissals)}
    halves = {(half.start, half.end) for mark in named for half in _related(mark)}
    return named | {mark for mark in marks if mark.name is Tic.INCONSISTENCY and (mark.start, mark.end) in halves}


def _without(report: Report, gone: set[Mark]) -> Report:
    """A tic that the writer saw only as a habit goes with that habit."""
    left = set(report.marks) - gone
    habits = tuple(each for each in report.habits if each in left)
    covered = merged(Range(each.start, each.end) for each in habits)
    findings = (
        f for f in report.findings if f in left or (f not in gone and first_overlap(covered, Range(f.start, f.end)))
    )
    return replace(report, findings=tuple(findings), habits=habits)


def _related(mark: Mark) -> Sequence[Quotation]:
    return mark.related if isinstance(mark, Finding) else ()


def _wording(original: Verdict, rest: Report, kind: Kind | None) -> Verdict:
    """The wording verdict on the findings that are left, so that cards and highlights still agree."""
    if len(rest.parts) > 1:
        return overall(Form.INTRA_NARRATIONAL, rest.parts, kind)
    same = wording_label(each.tic for each in rest.findings) is original.label
    chance = original.probabilities[Label.VERBAL_TICS] if same and original.probabilities else None
    return wording_verdict(rest.findings, chance, kind)


@lru_cache(16_384)  # The view is made again at each pause in typing, on nearly the same marks.
def _words(text: str) -> tuple[str, ...]:
    return tuple(word for word in spellings(as_prose(text)) if word.isalnum())
