"""One run of the `Trainer`, which can be killed and resumed, and which records what it saw."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from accelerate.utils import gather_object
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments, default_data_collator

from telltale import storage
from telltale.backends.local.transformers import best_device
from telltale.errors import TelltaleError
from telltale_training.recipe import Schedule
from telltale_training.running.progress import bar
from telltale_training.tuning.examples import Example
from telltale_training.tuning.weights import has_bfloat16

Loss = Callable[[Any, Sequence[Example]], torch.Tensor]

_VERSION = 1
_RECORD = "training.json"
"""Written last, in a checkpoint as in a finished stage: a folder without it was cut off by a kill."""


@dataclass(frozen=True)
class Stage:
    title: str
    folder: Path
    train: Sequence[Example]
    validation: Sequence[Example]
    schedule: Schedule
    seed: int


def record_of(folder: Path) -> dict[str, Any] | None:
    """What happened in a stage, if it has finished."""
    return storage.load(folder / _RECORD, _VERSION, dict)


def train_stage(stage: Stage, model: Any, loss: Loss) -> None:
    """Train, from the last whole checkpoint if there is one, and save the model in the stage's folder."""
    trainer = _Trainer(stage, model, loss)
    checkpoint, trainer.witness.order = _last_checkpoint(Path(trainer.args.output_dir or ""), trainer.args.world_size)
    try:
        trainer.train(resume_from_checkpoint=checkpoint)
    except torch.OutOfMemoryError as error:
        advice = "Lower the recipe's batch_size or bits, or set data.most_words."
        raise TelltaleError("out_of_memory", f"The GPU ran out of memory in training. {advice}") from error
    if trainer.is_world_process_zero():
        model.eval()
        with torch.no_grad():
            held_out = [loss(model, [example]).item() for example in stage.validation]
        model.save_pretrained(stage.folder)
        record = {
            "processes": trainer.args.world_size,
            "losses": [each["loss"] for each in trainer.state.log_history if "loss" in each],
            "validation_loss": fmean(held_out) if held_out else None,
            "order": trainer.witness.order,
        }
        storage.store(stage.folder / _RECORD, _VERSION, record)
        shutil.rmtree(stage.folder / "checkpoints")
    trainer.accelerator.wait_for_everyone()
    trainer.accelerator.free_memory()


class _Trainer(Trainer):
    """The data loader deals out numbers only, so that the examples noted are the very ones that the loss was given."""

    loss_is_scaled_for_ga = False

    def __init__(self, stage: Stage, model: Any, loss: Loss) -> None:
        self.witness = _Witness(stage.title)
        self._examples, self._loss = stage.train, loss
        numbers: Any = [{"number": number} for number in range(len(stage.train))]
        super().__init__(model, _arguments(stage), default_data_collator, numbers, callbacks=[self.witness])
        self.remove_callback(PrinterCallback)

    def compute_loss(self, model: Any, inputs: Any, *_: Any, **__: Any) -> torch.Tensor:
        batch = [self._examples[number] for number in inputs["number"].tolist()]
        self.witness.unstepped += [example.id for example in batch]
        if not (loss := self._loss(model, batch)).isfinite():
            raise TelltaleError("diverged", "The loss is no longer a number. Lower the recipe's learning_rate.")
        return loss.to(self.args.device)


class _Witness(TrainerCallback):
    """Shows progress, and keeps the ids that went into each step, from all processes."""

    def __init__(self, title: str) -> None:
        self.order: list[list[str]] = []
        self.unstepped: list[str] = []
        self._title = title

    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._progress = bar(self._title, state.max_steps, state.global_step)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.order.append(gather_object(self.unstepped))
        self.unstepped = []
        self._progress.update()

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        args.distributed_state.wait_for_everyone()
        if state.is_world_process_zero:
            path = Path(args.output_dir, f"checkpoint-{state.global_step}", _RECORD)
            storage.store(path, _VERSION, {"processes": args.world_size, "order": self.order})

    def on_train_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._progress.close()


def _arguments(stage: Stage) -> TrainingArguments:
    schedule = stage.schedule
    return TrainingArguments(
        output_dir=str(stage.folder / "checkpoints"),
        num_train_epochs=schedule.epochs,
        learning_rate=schedule.learning_rate,
        per_device_train_batch_size=schedule.batch_size,
        gradient_accumulation_steps=schedule.accumulation,
        activation_checkpointing=schedule.recompute_activations,
        seed=stage.seed,
        use_cpu=best_device() == "cpu",
        bf16=has_bfloat16(),
        save_steps=schedule.checkpoint_steps,
        save_total_limit=2,
        logging_steps=1,
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        ddp_find_unused_parameters=False,
        disable_tqdm=True,
        report_to="none",
    )


def _last_checkpoint(folder: Path, processes: int) -> tuple[str | None, list[list[str]]]:
    """With another number of processes the steps would be others, so the stage starts again."""
    records = {str(path): record_of(path) for path in folder.glob("checkpoint-*")}
    usable = [(path, each["order"]) for path, each in records.items() if each and each["processes"] == processes]
    return max(usable, key=lambda each: len(each[1]), default=(None, []))
