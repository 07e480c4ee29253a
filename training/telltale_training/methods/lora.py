"""A LoRA adapter's examples, its loss and its training."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from jinja2 import TemplateError
from peft import LoraConfig, PeftModel, get_peft_model
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer, set_seed

from telltale.backends.local.runtime import no_template, shared_length
from telltale.backends.protocol import Prompt
from telltale.errors import TelltaleError
from telltale_training.corpus import Passage
from telltale_training.methods.demonstrations import Demonstration, joint_demonstrations, label_demonstrations
from telltale_training.pretrained import load, load_base, located, release_memory
from telltale_training.recipe import Method, Recipe
from telltale_training.run import Run
from telltale_training.trainer import Stage, record_of, train_stage

_UNSCORED = -100


@dataclass(frozen=True)
class Exchange:
    """A demonstration, as tokens."""

    id: str
    given: Sequence[int]
    wanted: Sequence[int]


def tune(run: Run, method: Method, adapter: str, stages: Sequence[Sequence[Passage]]) -> None:
    """Each stage has an optimiser and a schedule of its own, and starts from the adapter that the last one left."""
    recipe, folders = run.recipe, run.stage_folders(method, adapter)
    for number, (passages, epochs) in enumerate(zip(stages, recipe.tuning.epochs_of(method), strict=True)):
        if record_of(folders[number]):
            continue
        title = f"Training {method}: {adapter}" + f", stage {number + 1}" * (len(folders) > 1)
        train, validation = (exchanges(run, method, adapter, each) for each in (passages, run.splits.validation))
        schedule = recipe.tuning.model_copy(update={"epochs": epochs})
        model = _adapted(recipe, folders[number - 1] if number else None)
        stage = Stage(title, folders[number], train, validation, schedule, recipe.seed)
        train_stage(stage, model, answer_loss, model.save_pretrained)
        del model
        release_memory()


def exchanges(run: Run, method: Method, adapter: str, passages: Sequence[Passage]) -> list[Exchange]:
    tokenizer, prompts = load(AutoTokenizer, run.recipe.model), run.manifest(method, adapter)
    if not tokenizer.chat_template:
        raise no_template()
    demonstrations = joint_demonstrations if run.recipe.tuning.joint else label_demonstrations
    return [encode(tokenizer, passage.id, each) for passage in passages for each in demonstrations(prompts, passage)]


def encode(tokenizer: Any, name: str, shown: Demonstration) -> Exchange:
    """The whole is tokenised at once, as a backend does it: a token may span the start of the answer."""
    opening = _chat(tokenizer, shown.prompt) + shown.lead
    given, whole = (tokenizer.encode(each, add_special_tokens=False) for each in (opening, opening + shown.answer))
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
    config = LoraConfig(
        task_type="CAUSAL_LM",
        r=tuning.rank,
        lora_alpha=tuning.alpha,
        lora_dropout=tuning.dropout,
        target_modules=tuning.targets if isinstance(tuning.targets, str) else list(tuning.targets),
    )
    try:
        return get_peft_model(base, config, revision=located(recipe.model)[1])
    except ValueError as error:
        cause = f"{recipe.model} has no layer of those in tuning.targets. Name its own, or use all-linear."
        raise TelltaleError("bad_recipe", cause) from error


def _adapted(recipe: Recipe, earlier: Path | None) -> Any:
    base = load_base(recipe.model, recipe.bits)
    set_seed(recipe.seed)  # So that every method, and every process, starts from the same adapter.
    return PeftModel.from_pretrained(base, earlier, is_trainable=True) if earlier else with_adapter(base, recipe)


def _chat(tokenizer: Any, prompt: Prompt) -> str:
    def render(**messages: str) -> str:
        turns = [{"role": role, "content": content} for role, content in messages.items()]
        return str(
            tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True, enable_thinking=False)
        )

    try:
        return render(system=prompt.system, user=prompt.user)
    except (TemplateError, ValueError):  # As in the backends: some models' templates refuse a system message.
        return render(user=f"{prompt.system}\n\n{prompt.user}")


def _padded(rows: Sequence[Sequence[int]], filler: int) -> torch.Tensor:
    tensors = [torch.tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=filler, padding_side="left")
