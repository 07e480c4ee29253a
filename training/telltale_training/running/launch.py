"""The start of a run, in the first process and in any others."""

import warnings
from collections.abc import Iterator
from typing import Any

from transformers.utils import logging

from telltale.errors import TelltaleError
from telltale_training.running.estimates import Estimate
from telltale_training.running.job import Job
from telltale_training.running.machine import Machine
from telltale_training.running.pipeline import run
from telltale_training.running.preflight import check_tools, plan
from telltale_training.running.progress import leads
from telltale_training.running.training import train_all
from telltale_training.running.workspace import claimed


def launch(job: Job, *, force: bool = False) -> dict[str, Any] | None:
    """The results. Any process but the first only helps to train, and has none."""
    logging.disable_progress_bar()
    warnings.filterwarnings("ignore", module="bitsandbytes|peft")  # They remark on every layer at every step.
    if not leads():
        train_all(job, {})
        return None
    with claimed(job):
        estimate = Estimate(job, Machine.measure(job.out))
        if not force and (shortage := next(estimate.shortages(), None)):
            raise TelltaleError("short", f"{shortage} (--force starts anyway.)")
        check_tools(job)
        return run(job)


def dry_run(job: Job) -> Iterator[str]:
    """The plan, and whatever would stop or mar the run. It writes nothing in the output folder."""
    machine = Machine.measure(job.out)
    estimate = Estimate(job, machine)
    check_tools(job)
    yield from plan(job, estimate, machine)
    yield from (f"Warning: {message}" for message in (*job.splits.warnings, *estimate.shortages()))
