"""An adapter folded into its base model's weights."""

import shutil
from pathlib import Path

import torch
from peft import PeftModel
from transformers import AutoConfig, AutoModelForCausalLM

from telltale.engines.llm.prompts import PromptSet, write_manifest
from telltale_training.tuning.weights import load_tokenizer, loading, located


def merge(model: str, adapter: Path, script: PromptSet, target: Path) -> None:
    """The base is loaded afresh in 16 bits: merging into quantised layers would round the adapter away."""
    with loading(model):
        stored = AutoConfig.from_pretrained(located(model), trust_remote_code=False).dtype
        dtype = torch.bfloat16 if stored == torch.bfloat16 else torch.float16
        base = AutoModelForCausalLM.from_pretrained(located(model), dtype=dtype, trust_remote_code=False)
    draft = target.with_name(f"{target.name}.part")
    shutil.rmtree(draft, ignore_errors=True)
    PeftModel.from_pretrained(base, adapter, torch_device="cpu").merge_and_unload().save_pretrained(draft)
    load_tokenizer(model).save_pretrained(draft)
    write_manifest(draft, script)
    draft.rename(target)
