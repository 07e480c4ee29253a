"""A transformers model's key-value cache, kept between calls and rewound row by row."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers.cache_utils import DynamicCache, DynamicLayer, DynamicSlidingWindowLayer

from telltale.backends.local.runtime import shared_length

_GAP = -1


class BatchCache:
    """Rows differ in length, and the cache is a rectangle, so what a row does not use is a gap that attention skips."""

    def __init__(self, model: Any) -> None:
        self._model = model
        layers = {type(layer) for layer in DynamicCache(config=model.config).layers}
        self.takes_batches = layers <= {DynamicLayer}  # A sliding window would count the gaps.
        self._rewinds = layers <= {DynamicLayer, DynamicSlidingWindowLayer}  # A recurrent layer cannot go back.
        self._clear()

    @torch.inference_mode()
    def next_logits(self, rows: Sequence[list[int]]) -> torch.Tensor:
        if len(rows) != len(self._rows):
            self._branch(rows)
        return self._read(rows)

    def _clear(self) -> None:
        # Without the config, sliding layers keep their whole past, which rewinding needs.
        self._cache = DynamicCache(config=None if self._rewinds else self._model.config)
        self._rows: Sequence[list[int]] = [[]]
        self._positions = torch.empty((1, 0), dtype=torch.long)

    def _branch(self, rows: Sequence[list[int]]) -> None:
        """Change the number of rows. The start that they all share is read once, and copied."""
        self._cache.batch_select_indices(torch.tensor([0]))
        self._rows, self._positions = self._rows[:1], self._positions[:1]
        if len(rows) > 1:
            self._read([rows[0][: shared_length(*rows) or 1]])
            self._cache.batch_repeat_interleave(len(rows))
            self._rows, self._positions = [self._rows[0]] * len(rows), self._positions.repeat(len(rows), 1)

    def _read(self, rows: Sequence[list[int]]) -> torch.Tensor:
        kept = [shared_length(row[:-1], old) for row, old in zip(rows, self._rows, strict=True)]
        if not self._rewinds and kept[0] < len(self._rows[0]):
            self._clear()
            kept = [0]
        self._rewind(kept)
        unread = list(zip(rows, kept, strict=True))
        tokens = pad_sequence([torch.tensor(row[start:]) for row, start in unread], batch_first=True)
        positions = pad_sequence(
            [torch.arange(start, len(row)) for row, start in unread], batch_first=True, padding_value=_GAP
        )
        self._rows, self._positions = rows, torch.cat([self._positions, positions], dim=1)
        device = self._model.device
        logits: torch.Tensor = self._model(
            input_ids=tokens.to(device),
            position_ids=positions.clamp(min=0).to(device),
            attention_mask=(self._positions != _GAP).to(device),
            cache=self._cache,
            use_cache=True,
            logits_to_keep=positions.argmax(dim=1),
        ).logits
        return logits.diagonal().T  # Each row was scored at every row's last column, and needs only its own.

    def _rewind(self, kept: Sequence[int]) -> None:
        self._positions = self._positions.masked_fill(self._positions >= torch.tensor(kept)[:, None], _GAP)
        used = (self._positions != _GAP).any(dim=0).nonzero()
        width = int(used[-1]) + 1 if len(used) else 0
        if spare := self._positions.shape[1] - width:
            self._cache.crop(-spare)
            self._positions = self._positions[:, :width]
