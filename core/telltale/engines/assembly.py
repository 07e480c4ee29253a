"""A Report from the results on each section of a text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from telltale.engines.notices import NOT_ENGLISH, notice, notices
from telltale.engines.verdicts import summary, withheld, wording_verdict
from telltale.report import Backend, Finding, Notice, Part, Report, Verdict
from telltale.taxonomy import MODELLED_FORMS, Form, Kind
from telltale.text.outline import Section


@dataclass(frozen=True)
class SectionResult:
    section: Section
    findings: Sequence[Finding]
    verdicts: Mapping[Form, Verdict]
    notices: Sequence[Notice]

    def limited(self) -> "SectionResult":
        """The result without the claims that its notices rule out."""
        if not self.notices:
            return self
        unjudged = withheld(self.notices[0].message)
        if self.notices[0].code == NOT_ENGLISH:
            return replace(self, findings=(), verdicts=dict.fromkeys(Form, unjudged))
        return replace(self, verdicts={**self.verdicts, **dict.fromkeys(MODELLED_FORMS, unjudged)})

    def as_part(self) -> Part:
        return Part("section", self.section.name, tuple((*turn,) for turn in self.section.turns), self.verdicts)


def assemble(text: str, backend: Backend, results: Sequence[SectionResult], kind: Kind | None) -> Report:
    if not results:  # All of the text was code or links.
        limits = notices("")
        verdicts = dict.fromkeys(Form, withheld(limits[0].message))
        verdicts[Form.INTRA_NARRATIONAL] = wording_verdict((), None, kind)
        return Report(text, backend, (), verdicts, notices=limits)
    results = [result.limited() for result in results]
    findings = sorted((each for result in results for each in result.findings), key=lambda f: (f.start, f.end, f.tic))
    if results[0].section.speaker is not None:
        parts = [_speaker(list(own), kind) for _, own in groupby(results, key=lambda result: result.section.speaker)]
    else:
        parts = [result.as_part() for result in results] if len(results) > 1 else []
    verdicts = _overall(parts or [results[0].as_part()], kind)
    return Report(text, backend, tuple(findings), verdicts, tuple(parts), _overall_notices(results))


def _speaker(results: Sequence[SectionResult], kind: Kind | None) -> Part:
    sections = [result.as_part() for result in results]
    turns = tuple(turn for section in sections for turn in section.ranges)
    return Part("speaker", results[0].section.speaker or "", turns, _overall(sections, kind))


def _overall(parts: Sequence[Part], kind: Kind | None) -> dict[Form, Verdict]:
    return {form: summary(form, parts, kind) for form in Form} if len(parts) > 1 else dict(parts[0].verdicts)


def _overall_notices(results: Sequence[SectionResult]) -> tuple[Notice, ...]:
    shared = tuple(each for each in results[0].notices if all(each in result.notices for result in results))
    limited = sum(bool(result.notices) for result in results)
    return shared or ((notice("partial", count=limited, total=len(results)),) if limited else ())
