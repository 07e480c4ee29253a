"""Turns the model's raw scores into chances that mean what they say. Training fits the numbers."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel

from telltale.engines.builtin.candidates import Candidate
from telltale.engines.builtin.model import STRENGTH, TRAITS, Scores
from telltale.taxonomy import Form, Habit, Label, Tic, decisive_tics

MANIFEST = "manifest.json"

Rated = Sequence[tuple[Candidate, float]]
"""Candidates, each with the chance that it is right."""


class Calibration(BaseModel, frozen=True):
    format: Literal[2] = 2
    model: str
    span_weights: Mapping[str, float]
    thresholds: Mapping[str, float]
    wording_weights: Mapping[str, float] = {}
    trait_scales: Mapping[Form, float] = {}
    trait_biases: Mapping[Label, float] = {}

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / MANIFEST).read_bytes())

    def rate(self, candidates: Sequence[Candidate]) -> Rated:
        """The surest first."""
        rated = ((each, _logistic(self.span_weights, span_features(each))) for each in candidates)
        return sorted(rated, key=lambda pair: -pair[1])

    def shown(self, rated: Rated) -> Rated:
        """Those that are likely enough. Of two habits on much the same words, the surer."""
        likely = [(each, chance) for each, chance in rated if each.sure or chance >= self.thresholds[each.tag]]
        return [pair for n, pair in enumerate(likely) if not any(pair[0].repeats(surer) for surer, _ in likely[:n])]

    def chance_of_tics(self, rated: Rated, shown: Rated) -> float:
        """That the section has enough tics to sound unreliable. It may be at odds with those that are shown."""
        return _logistic(self.wording_weights, wording_features(rated, shown))

    def probabilities(self, form: Form, scores: Scores) -> dict[Label, float]:
        odds = {
            label: math.exp(
                self.trait_scales[form] * float(scores.traits[TRAITS.index(label)]) + self.trait_biases[label]
            )
            for label in form.labels[:-1]
        } | {Label.NONE: 1.0}
        return {label: value / sum(odds.values()) for label, value in odds.items()}


def span_features(found: Candidate) -> dict[str, float]:
    sort = found.tag if found.tag in (Tic.HEDGING, STRENGTH) else "habit" if isinstance(found.tag, Habit) else "clause"
    source = "model" if found.cue is None else found.cue.rule.strength if found.cue.flagged else "out of context"
    scores = {"peak": found.peak, "mean": found.mean, "sentence": found.in_sentence, "length": math.log(found.tokens)}
    return {f"{sort} {name}": value for name, value in (*scores.items(), (source, 1.0))} | {found.tag: 1.0}


def wording_features(rated: Rated, shown: Rated) -> dict[str, float]:
    too_few = 1.0  # The chance that too few candidates are tics to decide the verdict, if each is one independently.
    for tic in Tic:
        none, one = 1.0, 0.0
        for chance in (chance for each, chance in rated if each.tag is tic):
            none, one = none * (1 - chance), one * (1 - chance) + none * chance
        too_few *= none if tic.needed == 1 else none + one
    too_few = min(max(too_few, 0.005), 0.995)
    decided = decisive_tics(each.tag for each, _ in shown if isinstance(each.tag, Tic))
    return {"enough": math.log((1 - too_few) / too_few), "decided": float(bool(decided)), "bias": 1.0}


def _logistic(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return 0.5 * (1 + math.tanh(sum(weights.get(name, 0) * value for name, value in features.items()) / 2))
