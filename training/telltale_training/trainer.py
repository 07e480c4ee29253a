"""The training loop. It can be killed and resumed, with another batch size or number of processes too."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import torch
from accelerate.utils import reduce, set_seed

from telltale import storage
from telltale.errors import TelltaleError
from telltale.text.ranges import batches
from telltale_training.pretrained import has_bfloat16, processes
from telltale_training.progress import bar
from telltale_training.recipe import Schedule
from telltale_training.seeds import seed_for, shuffled

_VERSION = 1
_RECORD = "training.json"
"""Written last: a stage without it has not finished."""
_CHECKPOINT = f"checkpoint-{_VERSION}.pt"
_LONGEST_GRADIENT = 1.0


class _Identified(Protocol):
    @property
    def id(self) -> str:
        """That of the example's passage."""


Example = TypeVar("Example", bound=_Identified)


@dataclass(frozen=True)
class Stage(Generic[Example]):
    title: str
    folder: Path
    train: Sequence[Example]
    validation: Sequence[Example]
    schedule: Schedule
    seed: int


def record_of(folder: Path) -> dict[str, Any] | None:
    """What happened in a stage, if it has finished."""
    return storage.load(folder / _RECORD, _VERSION, dict)


def train_stage(
    stage: Stage[Example],
    model: Any,
    loss: Callable[[Any, Sequence[Example]], torch.Tensor],
    save: Callable[[Path], object],
    groups: Iterable[dict[str, Any]] = (),
) -> None:
    """Train a module, from the stage's checkpoint if there is one, and `save` it in the stage's folder.

    `loss` gives a batch's mean. `groups` are AdamW's, for parameters with a rate or a decay of their own.
    """
    schedule, state, checkpoint = stage.schedule, processes(), stage.folder / _CHECKPOINT
    weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(list(groups) or weights.values(), schedule.learning_rate, weight_decay=0, fused=True)
    rates = [group["lr"] for group in optimizer.param_groups]
    record: dict[str, Any] = {"losses": [], "order": []}
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location="cpu")
        model.load_state_dict(saved["weights"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        record = saved["record"]
    if schedule.recompute_activations:
        model.activation_checkpointing_enable()
    stage.folder.mkdir(parents=True, exist_ok=True)

    queue = [each for epoch in range(schedule.epochs) for each in shuffled(stage.train, stage.seed, "epoch", epoch)]
    size, done = schedule.batch_size * schedule.accumulation * state.num_processes, sum(map(len, record["order"]))
    model.train()
    with bar(stage.title, len(queue), done) as progress:
        for start in range(done, len(queue), size):
            examples = queue[start : start + size]
            rising = (start + size) / len(queue) / schedule.warmup if schedule.warmup else math.inf
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(rising, 1, (1 - start / len(queue)) / (1 - schedule.warmup))
            set_seed(seed_for(stage.seed, start, state.process_index))
            record["losses"].append(_backward(model, weights, loss, examples, schedule.batch_size))
            record["order"].append([example.id for example in examples])
            torch.nn.utils.clip_grad_norm_(weights.values(), _LONGEST_GRADIENT)
            optimizer.step()
            optimizer.zero_grad()
            if state.is_main_process and len(record["order"]) % schedule.checkpoint_steps == 0:
                draft = checkpoint.with_suffix(".part")
                torch.save({"weights": weights, "optimizer": optimizer.state_dict(), "record": record}, draft)
                draft.replace(checkpoint)
            progress.update(len(examples))

    model.eval()
    state.wait_for_everyone()
    if state.is_main_process:
        with torch.no_grad(), mixed_precision():
            sums = [loss(model, each).item() * len(each) for each in batches(stage.validation, schedule.batch_size)]
        save(stage.folder)
        record |= {
            "processes": state.num_processes,
            "validation_loss": sum(sums) / len(stage.validation) if sums else None,
        }
        storage.store(stage.folder / _RECORD, _VERSION, record)
        checkpoint.unlink(missing_ok=True)
    state.wait_for_everyone()


def _backward(
    model: Any,
    weights: Mapping[str, torch.Tensor],
    loss: Callable[[Any, Sequence[Example]], torch.Tensor],
    examples: Sequence[Example],
    batch_size: int,
) -> float:
    """Find the gradient of the examples' mean loss, each process taking its share of them."""
    state = processes()
    own, total = examples[state.process_index :: state.num_processes], torch.zeros((), device=state.device)
    try:
        for batch in batches(own, batch_size):
            with mixed_precision():
                part = loss(model, batch) * len(batch) / len(examples)
            part.backward()
            total += part.detach().to(state.device)
    except torch.OutOfMemoryError as error:
        advice = "Run the same command with a lower batch_size, or start again with fewer bits or data.most_words."
        raise TelltaleError("out_of_memory", f"The GPU ran out of memory in training. {advice}") from error
    if state.num_processes > 1:
        for weight in weights.values():
            weight.grad = reduce(torch.zeros_like(weight) if weight.grad is None else weight.grad, "sum")
    if not math.isfinite(mean := float(reduce(total, "sum"))):
        raise TelltaleError("diverged", "The loss is no longer a number. Lower the recipe's learning_rate.")
    return mean


def mixed_precision() -> torch.autocast:
    return torch.autocast(processes().device.type, torch.bfloat16, enabled=has_bfloat16())
