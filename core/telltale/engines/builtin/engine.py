"""Scores become findings, evidence and verdicts."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

import telltale_resources
from telltale.engines.assembly import SectionResult, assemble
from telltale.engines.builtin.calibration import Calibration
from telltale.engines.builtin.candidates import Candidate
from telltale.engines.builtin.layout import TRAITS
from telltale.engines.builtin.model import Model
from telltale.engines.builtin.scorer import ScoredSection, Scorer
from telltale.engines.engine import Engine, OnProgress, Progress
from telltale.engines.notices import notices
from telltale.engines.verdicts import MOST_QUOTATIONS, modelled_verdict, wording_verdict
from telltale.limits import check_text
from telltale.report import Backend, Finding, Quotation, Report
from telltale.taxonomy import MODELLED_FORMS, Form, Kind, Label, Tic
from telltale.text.outline import Section, outline
from telltale.text.prose import as_prose
from telltale.text.ranges import Range, first_overlap
from telltale.text.speech import muted_speech
from telltale.tics.fixes import suggest
from telltale.wording import quoted, say

SHIPPED_MODEL = Path(telltale_resources.__file__).parent / "model"

_SHARE_OF_BEST_EVIDENCE = 0.5


class BuiltinEngine(Engine):
    def __init__(self, scorer: Scorer, calibration: Calibration) -> None:
        self.scorer = scorer
        self._calibration = calibration

    @classmethod
    def load(cls, folder: Path = SHIPPED_MODEL) -> Self:
        return cls(Scorer(Model(folder)), Calibration.read(folder))

    def analyze(
        self, text: str, *, kind: Kind | None = None, explain: bool = True, on_progress: OnProgress | None = None
    ) -> Report:
        check_text(text)
        sections = outline(as_prose(text), kind)
        results: list[SectionResult] = []
        report = partial(assemble, text, Backend("builtin", self._calibration.model), results, kind)
        for result in self.judge(text, sections, kind):
            results.append(result)
            if on_progress and len(results) < len(sections):
                on_progress(Progress(len(results) / len(sections), report))
        return report()

    def judge(self, text: str, sections: Sequence[Section], kind: Kind | None) -> Iterator[SectionResult]:
        """The result on each section in turn."""
        prose = as_prose(text)
        muted = muted_speech(prose, kind)
        for section in sections:
            scored = self.scorer.score(prose, section, muted)
            flagged = self._calibration.flagged(scored.candidates)
            findings = [_finding(each, _other_half(each, flagged), text, prose, kind) for each in flagged]
            confidence = self._calibration.wording_confidence(scored.candidates)
            verdicts = {Form.INTRA_NARRATIONAL: wording_verdict(findings, confidence, kind)}
            for form in MODELLED_FORMS:
                probabilities = self._calibration.probabilities(form, scored.judgement)
                evidence = _evidence(max(probabilities, key=probabilities.__getitem__), scored, muted)
                verdicts[form] = modelled_verdict(form, probabilities, [_quotation(e, text) for e in evidence], kind)
            yield SectionResult(section, findings, verdicts, notices(section.prose(prose)))


def _evidence(label: Label, section: ScoredSection, muted: Sequence[Range]) -> list[Range]:
    if label is Label.NONE:
        return []
    chances = section.judgement.evidence[:, TRAITS.index(label)].copy()
    if label is not Label.OTHER_CHARACTER_CONTRADICTION:  # Other people's words do not show what the narrator is like.
        for number, sentence in enumerate(section.sentences):
            speech = first_overlap(muted, sentence)
            if speech and speech.start <= sentence.start and sentence.end <= speech.end:
                chances[number] /= 10
    best = np.argsort(-chances, kind="stable")[:MOST_QUOTATIONS]
    return [section.sentences[number] for number in best if chances[number] >= _SHARE_OF_BEST_EVIDENCE * chances.max()]


def _other_half(candidate: Candidate, flagged: Sequence[Candidate]) -> Candidate | None:
    """The nearest other statement that the model found inconsistent. A rule's self-correction is whole by itself."""
    halves = [each for each in flagged if each.tic is Tic.INCONSISTENCY and not each.rule]
    others = [each for each in halves if each != candidate] if candidate in halves else []
    return min(others, key=lambda each: abs(each.range.start - candidate.range.start), default=None)


def _finding(candidate: Candidate, other: Candidate | None, text: str, prose: str, kind: Kind | None) -> Finding:
    tic, rule, quote = candidate.tic, candidate.rule, candidate.range.of(text)
    related = (_quotation(other.range, text),) if other else ()
    reason = rule.reason if rule else say(f"tics.{tic}.why")
    if related:
        reason = say("tics.inconsistency.pair", quote=quoted(related[0].quote))
    explanation = f"{reason} {say(f'tics.{tic}.step', kind, quote=quoted(quote))}"
    fixes = suggest(rule, candidate.range, prose) if rule else ()
    safe = tuple(fix for fix in fixes if _all_prose(Range(fix.start, fix.end), text, prose))
    return Finding(tic, *candidate.range, quote, explanation, related, safe)


def _all_prose(span: Range, text: str, prose: str) -> bool:
    """Code and markup look like spaces in the prose, and a fix must not take them for spaces."""
    return span.of(prose).count(" ") == sum(each.isspace() and each != "\n" for each in span.of(text))


def _quotation(span: Range, text: str) -> Quotation:
    return Quotation(*span, span.of(text))
