"""The output folder. Each step has a folder in it, and may resume only under the settings that it began with."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from telltale import storage
from telltale.errors import TelltaleError
from telltale_training.methods import CLASSIFIERS, SHOTS, TUNED, Method
from telltale_training.recipe import Recipe
from telltale_training.running.job import Job

COUNTS = "counts"
PROPERTIES = "properties"

_VERSION = 1
_SETTINGS = "settings.json"


@contextmanager
def claimed(job: Job) -> Iterator[None]:
    """Hold the folder for this run, unless another has it or its work was done differently."""
    job.out.mkdir(parents=True, exist_ok=True)
    lock = FileLock(job.out / ".lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise TelltaleError("busy", f"Another run is using {job.out}.") from None
    try:
        for name, settings in _dependencies(job):
            _pin(job.out / name, json.loads(json.dumps(settings)))
        yield
    finally:
        lock.release()


def _dependencies(job: Job) -> Iterator[tuple[str, dict[str, object]]]:
    recipe, splits = job.recipe, job.splits
    common = {**_of(recipe, "seed", "forms"), "the data": _digest([splits.train, splits.validation, splits.test])}
    prompted = {**common, **_of(recipe, "model", "bits", "prompting")}
    counted = {**prompted, "the counting prompts": _digest(job.prompts.counting)}
    if Method.CURRICULUM in recipe.methods:
        yield COUNTS, counted
    if recipe.analysis.enabled:
        yield PROPERTIES, {**common, **_of(recipe, "model", "bits", "analysis")}
    for method in recipe.methods:
        settings = dict(common)
        if method in CLASSIFIERS:
            settings |= _of(recipe, "classifiers")
        if method in SHOTS or method in TUNED:
            settings |= _of(recipe, "answers")
            settings["the prompts"] = _digest([job.quiz(method, form).choice for form in recipe.forms])
            settings |= _of(recipe, "model", "bits", "tuning") if method in TUNED else prompted
        yield method, settings | counted if method is Method.CURRICULUM else settings


def _of(recipe: Recipe, *names: str) -> dict[str, object]:
    """These settings and tables, under the keys that --set takes."""
    flat: dict[str, object] = {}
    for name, value in recipe.model_dump(mode="json", include=set(names)).items():
        flat |= {f"{name}.{key}": each for key, each in value.items()} if isinstance(value, dict) else {name: value}
    return flat


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def _pin(folder: Path, settings: Mapping[str, Any]) -> None:
    earlier = storage.load(folder / _SETTINGS, _VERSION, dict) or {}
    changed = [key for key in earlier if key in settings and earlier[key] != settings[key]]
    if changed and any(path.name != _SETTINGS and path.is_file() and path.stat().st_size for path in folder.rglob("*")):
        advice = "Change it back, delete that folder, or choose another --out."
        raise TelltaleError("changed", f"{folder} holds work from before a change to {changed[0]}. {advice}")
    storage.store(folder / _SETTINGS, _VERSION, settings)
