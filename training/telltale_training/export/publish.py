"""One adapter's export: merge, convert, check, describe, and add to the user's models."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from telltale.engines.llm.prompts import write_manifest
from telltale.errors import TelltaleError
from telltale.models.store import ModelStore
from telltale.storage import write_atomically
from telltale.text.outline import SECTION_WORDS
from telltale_training.chance import shuffled
from telltale_training.corpus import short_first
from telltale_training.export.agreement import agreement, opinions
from telltale_training.export.converter import convert
from telltale_training.export.merge import merge
from telltale_training.export.quantise import quantise
from telltale_training.methods import Method
from telltale_training.prompting.models import open_gguf, open_weights
from telltale_training.report.page import render
from telltale_training.running.job import Job
from telltale_training.running.progress import tell
from telltale_training.tuning.examples import script_of

MERGED = "merged"


def export(job: Job, method: Method, adapter: str, results: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """What was made, and any warnings."""
    recipe, folder = job.recipe, job.out / method / adapter
    script = script_of(job, recipe.adapters[adapter])
    if not (folder / MERGED).exists():
        tell(f"Merging {method}: {adapter}")
        merge(recipe.model, job.stage_folders(method, adapter)[-1], script, folder / MERGED)
    ggufs: dict[str, Path] = {kind: folder / f"{method}-{adapter}-{kind}.gguf" for kind in recipe.export.gguf}
    _write_ggufs(folder / MERGED, {kind: path for kind, path in ggufs.items() if not path.exists()}, job.llama_cpp)
    for path in ggufs.values():
        write_manifest(path, script)

    paths, checks = {MERGED: folder / MERGED, **ggufs}, _check(job, method, adapter, ggufs)
    files, warnings = {}, []
    for kind, check in checks.items():
        name, differing = None, check["labels"] - check["same"]
        trusted = check["same"] >= recipe.export.least_agreement * check["labels"]
        if differing:
            left = "" if trusted or kind == MERGED else " It was not added to your models."
            warnings.append(f"{paths[kind]} differs from its adapter on {differing} of {check['labels']} labels.{left}")
        if trusted and kind != MERGED:
            try:
                name = ModelStore().add(paths[kind], f"{job.out.resolve().name}-{paths[kind].stem}").name
            except TelltaleError as error:
                warnings.append(f"{paths[kind]} was not added to your models. {error}")
        files[kind] = {"path": paths[kind].relative_to(job.out).as_posix(), "added_as": name, **check}
    made = {"method": method, "adapter": adapter, "files": files}
    card = render("card.md", results=results, export=made, script=script)
    write_atomically(folder / MERGED / "README.md", card.encode())
    return made, warnings


def _write_ggufs(merged: Path, targets: Mapping[str, Path], llama_cpp: Path | None) -> None:
    if not targets:
        return
    whole = merged.with_name("converting") / "unquantised.gguf"
    whole.parent.mkdir(exist_ok=True)
    tell(f"Converting {merged} to GGUF")
    if not whole.exists():
        convert(merged, whole, "auto", llama_cpp)
    for kind, target in targets.items():
        quantise(whole, target, kind)
    shutil.rmtree(whole.parent)


def _check(job: Job, method: Method, adapter: str, ggufs: Mapping[str, Path]) -> dict[str, dict[str, float]]:
    recipe, folder = job.recipe, job.out / method / adapter
    quizzes = [job.quiz(method, form) for form in recipe.adapters[adapter]]
    sample = short_first(shuffled(job.splits.test, recipe.seed, "agreement"), SECTION_WORDS)[: recipe.export.sample]
    models = {
        "adapter": open_weights(job.stage_folders(method, adapter)[-1], recipe.bits),
        MERGED: open_weights(folder / MERGED, recipe.bits),
        **{kind: open_gguf(path) for kind, path in ggufs.items()},
    }
    found = {
        name: opinions(each, quizzes, sample, folder / "checks" / f"{name}.jsonl") for name, each in models.items()
    }
    reference = found.pop("adapter")
    return {name: agreement(reference, own) for name, own in found.items()}
