"""How far the networks are from a batch's labels: on tokens, sentences, evidence, verdicts and the kind."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from telltale.engines.builtin.model import SPARE, STRENGTH, TAGS, Floats
from telltale.taxonomy import MODELLED_FORMS, Habit, Tic
from telltale_training.reader.examples import Example
from telltale_training.reader.network import Networks
from telltale_training.reader.outputs import outputs

_POSITIVE_WEIGHT = 2.0
# Counted by tokens, a mark of a word or two would be lost among the clauses.
_WEIGHTS = {
    Tic.HEDGING: 3,
    Habit.MINIMISING: 2,
    Habit.INSULT: 2,
    Habit.OVERSTATEMENT: 1.5,
    Tic.SELECTIVE_MEMORY: 1.5,
    Tic.POTENTIAL_DISBELIEF: 1.5,
    Tic.INCONSISTENCY: 0.6,
    STRENGTH: 0.4,
    SPARE: 0.4,
}


def loss(networks: Networks, batch: Sequence[Example]) -> Tensor:
    """The divisors bring the parts to like size."""
    found = outputs(networks, batch)
    by_tag = [np.array([_WEIGHTS.get(tag, 1) for tag in TAGS]) * each.labelled for each in batch]

    def joined(arrays: Iterable[Floats]) -> Tensor:
        return found.traits.new_tensor(np.concatenate(list(arrays)))

    def missed(scores: Tensor, wanted: Sequence[Floats], weights: Iterable[Floats]) -> Tensor:
        spread = joined(np.broadcast_to(each, own.shape) for each, own in zip(weights, wanted, strict=True))
        return functional.binary_cross_entropy_with_logits(
            scores, joined(wanted), spread, reduction="sum", pos_weight=scores.new_tensor(_POSITIVE_WEIGHT)
        )

    total = missed(found.token_tags, [each.token_tags for each in batch], by_tag) / 50
    total += missed(found.sentence_tags, [each.sentence_tags for each in batch], np.minimum(by_tag, 1)) / 12
    total += missed(found.evidence, [each.evidence for each in batch], (each.evidence_weights for each in batch)) / 14
    total -= (_verdict_log_chances(found.traits).flatten() * joined(each.verdicts for each in batch)).sum() / 2
    total -= (found.kinds.log_softmax(dim=1).flatten() * joined(each.kinds for each in batch)).sum() / 10
    return total / len(batch)


def _verdict_log_chances(traits: Tensor) -> Tensor:
    """For each passage, those of every label of each form in turn."""
    by_form = traits.split([len(form.labels) - 1 for form in MODELLED_FORMS], dim=1)
    return torch.cat([functional.pad(scores, (0, 1)).log_softmax(dim=1) for scores in by_form], dim=1)
