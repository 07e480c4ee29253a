"""Loading a pretrained model to train or to merge, and the device that it goes on."""

import gc
import textwrap
from datetime import timedelta
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from peft import prepare_model_for_kbit_training
from transformers import AutoModelForCausalLM

from telltale.backends.local.transformers import best_device, quantisation
from telltale.errors import TelltaleError

_PATIENCE = timedelta(days=7)
"""The other processes wait while the first counts traits."""


def processes() -> PartialState:
    """This process, among those that `accelerate launch` started."""
    return PartialState(cpu=best_device() == "cpu", timeout=_PATIENCE)


def has_bfloat16() -> bool:
    """Whether the device computes in it natively. A processor that emulates it is slower than in 32 bits."""
    if best_device() == "cpu":
        return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return best_device() == "cuda" and torch.cuda.is_bf16_supported()


def located(model: str | Path) -> tuple[str, str | None]:
    """A folder's full path, which an adapter can find from anywhere, or a hub id and any revision after its `@`."""
    if (folder := Path(model).expanduser()).is_dir():
        return str(folder.absolute()), None
    name, _, revision = str(model).partition("@")
    return name, revision or None


def load(kind: Any, model: str | Path, **options: Any) -> Any:
    """The model's part of this kind, such as its `AutoTokenizer`."""
    place, revision = located(model)
    try:
        return kind.from_pretrained(place, revision=revision, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        cause = textwrap.shorten(str(error), 300, placeholder="…")
        raise TelltaleError("bad_model", f"{model} could not be loaded: {cause}") from error


def load_base(model: str, bits: int) -> Any:
    """One process spreads a language model over all its cards. Several each hold a whole copy."""
    state, dtype = processes(), torch.bfloat16 if has_bfloat16() else torch.float32
    placement = "auto" if best_device() == "cuda" and state.num_processes == 1 else state.device
    if bits == 16:
        return load(AutoModelForCausalLM, model, dtype=dtype, device_map=placement)
    base = load(
        AutoModelForCausalLM, model, dtype=dtype, device_map=placement, quantization_config=quantisation(bits, dtype)
    )
    return prepare_model_for_kbit_training(base, use_gradient_checkpointing=False)


def release_memory() -> None:
    """The next model may be loaded by another process, which cannot use what this one has merely stopped using."""
    gc.collect()
    torch.cuda.empty_cache()
