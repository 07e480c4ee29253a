"""An adapter's training: in one stage, or on one half of the passages and then on the other."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from torch.nn.utils.rnn import pad_sequence
from transformers import set_seed

from telltale.errors import TelltaleError
from telltale_training.chance import shuffled
from telltale_training.curriculum.ranking import Curriculum, halved
from telltale_training.methods import Method
from telltale_training.recipe import Recipe
from telltale_training.running.job import Job
from telltale_training.tuning.examples import Example, examples
from telltale_training.tuning.stage import Stage, record_of, train_stage
from telltale_training.tuning.weights import load_base, load_tokenizer, release_memory

_UNSCORED = -100


def tune(job: Job, method: Method, adapter: str, curricula: Mapping[str, Curriculum]) -> None:
    """The trainer shuffles, which would erase a curriculum, so each stage is a run of its own."""
    recipe, folders = job.recipe, job.stage_folders(method, adapter)
    forms, tokenizer = recipe.adapters[adapter], load_tokenizer(recipe.model)
    for number, (ids, epochs) in enumerate(_stages(job, method, curricula.get(adapter))):
        if record_of(folders[number]):
            continue
        stage = Stage(
            f"Training {method}: {adapter}" + f", stage {number + 1}" * (len(folders) > 1),
            folders[number],
            examples(job, forms, [passage for passage in job.splits.train if passage.id in ids], tokenizer),
            examples(job, forms, job.splits.validation, tokenizer),
            recipe.tuning.model_copy(update={"epochs": epochs}),
            recipe.seed,
        )
        train_stage(stage, _adapted(recipe, folders[number - 1] if number else None), answer_loss)
        release_memory()


def answer_loss(model: Any, batch: Sequence[Example]) -> torch.Tensor:
    """Cross-entropy on the answers alone, each weighing the same: a list of tics must not drown a verdict's letter.

    Rows are padded on the left, so that all answers end together and no logits are computed for the prompts.
    """
    device = next(model.parameters()).device
    rows = [[*example.given, *example.wanted[:-1]] for example in batch]
    tokens, mask = _padded(rows, 0).to(device), _padded([[1] * len(row) for row in rows], 0).to(device)
    wanted = _padded([example.wanted for example in batch], _UNSCORED)
    logits = model(
        input_ids=tokens,
        attention_mask=mask,
        position_ids=(mask.cumsum(dim=1) - 1).clamp(min=0),
        logits_to_keep=wanted.shape[1],
        use_cache=False,
    ).logits
    wanted = wanted.to(logits.device)
    losses = torch.nn.functional.cross_entropy(logits.float().transpose(1, 2), wanted, reduction="none")
    return (losses.sum(dim=1) / (wanted != _UNSCORED).sum(dim=1)).mean()


def lora_config(recipe: Recipe) -> LoraConfig:
    tuning = recipe.tuning
    targets = tuning.targets if isinstance(tuning.targets, str) else list(tuning.targets)
    return LoraConfig(
        task_type="CAUSAL_LM",
        r=tuning.rank,
        lora_alpha=tuning.alpha,
        lora_dropout=tuning.dropout,
        target_modules=targets,
    )


def with_adapter(base: Any, recipe: Recipe) -> Any:
    try:
        return get_peft_model(base, lora_config(recipe))
    except ValueError as error:
        cause = f"{recipe.model} has no layer of those in tuning.targets. Name its own, or use all-linear."
        raise TelltaleError("bad_recipe", cause) from error


def _stages(job: Job, method: Method, curriculum: Curriculum | None) -> list[tuple[set[str], int]]:
    """The ids and the number of epochs of each."""
    tuning, ids = job.recipe.tuning, [passage.id for passage in job.splits.train]
    if method is Method.FINE_TUNED:
        return [(set(ids), tuning.epochs)]
    ranked = curriculum if method is Method.CURRICULUM else None
    halves = ranked.halves if ranked else halved(shuffled(ids, job.recipe.seed, "halves"))
    return list(zip(map(set, halves), tuning.stage_epochs or (tuning.epochs, tuning.epochs), strict=True))


def _adapted(recipe: Recipe, earlier: Path | None) -> Any:
    base = load_base(recipe.model, recipe.bits)
    set_seed(recipe.seed)  # So that every method starts from the same adapter.
    return PeftModel.from_pretrained(base, earlier, is_trainable=True) if earlier else with_adapter(base, recipe)


def _padded(rows: Sequence[Sequence[int]], filler: int) -> torch.Tensor:
    tensors = [torch.tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=filler, padding_side="left")
