"""What is checked, and said, before any work starts."""

from collections import Counter
from collections.abc import Iterator
from importlib.util import find_spec

from telltale.errors import TelltaleError
from telltale.extras import install_command
from telltale.models.catalogue import readable_size
from telltale_training.export.converter import converter
from telltale_training.prompting.models import open_source
from telltale_training.running.estimates import Estimate, Step
from telltale_training.running.job import Job
from telltale_training.running.machine import Machine


def check_tools(job: Job) -> None:
    """Find a missing backend or converter now, and not after hours of training."""
    recipe = job.recipe
    for source in recipe.sources:
        with open_source(source, recipe):
            pass
    if recipe.exported and recipe.export.gguf:
        if find_spec("llama_cpp") is None:
            advice = f"Run: {install_command('llama')}, or leave GGUF out with --set 'export.gguf=[]'"
            raise TelltaleError("missing_extra", f"GGUF export needs the llama backend. {advice}")
        converter(job.llama_cpp)


def plan(job: Job, estimate: Estimate, machine: Machine) -> Iterator[str]:
    """The lines of a dry run."""
    splits, steps = job.splits, estimate.steps
    tested = ", ".join(f"{count} {domain}" for domain, count in Counter(each.domain for each in splits.test).items())
    yield f"Passages: {len(splits.train)} to train on, {len(splits.validation)} to validate on, and to test {tested}."
    yield ""
    yield f"{'Step':34}{'Time':>12}{'GPU memory' if machine.gpu else 'Memory':>12}"
    total = Step("All", sum(step.seconds or 0 for step in steps), max(step.memory for step in steps))
    for step in [*steps, total]:
        yield f"{step.name:34}{_duration(step.seconds):>12}{readable_size(step.memory) if step.memory else '-':>12}"
    yield ""
    yield f"Free memory: {readable_size(machine.device_memory)}."
    yield f"Disk: {readable_size(estimate.disk)} for exports, of {readable_size(machine.disk)} free."
    yield "These are rough figures for a run from the start, without the time to download and load models."


def _duration(seconds: float | None) -> str:
    if not seconds:
        return "-"
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
