"""BERT or ModernBERT with a classification head, one for each form."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer, set_seed

from telltale.backends.local.transformers import best_device
from telltale.taxonomy import Form
from telltale_training.corpus import Passage
from telltale_training.journal import Entry, Work
from telltale_training.pretrained import load, processes
from telltale_training.recipe import Method
from telltale_training.run import Run
from telltale_training.trainer import Stage, record_of, train_stage

_MOST_TOKENS = 2048


def train_classifier(run: Run, method: Method, form: Form, stages: Sequence[Sequence[Passage]]) -> None:
    recipe, folders, name = run.recipe, run.stage_folders(method, form), getattr(run.recipe.classifiers, method)
    for number, passages in enumerate(stages):
        if record_of(folders[number]):
            continue
        set_seed(recipe.seed)
        model = _load(folders[number - 1] if number else name, form).to(processes().device)
        title = f"Training {method}: {form}" + f", stage {number + 1}" * (len(folders) > 1)
        stage = Stage(title, folders[number], passages, run.splits.validation, recipe.classifiers, recipe.seed)
        train_stage(stage, model, partial(_loss, load(AutoTokenizer, name), form), model.save_pretrained)


def classifier(run: Run, method: Method, form: Form) -> Work:
    """The trained classifier, which is loaded when it is first asked."""
    model = cache(lambda: _load(run.stage_folders(method, form)[-1], form).to(best_device()).eval())
    tokenizer = cache(lambda: load(AutoTokenizer, getattr(run.recipe.classifiers, method)))

    @torch.no_grad()
    def classify(passage: Passage) -> Entry:
        logits, cut = _read(model(), tokenizer(), [passage])
        chances = dict(zip(form.labels, logits[0].softmax(dim=0).tolist(), strict=True))
        return {"labels": [max(chances, key=chances.__getitem__)], "chances": chances, "cut": cut}

    return classify


def _load(model: str | Path, form: Form) -> Any:
    names = dict(enumerate(label.value for label in form.labels))
    return load(AutoModelForSequenceClassification, model, id2label=names, dtype=torch.float32)


def _read(model: Any, tokenizer: Any, batch: Sequence[Passage]) -> tuple[torch.Tensor, bool]:
    """The logits for the start of each passage, and whether any had more than the model can read."""
    room = min(model.config.max_position_embeddings, tokenizer.model_max_length, _MOST_TOKENS)
    texts = [passage.text for passage in batch]
    rows = tokenizer(texts, truncation=True, max_length=room, padding=True, split_special_tokens=True)
    inputs = {name: torch.tensor(rows[name], device=model.device) for name in ("input_ids", "attention_mask")}
    return model(**inputs).logits.float(), any(row.overflowing for row in rows.encodings)


def _loss(tokenizer: Any, form: Form, model: Any, batch: Sequence[Passage]) -> torch.Tensor:
    wanted = torch.tensor([form.labels.index(passage.labels[form]) for passage in batch], device=model.device)
    return torch.nn.functional.cross_entropy(_read(model, tokenizer, batch)[0], wanted)
