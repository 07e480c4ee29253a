"""How far the networks are from a batch's labels: on tokens, sentences, evidence, verdicts and the kind."""

from collections.abc import Iterator, Sequence
from itertools import islice

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from telltale.engines.builtin.model import SPARE, STRENGTH, TAGS, Floats, Integers
from telltale.taxonomy import MODELLED_FORMS, Habit, Tic
from telltale_training.reader.examples import Example
from telltale_training.reader.network import Networks

_TOKENS_AT_ONCE = 800
_HIDDEN_SHARE = 0.02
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
    read = _read(networks, [window for example in batch for window in example.windows])
    with torch.autocast(networks.tagger.tags.weight.device.type, enabled=False):
        return torch.stack([_loss(networks, each, list(islice(read, len(each.windows)))) for each in batch]).mean()


def _read(networks: Networks, windows: Sequence[Integers]) -> Iterator[tuple[Tensor, Tensor]]:
    """Each window's vectors and tag scores. Windows of like length run together, which wastes little on padding."""
    first, last = networks.tokenizer.encode("").ids
    waiting, outputs = sorted(range(len(windows)), key=lambda number: -len(windows[number])), {}
    while waiting:
        longest = len(windows[waiting[0]]) + 2
        members = [n for n in waiting[: _TOKENS_AT_ONCE // longest] if len(windows[n]) >= 0.8 * longest - 10]
        del waiting[: len(members)]
        rows = [torch.tensor([first, *windows[n], last], device=networks.tagger.tags.weight.device) for n in members]
        ids, mask = (
            pad_sequence(rows, batch_first=True),
            pad_sequence(list(map(torch.ones_like, rows)), batch_first=True),
        )
        hidden = torch.rand(ids.shape, device=ids.device) < _HIDDEN_SHARE * networks.training
        vectors, tags = networks.tagger(ids.masked_fill(hidden, networks.tagger.encoder.config.pad_token_id), mask)
        for row, number in enumerate(members):
            outputs[number] = vectors[row, 1 : len(rows[row]) - 1], tags[row, 1 : len(rows[row]) - 1]
    return (outputs[number] for number in range(len(windows)))


def _loss(networks: Networks, example: Example, windows: Sequence[tuple[Tensor, Tensor]]) -> Tensor:
    """The divisors bring the parts to like size."""
    vectors, tags = (torch.cat(part) for part in zip(*windows, strict=True))
    members = vectors.new_tensor(example.sentence) == torch.arange(len(example.evidence), device=tags.device)[:, None]
    means, chances = members / members.sum(dim=1, keepdim=True).clamp(min=1), tags.detach().sigmoid()
    sentences = torch.cat([means @ vectors, means @ chances, (members[..., None] * chances).amax(dim=1)], dim=1)
    sentence_tags, evidence, traits, kinds = networks.judge(sentences)

    def missed(scores: Tensor, wanted: Floats, weights: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(
            scores, scores.new_tensor(wanted), weights, reduction="sum", pos_weight=scores.new_tensor(_POSITIVE_WEIGHT)
        )

    weights = tags.new_tensor([_WEIGHTS.get(tag, 1) for tag in TAGS]) * tags.new_tensor(example.labelled)
    total = missed(tags, example.token_tags, weights) / 50
    total += missed(sentence_tags, example.sentence_tags, weights.clamp(max=1)) / 12
    total += missed(evidence, example.evidence, tags.new_tensor(example.evidence_weights)) / 14
    by_form = traits.split([len(form.labels) - 1 for form in MODELLED_FORMS])
    for scores, wanted in zip(by_form, example.verdicts, strict=True):
        total += functional.cross_entropy(functional.pad(scores, (0, 1)), scores.new_tensor(wanted)) / 2
    return total if example.kind is None else total - kinds.log_softmax(dim=0)[example.kind] / 10
