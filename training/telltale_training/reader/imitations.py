"""More text like the training passages, written by a small language model that has learnt them.

It is poor prose, and nobody labels it. It only gives the teacher new sentences on which to show what it knows.
"""

import random
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, set_seed

from telltale import storage
from telltale.text.ranges import batches
from telltale_training.corpus import Passage
from telltale_training.pretrained import UNSCORED, load, load_base, processes
from telltale_training.progress import bar
from telltale_training.recipe import ImitationSettings
from telltale_training.trainer import Stage, record_of, train_stage

_VERSION = 1
_TEXTS = "texts.json"
_MOST_LEARNT, _MOST_WRITTEN = 384, 256  # Tokens.


def imitate(passages: Sequence[Passage], settings: ImitationSettings, folder: Path, seed: int) -> list[str]:
    """The model and its texts are kept in the folder."""
    tokenizer = load(AutoTokenizer, settings.model)
    tokenizer.pad_token = tokenizer.eos_token
    if not record_of(folder):
        model = load(AutoModelForCausalLM, settings.model, dtype=torch.float32).to(processes().device)
        stage = Stage("Learning to imitate", folder, passages, (), settings, seed)
        train_stage(stage, model, partial(_loss, tokenizer), model.save_pretrained)
    if processes().is_main_process and not (folder / _TEXTS).exists():
        set_seed(seed)
        headings = sorted(map(_heading, random.choices(passages, k=settings.count)), key=len)
        storage.store(
            folder / _TEXTS, _VERSION, {"texts": list(_written(folder, tokenizer, headings, settings.at_once))}
        )
    processes().wait_for_everyone()
    return (storage.load(folder / _TEXTS, _VERSION, dict[str, list[str]]) or {})["texts"]


def _heading(passage: Passage) -> str:
    """What the model is told of a passage, so that its texts have the same mix of sources and faults."""
    marks = sorted({name for name, _ in (*passage.tics, *(passage.habits or ()))})
    names = (passage.domain, passage.source, *passage.labels.values(), *marks)
    return " ".join(name.split("_")[0] for name in names) + ":"


def _loss(tokenizer: Any, model: Any, batch: Sequence[Passage]) -> torch.Tensor:
    texts = [f"{_heading(passage)} {passage.text}{tokenizer.eos_token}" for passage in batch]
    rows = tokenizer(texts, truncation=True, max_length=_MOST_LEARNT, padding=True, return_tensors="pt").to(
        model.device
    )
    loss: torch.Tensor = model(**rows, labels=rows.input_ids.masked_fill(rows.attention_mask == 0, UNSCORED)).loss
    return loss


def _written(folder: Path, tokenizer: Any, headings: Sequence[str], at_once: int) -> Iterator[str]:
    model = load_base(str(folder), 16)
    with bar("Imitating", len(headings)) as progress:
        for batch in batches(headings, at_once):
            rows = tokenizer(list(batch), padding=True, padding_side="left", return_tensors="pt").to(model.device)
            written = model.generate(**rows, max_new_tokens=_MOST_WRITTEN, do_sample=True, temperature=0.9, top_k=50)
            yield from tokenizer.batch_decode(written[:, rows.input_ids.shape[1] :].tolist(), skip_special_tokens=True)
            progress.update(len(batch))
