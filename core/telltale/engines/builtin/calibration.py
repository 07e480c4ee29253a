"""Turns the model's raw scores into chances that mean what they say. Training fits the numbers."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

from telltale.engines.builtin.candidates import Candidate
from telltale.engines.builtin.layout import TRAITS
from telltale.engines.builtin.model import Judgement
from telltale.errors import TelltaleError
from telltale.taxonomy import Form, Label, Tic, decisive_tics

MANIFEST = "manifest.json"
FORMAT = 1

_USUAL_LOG_ODDS = -3
_FAINTEST_SHOWN = 0.15


@dataclass(frozen=True)
class Calibration:
    model: str
    span_weights: Mapping[str, float]
    thresholds: Mapping[str, float]
    deciding_threshold: float
    wording_weights: Mapping[str, float]
    verdict_weights: Mapping[str, Sequence[float]]
    """For each form, what the networks and the lexicon count for."""
    trait_biases: Mapping[str, float]

    @classmethod
    def read(cls, folder: Path) -> "Calibration":
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if manifest.pop("format") != FORMAT:
            raise TelltaleError("bad_model", f"The model in {folder} needs another version of Telltale.")
        return cls(**manifest)

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(
            json.dumps({"format": FORMAT, **asdict(self)}, indent=2) + "\n", encoding="utf-8"
        )

    def chance(self, candidate: Candidate) -> float:
        """The chance that a candidate is a tic."""
        return _logistic(self.span_weights, span_features(candidate))

    def flagged(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """The candidates to show, surest first.

        Several doubtful tics can make a text likely to have one. If nothing else decides its verdict, the likeliest
        that would is shown, although it falls short of its own threshold.
        """
        ranked = sorted(candidates, key=self.chance, reverse=True)
        shown = [each for each in ranked if each.sure or self.chance(each) >= self.thresholds[each.tic]]
        tics = [each.tic for each in shown]
        if decisive_tics(tics) or self._chance_of_enough(candidates) < self.deciding_threshold:
            return shown
        doubtful = (each for each in ranked if each not in shown and self.chance(each) >= _FAINTEST_SHOWN)
        return [*shown, *islice((each for each in doubtful if decisive_tics([*tics, each.tic])), 1)]

    def chance_of_tics(self, candidates: Sequence[Candidate], flagged: Sequence[Candidate]) -> float:
        """The chance that the intra-narrational label is `verbal_tics`."""
        features = self.wording_features(candidates, flagged)
        return (max if features["decided"] else min)(0.5, _logistic(self.wording_weights, features))

    def wording_features(self, candidates: Sequence[Candidate], flagged: Sequence[Candidate]) -> dict[str, float]:
        decided = bool(decisive_tics(each.tic for each in flagged))
        return {"enough": _logit(self._chance_of_enough(candidates)), "decided": float(decided), "bias": 1.0}

    def probabilities(self, form: Form, judgement: Judgement) -> dict[Label, float]:
        networks, lexicon = self.verdict_weights[form]
        traits = networks * judgement.traits + lexicon * judgement.lexical_traits
        odds = {
            label: math.exp(float(traits[TRAITS.index(label)]) + self.trait_biases[label]) for label in form.labels[:-1]
        } | {Label.NONE: 1.0}
        return {label: value / sum(odds.values()) for label, value in odds.items()}

    def _chance_of_enough(self, candidates: Sequence[Candidate]) -> float:
        """The chance that enough of the candidates are tics to decide the verdict, if each is so independently."""
        too_few = 1.0
        for tic in Tic:
            none, one = 1.0, 0.0
            for chance in (self.chance(each) for each in candidates if each.tic is tic):
                none, one = none * (1 - chance), one * (1 - chance) + none * chance
            too_few *= none if tic.needed == 1 else none + one
        return 1 - too_few


def span_features(candidate: Candidate) -> dict[str, float]:
    source = candidate.rule.strength if candidate.rule else "model"
    length = "cue" if candidate.tic is Tic.HEDGING else "clause"
    scores = {f"{length} score": _logit(candidate.score), f"{length} lexical": candidate.lexical - _USUAL_LOG_ODDS}
    return {**scores, f"{length} {source}": 1.0, candidate.tic: 1.0}


def _logit(chance: float) -> float:
    bounded = min(max(chance, 0.005), 0.995)
    return math.log(bounded / (1 - bounded))


def _logistic(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-sum(weights.get(name, 0) * value for name, value in features.items())))
