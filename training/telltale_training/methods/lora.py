"""A LoRA adapter's examples, its loss and its training."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, set_seed

from telltale.backends.local.runtime import as_chat, no_template
from telltale.backends.protocol import Prompt
from telltale.engines.llm.prompts import PromptSet, write_manifest
from telltale.errors import TelltaleError
from telltale.text.ranges import shared_length
from telltale_training.corpus import Passage
from telltale_training.methods.demonstrations import Demonstration, joint_demonstrations, label_demonstrations
from telltale_training.methods.letters import BranchedPrompt, Targets, branched, letter_loss
from telltale_training.pretrained import load, load_base, located, release_memory
from telltale_training.recipe import Method, Recipe
from telltale_training.run import Run
from telltale_training.trainer import Stage, record_of, train_stage

_UNSCORED = -100
"""The label of a token that takes no part in a loss."""


@dataclass(frozen=True)
class Exchange:
    """A demonstration, as tokens."""

    id: str
    given: Sequence[int]
    wanted: Sequence[int]


def tune(run: Run, method: Method, adapter: str, stages: Sequence[Sequence[Passage]]) -> None:
    """Each stage has an optimiser and a schedule of its own, and starts from the adapter that the last one left."""
    recipe, folders = run.recipe, run.stage_folders(method, adapter)
    loss: Callable[..., torch.Tensor] = letter_loss if recipe.tuning.letters else answer_loss
    for number, (passages, epochs) in enumerate(zip(stages, recipe.tuning.epochs_of(method), strict=True)):
        if record_of(folders[number]):
            write_manifest(folders[number], run.manifest(method, adapter))  # Telltale 0.1 left it out.
            continue
        title = f"Training {method}: {adapter}" + f", stage {number + 1}" * (len(folders) > 1)
        train, validation = (examples(run, method, adapter, each) for each in (passages, run.splits.validation))
        schedule = recipe.tuning.model_copy(update={"epochs": epochs})
        model = _adapted(recipe, folders[number - 1] if number else None)
        stage = Stage(title, folders[number], train, validation, schedule, recipe.seed)
        train_stage(stage, model, loss, partial(_save, model, run.manifest(method, adapter)))
        del model
        release_memory()


def examples(
    run: Run, method: Method, adapter: str, passages: Sequence[Passage]
) -> Sequence[Exchange | BranchedPrompt]:
    tokenizer, prompts = load(AutoTokenizer, run.recipe.model), run.manifest(method, adapter)
    if not tokenizer.chat_template:
        raise no_template()
    if run.recipe.tuning.letters:
        targets = Targets(run.splits.train, run.recipe.tuning)
        return [branched(partial(_tokens, tokenizer), prompts, targets, passage) for passage in passages]
    demonstrations = joint_demonstrations if run.recipe.tuning.joint else label_demonstrations
    return [encode(tokenizer, passage.id, each) for passage in passages for each in demonstrations(prompts, passage)]


def encode(tokenizer: Any, name: str, shown: Demonstration) -> Exchange:
    given, whole = (_tokens(tokenizer, shown.prompt, reply) for reply in (shown.lead, shown.lead + shown.answer))
    start = shared_length(given, whole)
    return Exchange(name, whole[:start], [*whole[start:], tokenizer.eos_token_id])


def answer_loss(model: Any, batch: Sequence[Exchange]) -> torch.Tensor:
    """Cross-entropy on the answers alone, each weighing the same: a list of tics must not drown a verdict's letter.

    Rows are padded on the left, so that all answers end together and no logits are computed for the prompts.
    """
    rows = [[*example.given, *example.wanted[:-1]] for example in batch]
    mask = _padded([[1] * len(row) for row in rows], 0).to(model.device)
    wanted = _padded([example.wanted for example in batch], _UNSCORED)
    logits = model(
        input_ids=_padded(rows, 0).to(model.device),
        attention_mask=mask,
        position_ids=(mask.cumsum(dim=1) - 1).clamp(min=0),
        logits_to_keep=wanted.shape[1],
        use_cache=False,
    ).logits
    wanted = wanted.to(logits.device)
    losses = torch.nn.functional.cross_entropy(logits.float().transpose(1, 2), wanted, reduction="none")
    return (losses.sum(dim=1) / (wanted != _UNSCORED).sum(dim=1)).mean()


def with_adapter(base: Any, recipe: Recipe) -> Any:
    tuning = recipe.tuning
    frozen = "|".join(map(str, range(tuning.frozen_layers)))
    config = LoraConfig(
        task_type="CAUSAL_LM",
        r=tuning.rank,
        lora_alpha=tuning.alpha,
        lora_dropout=tuning.dropout,
        target_modules=tuning.targets if isinstance(tuning.targets, str) else list(tuning.targets),
        exclude_modules=rf"\D*\.({frozen})\..*" if frozen else None,
    )
    try:
        return get_peft_model(base, config, revision=located(recipe.model)[1])
    except ValueError as error:
        cause = f"{recipe.model} has no layer of those in tuning.targets{' above the frozen ones' * bool(frozen)}."
        raise TelltaleError("bad_recipe", f"{cause} Name its own, or use all-linear.") from error


def _adapted(recipe: Recipe, earlier: Path | None) -> Any:
    base = load_base(recipe.model, recipe.bits)
    set_seed(recipe.seed)  # So that every method, and every process, starts from the same adapter.
    return PeftModel.from_pretrained(base, earlier, is_trainable=True) if earlier else with_adapter(base, recipe)


def _save(model: Any, prompts: PromptSet, folder: Path) -> None:
    model.save_pretrained(folder)
    write_manifest(folder, prompts)


def _tokens(tokenizer: Any, prompt: Prompt, reply: str) -> list[int]:
    """The whole is tokenised at once, as a backend does it: a token may span the start of the reply."""
    render = partial(tokenizer.apply_chat_template, tokenize=False, add_generation_prompt=True, enable_thinking=False)
    return list(tokenizer.encode(as_chat(render, prompt) + reply, add_special_tokens=False))


def _padded(rows: Sequence[Sequence[int]], filler: int) -> torch.Tensor:
    tensors = [torch.tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=filler, padding_side="left")
