"""BERT or ModernBERT with a classification head, one for each form."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSequenceClassification, set_seed

from telltale.backends.local.transformers import best_device
from telltale.taxonomy import Form
from telltale_training.corpus import Passage
from telltale_training.methods import Method
from telltale_training.running.job import Job
from telltale_training.running.journal import Entry, Work
from telltale_training.tuning.examples import Example
from telltale_training.tuning.stage import Stage, record_of, train_stage
from telltale_training.tuning.weights import load_tokenizer, loading, located, release_memory

_MOST_TOKENS = 2048


def train_classifier(job: Job, method: Method, form: Form) -> None:
    recipe, folder = job.recipe, job.out / method / form
    if record_of(folder):
        return
    name = getattr(recipe.classifiers, method)
    tokenizer = load_tokenizer(name)
    set_seed(recipe.seed)
    model = _load(name, form)
    train, validation = (
        [_example(model, tokenizer, form, passage)[0] for passage in passages]
        for passages in (job.splits.train, job.splits.validation)
    )
    stage = Stage(f"Training {method}: {form}", folder, train, validation, recipe.classifiers, recipe.seed)
    train_stage(stage, model, _loss)
    del model
    release_memory()


def classifier(job: Job, method: Method, form: Form) -> Work:
    """The trained classifier, which is loaded when it is first asked."""

    @cache
    def loaded() -> tuple[Any, Any]:
        model = _load(job.out / method / form, form).to(best_device()).eval()
        return model, load_tokenizer(getattr(job.recipe.classifiers, method))

    @torch.no_grad()
    def classify(passage: Passage) -> Entry:
        model, tokenizer = loaded()
        example, cut = _example(model, tokenizer, form, passage)
        return {"labels": [form.labels[int(_logits(model, [example]).argmax())]], "cut": cut}

    return classify


def _load(place: str | Path, form: Form) -> Any:
    with loading(str(place)):
        return AutoModelForSequenceClassification.from_pretrained(
            located(str(place)),
            id2label=dict(enumerate(label.value for label in form.labels)),
            dtype=torch.float32,
            trust_remote_code=False,
        )


def _example(model: Any, tokenizer: Any, form: Form, passage: Passage) -> tuple[Example, bool]:
    """The start of the passage, and whether there was more of it than the model can read."""
    room = min(model.config.max_position_embeddings, tokenizer.model_max_length, _MOST_TOKENS)
    encoded = tokenizer(passage.text, truncation=True, max_length=room, split_special_tokens=True)
    example = Example(passage.id, encoded["input_ids"], [form.labels.index(passage.labels[form])])
    return example, bool(encoded.encodings[0].overflowing)


def _logits(model: Any, batch: Sequence[Example]) -> torch.Tensor:
    rows = [torch.tensor(example.given, device=next(model.parameters()).device) for example in batch]
    mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
    logits: torch.Tensor = model(input_ids=pad_sequence(rows, batch_first=True), attention_mask=mask).logits
    return logits


def _loss(model: Any, batch: Sequence[Example]) -> torch.Tensor:
    logits = _logits(model, batch)
    wanted = torch.tensor([example.wanted[0] for example in batch], device=logits.device)
    return torch.nn.functional.cross_entropy(logits.float(), wanted)
