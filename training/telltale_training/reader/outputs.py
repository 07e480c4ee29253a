"""What the networks make of a batch of passages, worked out in a few large steps."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from telltale.engines.builtin.model import Integers
from telltale_training.reader.examples import Example
from telltale_training.reader.network import Networks

_HIDDEN_SHARE = 0.02
_TOKENS_ON_A_CPU = 800  # More at once would not fit its cache.


class Outputs(NamedTuple):
    """Log odds, with a row for each token, sentence or passage of the batch in turn."""

    token_tags: Tensor
    sentence_tags: Tensor
    evidence: Tensor
    traits: Tensor
    kinds: Tensor


def outputs(networks: Networks, batch: Sequence[Example]) -> Outputs:
    vectors, tags = _encoded(networks, [window for example in batch for window in example.windows])
    counts = np.array([len(example.evidence) for example in batch])
    present = np.arange(counts.max()) < counts[:, None]
    slots = np.concatenate([example.sentence + row * counts.max() for row, example in enumerate(batch)])
    slot, real = (torch.tensor(each, device=tags.device) for each in (slots, np.flatnonzero(present)))

    def pooled(values: Tensor, way: str) -> Tensor:
        empty = values.new_zeros(present.size, values.shape[1])
        return empty.scatter_reduce(0, slot[:, None].expand_as(values), values, way, include_self=False)

    with torch.autocast(tags.device.type, enabled=False):
        chances = tags.detach().sigmoid()
        sentences = torch.cat([pooled(vectors, "mean"), pooled(chances, "mean"), pooled(chances, "amax")], dim=1)
        in_sentence, evidence, traits, kinds = networks.judge(
            sentences.unflatten(0, present.shape), tags.new_tensor(present)
        )
    return Outputs(tags, in_sentence.flatten(0, 1)[real], evidence.flatten(0, 1)[real], traits, kinds)


def _encoded(networks: Networks, windows: Sequence[Integers]) -> tuple[Tensor, Tensor]:
    """The vector and the tag scores of every token of the windows, in their order."""
    (first, last), device = networks.tokenizer.encode("").ids, networks.tagger.tags.weight.device
    read, rows_of, done = [], {}, 0
    for members in _of_like_length([len(window) for window in windows], on_cpu=device.type == "cpu"):
        rows = [torch.from_numpy(np.r_[first, windows[number], last]) for number in members]
        ids = pad_sequence(rows, batch_first=True, padding_value=-1).to(device)
        hidden = (ids < 0) | (torch.rand(ids.shape, device=device) < _HIDDEN_SHARE * networks.training)
        shown = ids.masked_fill(hidden, networks.tagger.encoder.config.pad_token_id)
        read.append([each.flatten(0, 1) for each in networks.tagger(shown, (ids >= 0).long())])
        for number in members:
            rows_of[number], done = done + 1 + np.arange(len(windows[number])), done + ids.shape[1]
    order = torch.tensor(np.concatenate([rows_of[number] for number in range(len(windows))]), device=device)
    vectors, tags = (torch.cat(part).index_select(0, order) for part in zip(*read, strict=True))
    return vectors, tags


def _of_like_length(lengths: Sequence[int], *, on_cpu: bool) -> Iterator[list[int]]:
    """Groups of their numbers. A CPU pays for padding, and a GPU mostly for each group."""
    waiting = sorted(range(len(lengths)), key=lambda number: -lengths[number])
    while waiting:
        longest = lengths[waiting[0]] + 2
        most, least = (_TOKENS_ON_A_CPU // longest, 0.8 * longest - 10) if on_cpu else (None, 0.8 * longest - 130)
        members = [number for number in waiting[:most] if lengths[number] >= least]
        del waiting[: len(members)]
        yield members
