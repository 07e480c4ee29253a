"""Whole weights, or a base and a PEFT adapter, run by transformers on the best device that there is."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import torch
from llguidance.hf import from_tokenizer
from peft import PeftConfig, PeftModel
from transformers import AutoModelForCausalLM, AutoTokenizer, BitsAndBytesConfig
from transformers.utils.hub import cached_file

from telltale.backends.local.batch_cache import BatchCache
from telltale.backends.local.runtime import LARGEST_CONTEXT, MANIFEST, Description, Logits, Messages, no_template


class TransformersRuntime:
    def __init__(self, source: str, bits: int | None) -> None:
        is_adapter = _file(source, "adapter_config.json") is not None
        base = str(PeftConfig.from_pretrained(source).base_model_name_or_path) if is_adapter else source
        if Path(base).is_absolute() and not Path(base).is_dir():
            raise ValueError(f"its base is not at {base}. Correct base_model_name_or_path in adapter_config.json.")
        self._tokenizer: Any = AutoTokenizer.from_pretrained(
            source if _file(source, "tokenizer_config.json") else base, trust_remote_code=False
        )
        if not self._tokenizer.chat_template:
            raise no_template()
        device = best_device()
        model = _load(base, device, bits)
        if is_adapter:
            model = PeftModel.from_pretrained(model, source, torch_device=device)
        config = model.config.get_text_config()
        declared = model.generation_config.eos_token_id
        endings = {self._tokenizer.eos_token_id, *(declared if isinstance(declared, list) else [declared])}
        self.endings = sorted(endings - {None})
        size = max(config.vocab_size, len(self._tokenizer))
        self.vocabulary = from_tokenizer(cast(Any, self._tokenizer), n_vocab=size, eos_token=self.endings)
        self._cache = BatchCache(model.eval())
        context = min(getattr(config, "max_position_embeddings", LARGEST_CONTEXT), LARGEST_CONTEXT)
        batch_size = (8 if device == "cuda" else 4) if self._cache.takes_batches else 1
        self.description = Description(context, batch_size, _file(source, MANIFEST))

    def render(self, messages: Messages) -> str:
        return str(
            self._tokenizer.apply_chat_template(
                messages, tokenize=False, add_generation_prompt=True, enable_thinking=False
            )
        )

    def encode(self, chat: str) -> list[int]:
        return list(self._tokenizer.encode(chat, add_special_tokens=False))

    def next_logits(self, rows: Sequence[list[int]]) -> Logits:
        return self._cache.next_logits(rows).float().cpu().numpy()


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"


def _load(source: str, device: str, bits: int | None) -> Any:
    # Most processors emulate 16-bit arithmetic slowly.
    options: dict[str, Any] = {"dtype": torch.float32 if device == "cpu" else "auto"}
    if bits:
        options["quantization_config"] = BitsAndBytesConfig(
            load_in_8bit=bits == 8,
            load_in_4bit=bits == 4,
            bnb_4bit_quant_type="nf4",
            bnb_4bit_compute_dtype=torch.float32 if device == "cpu" else torch.bfloat16,
        )
    placement = "auto" if device == "cuda" else device  # "auto" spreads a large model over several cards.
    return AutoModelForCausalLM.from_pretrained(source, device_map=placement, trust_remote_code=False, **options)


def _file(source: str, name: str) -> Path | None:
    """One of the model's files, from its folder or the hub, if it has that file."""
    found = cached_file(
        source, name, _raise_exceptions_for_missing_entries=False, _raise_exceptions_for_connection_errors=False
    )
    return Path(found) if found else None
