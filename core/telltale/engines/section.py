"""What an engine is asked about a section, and what it answers. All offsets here are the section's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from telltale.engines.verdicts import withheld, wording_verdict
from telltale.report import Finding, Notice, Quotation, Verdict
from telltale.taxonomy import MODELLED_FORMS, Form, Kind, Label, Tic
from telltale.text.parsed import FEWEST_WORDS, NOT_ENGLISH, Section
from telltale.text.ranges import Range
from telltale.tics.fixes import suggest
from telltale.tics.rules import Rule
from telltale.wording import quoted, say


@dataclass(frozen=True)
class Options:
    kind: Kind | None = None
    explain: bool = True
    own_phrases: tuple[tuple[str, Tic], ...] = ()


@dataclass(frozen=True)
class Detection:
    """A tic as an engine found it, before any advice."""

    tic: Tic
    range: Range
    confidence: float | None
    source: str
    reason: str = ""
    rule: Rule | None = None
    other_half: Range | None = None


@dataclass(frozen=True)
class SectionResult:
    """An engine's answer. What follows from it is the same on every engine, and is worked out once."""

    section: Section
    kind: Kind | None
    detections: Sequence[Detection]
    """The surest first."""
    chance_of_tics: float | None
    """That the section has enough of them to sound unreliable."""
    opinions: Mapping[Form, Verdict]
    """On the forms that a model judges."""
    evidence: Mapping[Label, Sequence[Range]]
    """All the sentences, starting with the one that best shows each label."""
    caveats: frozenset[str] = frozenset()
    """The codes of the notices that the engine needs."""

    @cached_property
    def findings(self) -> list[Finding]:
        return [] if NOT_ENGLISH in self.section.limits else list(map(self._finding, self.detections))

    @cached_property
    def verdicts(self) -> dict[Form, Verdict]:
        """Without the claims that the section's limits rule out."""
        verdicts = {Form.INTRA_NARRATIONAL: wording_verdict(self.findings, self.chance_of_tics, self.kind)}
        verdicts |= self.opinions
        for code in self.section.limits[:1]:
            verdicts |= dict.fromkeys(Form if code == NOT_ENGLISH else MODELLED_FORMS, withheld(notice(code).message))
        return verdicts

    def with_opinion(self, form: Form, verdict: Verdict) -> "SectionResult":
        return replace(self, opinions={**self.opinions, form: verdict})

    def _finding(self, found: Detection) -> Finding:
        tic, quote = found.tic, found.range.of(self.section.text)
        related = (quotation(self.section, found.other_half),) if found.other_half else ()
        stock = say("tics.inconsistency.pair", quote=quoted(related[0].quote)) if related else say(f"tics.{tic}.why")
        explanation = f"{found.reason or stock} {say(f'tics.{tic}.step', self.kind, quote=quoted(quote))}"
        fixes = suggest(found.rule, found.range, self.section.prose) if found.rule else ()
        safe = tuple(fix for fix in fixes if self.section.is_plain(Range(fix.start, fix.end)))
        return Finding(tic, *found.range, quote, explanation, related, safe, found.confidence, found.source)


def quotation(section: Section, span: Range) -> Quotation:
    return Quotation(*span, span.of(section.text))


def notice(code: str, **values: object) -> Notice:
    return Notice(code, say(f"notices.{code}", words=FEWEST_WORDS, **values))
