"""The part of a run that all the processes under `accelerate launch` share."""

from collections.abc import Mapping
from datetime import timedelta
from pathlib import Path
from typing import Any

from accelerate import PartialState
from accelerate.utils import broadcast_object_list

from telltale.backends.local.transformers import best_device
from telltale_training.baselines.classifier import train_classifier
from telltale_training.curriculum.ranking import Curriculum
from telltale_training.methods import CLASSIFIERS, TUNED
from telltale_training.running.job import Job
from telltale_training.tuning.lora import tune
from telltale_training.tuning.stage import record_of

_PATIENCE = timedelta(days=7)
"""The other processes wait here while the first counts traits."""


def train_all(job: Job, curricula: Mapping[str, Curriculum]) -> None:
    state = PartialState(cpu=best_device() == "cpu", timeout=_PATIENCE)
    (curricula,) = broadcast_object_list([curricula])
    for method in job.recipe.among(TUNED):
        for adapter in job.recipe.adapters:
            tune(job, method, adapter, curricula)
    for method in job.recipe.among(CLASSIFIERS):
        for form in job.recipe.forms:
            train_classifier(job, method, form)
    state.wait_for_everyone()
    state.destroy_process_group()


def training_summary(job: Job) -> dict[str, dict[str, list[dict[str, Any]]]]:
    """Each stage of each model of each method."""
    recipe = job.recipe
    folders: dict[str, dict[str, list[Path]]] = {
        **{each: {name: job.stage_folders(each, name) for name in recipe.adapters} for each in recipe.among(TUNED)},
        **{each: {form: [job.out / each / form] for form in recipe.forms} for each in recipe.among(CLASSIFIERS)},
    }
    return {
        method: {name: [_summary(record_of(stage) or {}) for stage in stages] for name, stages in models.items()}
        for method, models in folders.items()
    }


def _summary(record: Mapping[str, Any]) -> dict[str, Any]:
    passages = len({name for step in record["order"] for name in step})
    return {"passages": passages, "losses": record["losses"], "validation_loss": record["validation_loss"]}
