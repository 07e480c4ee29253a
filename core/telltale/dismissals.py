"""What the writer has chosen not to see. Dismissals are a view: the Report under them never changes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from telltale.coach.summary import summarise
from telltale.engines.verdicts import overall, withheld, wording_verdict
from telltale.report import Mark, Report, Verdict, narrowed
from telltale.taxonomy import Form, Habit, Kind, Label, Tic, wording_label
from telltale.text.prose import as_prose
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
        """Whether this hides the finding that `found` describes. One side of it may have been rewritten since."""
        if self.scope is Scope.VERDICT or self.subject != found.subject:
            return False
        if self.scope is not Scope.FINDING:
            return self.scope is Scope.TIC or self.phrase == found.phrase
        kept = [own for own, now in ((self.before, found.before), (self.after, found.after)) if own == now]
        return self.phrase == found.phrase and (len(kept) == 2 or any(len(side.split()) > 1 for side in kept))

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
    """How many were hidden."""
    verdicts: frozenset[Form]
    """Which were hidden."""


def view(report: Report, dismissals: Sequence[Dismissal], kind: Kind | None) -> View:
    subjects = {each.subject for each in dismissals}

    def hidden(finding: Mark) -> bool:
        found = Dismissal.of(Scope.FINDING, finding, report.text) if finding.name in subjects else None
        return found is not None and any(each.hides(found) for each in dismissals)

    def rejudged(whole: Report, rest: Report) -> dict[Form, Verdict]:
        verdicts = dict(whole.verdicts)
        wording = verdicts[Form.INTRA_NARRATIONAL]
        if len(rest.findings) < len(whole.findings) and wording.label is not None:
            verdicts[Form.INTRA_NARRATIONAL] = _wording(wording, rest, kind)
        return verdicts

    rest = replace(report, findings=tuple(each for each in report.findings if not hidden(each)))
    rest = replace(rest, habits=tuple(each for each in report.habits if not hidden(each)))
    count = len(report.findings) + len(report.habits) - len(rest.findings) - len(rest.habits)
    if count:
        parts = [replace(p, verdicts=rejudged(narrowed(report, p), narrowed(rest, p))) for p in report.parts]
        rest = replace(rest, parts=tuple(parts))
        rest = replace(rest, verdicts=rejudged(report, rest), summary=summarise(rest))
    forms = frozenset(form for form, verdict in rest.verdicts.items() if verdict.label in subjects)
    verdicts = {**rest.verdicts, **dict.fromkeys(forms, withheld(say("dismissals.hidden")))}
    return View(replace(rest, verdicts=verdicts), count, forms)


def _wording(original: Verdict, rest: Report, kind: Kind | None) -> Verdict:
    """The wording verdict on the findings that are left, so that cards and highlights still agree."""
    if len(rest.parts) > 1:
        return overall(Form.INTRA_NARRATIONAL, rest.parts, kind)
    same = wording_label(each.tic for each in rest.findings) is original.label
    chance = original.probabilities[Label.VERBAL_TICS] if same and original.probabilities else None
    return wording_verdict(rest.findings, chance, kind)


def _words(text: str) -> list[str]:
    return [word for word in spellings(as_prose(text)) if word.isalnum()]
