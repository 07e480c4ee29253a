"""Loading a model to train or to merge."""

import gc
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from peft import prepare_model_for_kbit_training
from transformers import AutoModelForCausalLM, AutoTokenizer, BitsAndBytesConfig

from telltale.backends.local.transformers import best_device
from telltale.errors import TelltaleError


def located(model: str) -> str:
    """A hub id, or a folder's full path: an adapter records its base, and must find it from anywhere."""
    folder = Path(model).expanduser()
    return str(folder.absolute()) if folder.is_dir() else model


@contextmanager
def loading(model: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = textwrap.shorten(str(error), 300, placeholder="…")
        raise TelltaleError("bad_model", f"{model} could not be loaded: {cause}") from error


def load_tokenizer(model: str) -> Any:
    with loading(model):
        return AutoTokenizer.from_pretrained(located(model), trust_remote_code=False)


def load_base(model: str, bits: int) -> Any:
    """One process spreads the model over all its cards. Several each hold a whole copy."""
    state, device = PartialState(cpu=best_device() == "cpu"), best_device()
    dtype = torch.bfloat16 if has_bfloat16() else torch.float32
    options: dict[str, Any] = {"device_map": "auto" if device == "cuda" and state.num_processes == 1 else state.device}
    if bits < 16:
        options["quantization_config"] = BitsAndBytesConfig(
            load_in_8bit=bits == 8, load_in_4bit=bits == 4, bnb_4bit_quant_type="nf4", bnb_4bit_compute_dtype=dtype
        )
    with loading(model):
        base = AutoModelForCausalLM.from_pretrained(located(model), dtype=dtype, trust_remote_code=False, **options)
    return prepare_model_for_kbit_training(base, use_gradient_checkpointing=False) if bits < 16 else base


def has_bfloat16() -> bool:
    return best_device() == "cuda" and torch.cuda.is_bf16_supported()


def release_memory() -> None:
    """The next model may be loaded by another process, which cannot use what this one has merely stopped using."""
    gc.collect()
    torch.cuda.empty_cache()
