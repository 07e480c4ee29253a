"""Whole weights, or a base and a PEFT adapter, run by transformers on the best device that there is."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, cast

import torch
from llguidance.hf import from_tokenizer
from peft import PeftConfig, PeftModel
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM, AutoTokenizer, BitsAndBytesConfig
from transformers.cache_utils import DynamicCache, DynamicLayer, DynamicSlidingWindowLayer
from transformers.utils.hub import cached_file

from telltale.backends.local.decoding import Logits
from telltale.backends.local.runtime import LARGEST_CONTEXT, Messages, Runtime, no_template
from telltale.models.store import MANIFEST
from telltale.text.ranges import shared_length

_GAP = -1


class TransformersRuntime(Runtime):
    def __init__(self, source: str, bits: int | None, revision: str | None = None) -> None:
        own = partial(_file, source, revision)
        adapter = PeftConfig.from_pretrained(source, revision=revision) if own("adapter_config.json") else None
        self.is_adapter = adapter is not None
        base, pin = (str(adapter.base_model_name_or_path), adapter.revision) if adapter else (source, revision)
        if Path(base).is_absolute() and not Path(base).is_dir():
            raise ValueError(f"its base is not at {base}. Correct base_model_name_or_path in adapter_config.json.")
        place, version = (source, revision) if own("tokenizer_config.json") else (base, pin)
        self._tokenizer: Any = AutoTokenizer.from_pretrained(place, revision=version, trust_remote_code=False)
        if not self._tokenizer.chat_template:
            raise no_template()
        device = best_device()
        model = _load(base, pin, device, bits)
        if adapter:
            model = PeftModel.from_pretrained(model, source, revision=revision, torch_device=device)
        config = model.config.get_text_config()
        declared = model.generation_config.eos_token_id
        endings = {self._tokenizer.eos_token_id, *(declared if isinstance(declared, list) else [declared])}
        size = max(config.vocab_size, len(self._tokenizer))
        vocabulary = from_tokenizer(cast(Any, self._tokenizer), n_vocab=size, eos_token=sorted(endings - {None}))
        self._cache = BatchCache(model.eval())
        context = getattr(config, "max_position_embeddings", LARGEST_CONTEXT)
        batch_size = (8 if device == "cuda" else 4) if self._cache.takes_batches else 1
        super().__init__(vocabulary, context, batch_size, own(MANIFEST))

    def render(self, messages: Messages) -> str:
        options = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
        return str(self._tokenizer.apply_chat_template(messages, **options))

    def encode(self, chat: str) -> list[int]:
        return list(self._tokenizer.encode(chat, add_special_tokens=False))

    def next_logits(self, rows: Sequence[list[int]]) -> Logits:
        return self._cache.next_logits(rows).float().cpu().numpy()


class BatchCache:
    """A key-value cache that is kept between calls and rewound row by row, which `generate` cannot do.

    Rows differ in length, and the cache is a rectangle, so what a row does not use is a gap that attention skips.
    """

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


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def quantisation(bits: int, dtype: torch.dtype) -> BitsAndBytesConfig:
    """The same in training and in use."""
    return BitsAndBytesConfig(
        load_in_8bit=bits == 8, load_in_4bit=bits == 4, bnb_4bit_quant_type="nf4", bnb_4bit_compute_dtype=dtype
    )


def _load(source: str, revision: str | None, device: str, bits: int | None) -> Any:
    # Most processors emulate 16-bit arithmetic slowly.
    options: dict[str, Any] = {"revision": revision, "dtype": torch.float32 if device == "cpu" else "auto"}
    if bits:
        logging.getLogger("bitsandbytes").setLevel(logging.ERROR)  # It may remark on every layer at every token.
        options["quantization_config"] = quantisation(bits, torch.float32 if device == "cpu" else torch.bfloat16)
    placement = "auto" if device == "cuda" else device  # "auto" spreads a large model over several cards.
    return AutoModelForCausalLM.from_pretrained(source, device_map=placement, trust_remote_code=False, **options)


def _file(source: str, revision: str | None, name: str) -> Path | None:
    """One of the model's files, from its folder or the hub, if it has that file."""
    quietly = {"_raise_exceptions_for_missing_entries": False, "_raise_exceptions_for_connection_errors": False}
    found = cached_file(source, name, revision=revision, **quietly)
    return Path(found) if found else None
