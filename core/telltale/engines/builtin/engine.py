"""The section stage of the built-in engine: rules and a small model, remembered by section and by window."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np

import telltale_resources
from telltale.coach.detection import Detection
from telltale.engines.builtin.calibration import Calibration
from telltale.engines.builtin.candidates import Candidate, find_candidates
from telltale.engines.builtin.layout import TRAITS
from telltale.engines.builtin.model import Model, Scores
from telltale.engines.engine import Engine
from telltale.engines.rules import RulesEngine, detection
from telltale.engines.section import Options, SectionResult, quotation
from telltale.engines.verdicts import MOST_QUOTATIONS, modelled_verdict
from telltale.report import Backend
from telltale.rules import Cue, matcher
from telltale.taxonomy import MODELLED_FORMS, Habit, Kind, Label, Tic
from telltale.text.parsed import Section
from telltale.text.ranges import Range

SHIPPED_MODEL = Path(telltale_resources.__file__).parent / "model"

_REMEMBERED_SECTIONS = 1024  # About 700,000 words.
_SHARE_OF_BEST_EVIDENCE = 0.5


class BuiltinEngine(Engine):
    def __init__(self, model: Model, calibration: Calibration) -> None:
        self._model = model
        self._calibration = calibration
        self.result = lru_cache(_REMEMBERED_SECTIONS)(self._result)

    @classmethod
    def load(cls, folder: Path = SHIPPED_MODEL) -> Self:
        return cls(Model(folder), Calibration.read(folder))

    @property
    def backend(self) -> Backend:
        return Backend("builtin", self._calibration.model)

    def read(self, sections: Sequence[Section], options: Options) -> Iterator[tuple[float, Sequence[SectionResult]]]:
        results = []
        for section in sections:
            results.append(self.result(section, options))
            yield len(results) / len(sections), results

    def _result(self, section: Section, options: Options) -> SectionResult:
        scores = self._model.score(section)
        cues = [cue for cue in matcher(options.own_phrases).cues(section.prose) if isinstance(cue.rule.mark, Tic)]
        ((_, (ruled,)),) = RulesEngine().read([section], options)
        habits = [each for each in ruled.detections if isinstance(each.name, Habit)]
        candidates = find_candidates(section, cues, section.muted(options.kind), scores)
        flagged = self._calibration.flagged(candidates)
        evidence, opinions = _evidence(section, scores), {}
        for form in MODELLED_FORMS:
            probabilities = self._calibration.probabilities(form, scores.judgement)
            best = evidence.get(max(probabilities, key=probabilities.__getitem__), [])[:MOST_QUOTATIONS]
            strong = [span for span, chance in best if chance >= _SHARE_OF_BEST_EVIDENCE * best[0][1]]
            opinions[form] = modelled_verdict(
                form, probabilities, [quotation(section, s) for s in strong], options.kind
            )
        return SectionResult(
            section,
            options.kind,
            [*(self._detection(section, each, options.kind) for each in flagged), *habits],
            self._calibration.chance_of_tics(candidates, flagged),
            opinions,
            {label: [span for span, _ in ranked] for label, ranked in evidence.items()},
        )

    def _detection(self, section: Section, found: Candidate, kind: Kind | None) -> Detection:
        chance = round(self._calibration.chance(found), 4)
        if found.rule:
            return detection(section, Cue(found.rule, found.range, True), chance, kind)
        return Detection(found.tic, found.range, chance, "model")


def _evidence(section: Section, scores: Scores) -> dict[Label, list[tuple[Range, float]]]:
    """For each label, the sentences with their chances of showing it, the best first."""
    spans = [each.range for each in section.sentences]
    # Other people's words can show a dispute, but not what the narrator is like.
    of_narrator = [label is not Label.OTHER_CHARACTER_CONTRADICTION for label in TRAITS]
    chances = scores.judgement.evidence * (1 - 0.9 * np.outer(list(map(section.is_others, spans)), of_narrator))
    return {
        label: sorted(zip(spans, column, strict=True), key=lambda pair: -pair[1])
        for label, column in zip(TRAITS, chances.T.tolist(), strict=True)
    }
