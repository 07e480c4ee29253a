"""The section stage of the built-in engine: rules and a small model, remembered by section and by window."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from telltale.coach.detection import Detection
from telltale.engines.builtin.calibration import Calibration
from telltale.engines.builtin.candidates import Candidate, find_candidates, praise, spare_words
from telltale.engines.builtin.model import KINDS, STRENGTH, TRAITS, Model, Scores, sigmoid
from telltale.engines.engine import Engine
from telltale.engines.rules import detection
from telltale.engines.section import Options, SectionResult, quotation
from telltale.engines.verdicts import MOST_QUOTATIONS, modelled_verdict
from telltale.report import Backend, Verdict
from telltale.rules import matcher
from telltale.taxonomy import MODELLED_FORMS, Form, Habit, Kind, Label, Tic
from telltale.text.parsed import NOT_ENGLISH, Section
from telltale.text.ranges import Range
from telltale_resources import FOLDER

SHIPPED_MODEL = FOLDER / "model"

_REMEMBERED_SECTIONS = 1024  # About 700,000 words.
_SHARE_OF_BEST_EVIDENCE = 0.5
PERSONA_FROM = 0.5  # A persona is named only if it is likelier than not.
_TELLING_SECTIONS = 3
_UNTELLING = {"too_short", NOT_ENGLISH}
_FICTION_FROM = 0.75

Ranking = dict[Label, list[tuple[Range, float]]]


class BuiltinEngine(Engine):
    def __init__(self, model: Model, calibration: Calibration) -> None:
        self._model = model
        self._calibration = calibration
        self.result = lru_cache(_REMEMBERED_SECTIONS)(self._result)
        self._kinds = lru_cache(_TELLING_SECTIONS)(lambda section: model.score(section).kinds)

    @classmethod
    def load(cls, folder: Path = SHIPPED_MODEL) -> Self:
        return cls(Model(folder), Calibration.read(folder))

    @property
    def backend(self) -> Backend:
        return Backend("builtin", self._calibration.model)

    def detect_kind(self, sections: Sequence[Section]) -> Kind | None:
        if not (telling := [each for each in sections[:_TELLING_SECTIONS] if not _UNTELLING & {*each.limits}]):
            return None
        odds = np.exp(np.mean(list(map(self._kinds, telling)), axis=0))
        chances = dict(zip(KINDS, odds / odds.sum(), strict=True))
        # Fiction gets no coaching, so to take a true story for it costs more than the other way round.
        return Kind.FICTION if chances.pop(Kind.FICTION) >= _FICTION_FROM else max(chances, key=chances.__getitem__)

    def read(self, sections: Sequence[Section], options: Options) -> Iterator[tuple[float, Sequence[SectionResult]]]:
        results = []
        for section in sections:
            results.append(self.result(section, options))
            yield len(results) / len(sections), results

    def _result(self, section: Section, options: Options) -> SectionResult:
        scores, kind = self._model.score(section), options.kind
        cues = matcher(options.own_phrases).cues(section.prose)
        rated = self._calibration.rate(find_candidates(self._model, section, cues, section.muted(kind), scores))
        shown, evidence = self._calibration.shown(rated), _evidence(section, scores)
        chances = {form: self._calibration.probabilities(form, scores) for form in MODELLED_FORMS}
        marks = [(each, chance) for each, chance in shown if each.tag is not STRENGTH]
        kindly = praise([each for each, _ in marks], section.prose, scores)
        return SectionResult(
            section,
            kind,
            [_detection(section, each, chance, each in kindly, kind) for each, chance in marks],
            self._calibration.chance_of_tics(rated, shown),
            {form: _opinion(section, form, own, evidence, kind) for form, own in chances.items()},
            {label: [span for span, _ in ranked] for label, ranked in evidence.items()},
            strengths=[each.range for each, _ in shown if each.tag is STRENGTH and kind is not Kind.FICTION],
            spare=spare_words([each for each, _ in shown], scores),
        )


def _detection(section: Section, found: Candidate, chance: float, is_praise: bool, kind: Kind | None) -> Detection:
    assert isinstance(found.tag, Tic | Habit)
    if found.cue and found.cue.flagged:
        mark = detection(section, replace(found.cue, range=found.range), round(chance, 4), kind)
    else:
        mark = Detection(found.tag, found.range, round(chance, 4), "model")
    return replace(mark, praise=True, reason="") if is_praise else mark


def _opinion(
    section: Section, form: Form, chances: dict[Label, float], evidence: Ranking, kind: Kind | None
) -> Verdict:
    label = max(chances, key=chances.__getitem__)
    if form is Form.INTER_TEXTUAL and chances[label] < PERSONA_FROM:
        label = Label.NONE
    best = evidence.get(label, [])[:MOST_QUOTATIONS]
    strong = [quotation(section, span) for span, chance in best if chance >= _SHARE_OF_BEST_EVIDENCE * best[0][1]]
    return modelled_verdict(form, chances, strong, kind, label)


def _evidence(section: Section, scores: Scores) -> Ranking:
    """For each label, the sentences with their chances of showing it, the best first."""
    spans = [each.range for each in section.sentences]
    # Other people's words can show a dispute, but not what the narrator is like.
    of_narrator = [label is not Label.OTHER_CHARACTER_CONTRADICTION for label in TRAITS]
    chances = sigmoid(scores.evidence) * (1 - 0.9 * np.outer(list(map(section.is_others, spans)), of_narrator))
    return {
        label: sorted(zip(spans, column, strict=True), key=lambda pair: -pair[1])
        for label, column in zip(TRAITS, chances.T.tolist(), strict=True)
    }
