"""What an engine is asked about a section, and what it answers. All offsets here are the section's own."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from telltale.coach.advice import advised
from telltale.coach.detection import Detection
from telltale.engines.verdicts import withheld, wording_verdict
from telltale.report import Finding, Mark, Notice, Quotation, Verdict
from telltale.taxonomy import MODELLED_FORMS, Form, Kind, Label, Tic
from telltale.text.parsed import FEWEST_WORDS, NOT_ENGLISH, Section
from telltale.text.ranges import Range, first_overlap, merged
from telltale.wording import say

_QUOTABLE = range(40, 200)  # Characters.


@dataclass(frozen=True)
class Options:
    kind: Kind | None = None
    explain: bool = True
    own_phrases: tuple[tuple[str, Tic], ...] = ()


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
    strengths: Sequence[Range] = ()
    spare: Sequence[Range] = ()
    """The words around marks that could be cut without loss."""

    @cached_property
    def marks(self) -> list[Mark]:
        """In fiction no habit is a fault."""
        if NOT_ENGLISH in self.section.limits:
            return []
        found = [each for each in self.detections if self.kind is not Kind.FICTION or isinstance(each.name, Tic)]
        return list(advised(self.section, found, self.spare, self.strengths, self.kind))

    @property
    def findings(self) -> list[Finding]:
        return [each for each in self.marks if isinstance(each, Finding)]

    @cached_property
    def verdicts(self) -> dict[Form, Verdict]:
        """Without the claims that the section's limits rule out."""
        verdicts = {Form.INTRA_NARRATIONAL: wording_verdict(self.findings, self.chance_of_tics, self.kind)}
        verdicts |= self.opinions
        for code in self.section.limits[:1]:
            verdicts |= dict.fromkeys(Form if code == NOT_ENGLISH else MODELLED_FORMS, withheld(notice(code).message))
        return verdicts

    @cached_property
    def words(self) -> int:
        return max(len(self.section.text.split()), 1)

    @cached_property
    def plainest(self) -> Range | None:
        """The unmarked sentence of narration that ranks lowest as evidence, if it can be, of a length to quote."""
        section = self.section
        taken = merged([*section.others, *section.spoken, *(Range(each.start, each.end) for each in self.marks)])
        ranks: Counter[Range] = Counter()
        for ranked in self.evidence.values():
            ranks.update({span: rank for rank, span in enumerate(ranked)})
        free = (each.range for each in section.sentences if not first_overlap(taken, each.range))
        return max(free, key=lambda span: (span.end - span.start in _QUOTABLE, ranks[span]), default=None)

    def with_opinion(self, form: Form, verdict: Verdict) -> "SectionResult":
        return replace(self, opinions={**self.opinions, form: verdict})


def quotation(section: Section, span: Range) -> Quotation:
    return Quotation(*span, span.of(section.text))


def notice(code: str, **values: object) -> Notice:
    return Notice(code, say(f"notices.{code}", words=FEWEST_WORDS, **values))
