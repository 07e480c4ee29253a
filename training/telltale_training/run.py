"""Everything that a run was given, and its folder, in which a step may resume only under the settings it began with."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from telltale import storage
from telltale.backends.protocol import Question
from telltale.engines.llm.prompts import PromptSet, defused
from telltale.errors import TelltaleError
from telltale.taxonomy import Form
from telltale_training.corpus import Passage
from telltale_training.journal import digest
from telltale_training.prompts import RunPrompts, as_in_editor
from telltale_training.recipe import CLASSIFIERS, SHOTS, TUNED, Method, Recipe
from telltale_training.splits import Splits

COUNTS = "counts"
PROPERTIES = "properties"

_VERSION = 1
_SETTINGS = "settings.json"
_PACE = ("batch_size", "accumulation", "checkpoint_steps", "recompute_activations")
"""What may be lowered to fit a machine, in the middle of a stage too."""


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    splits: Splits
    prompts: RunPrompts
    out: Path
    llama_cpp: Path | None = None

    def for_editor(self, method: Method) -> bool:
        """Whether the method's model is trained on texts as the editor shows them, and is read by its letters."""
        return method in TUNED and (self.recipe.tuning.joint or self.recipe.tuning.letters)

    def question(self, method: Method, form: Form, passage: Passage) -> Question:
        """What a language model is asked under this method, and is trained on if it is tuned."""
        shown = as_in_editor if self.for_editor(method) else defused
        return self.prompts.asking[method].forms[form].about(shown(passage.text))

    def manifest(self, method: Method, adapter: str) -> PromptSet:
        """The prompts that this adapter is trained on."""
        prompts = self.prompts.asking[method]
        return replace(prompts, forms={form: prompts.forms[form] for form in self.recipe.adapters[adapter]})

    def stage_folders(self, method: Method, model: str) -> list[Path]:
        """Where each stage leaves an adapter, or a form's classifier. The last holds the finished one."""
        folder = self.out / method / model
        if method is Method.READER:
            return [folder]
        if method in CLASSIFIERS:
            return [folder] if self.recipe.order(method) is Method.FINE_TUNED else [folder / "stage-1", folder]
        stages = len(self.recipe.tuning.epochs_of(method))
        return [folder / f"stage-{number}" for number in range(1, stages + 1)]


@contextmanager
def claimed(run: Run) -> Iterator[None]:
    """Hold the folder for this run, unless another has it or its work was done differently."""
    with storage.locked(run.out / ".lock", f"Another run is using {run.out}."):
        for name, settings in _dependencies(run):
            _pin(run.out / name, settings, run.splits)
        yield


def _dependencies(run: Run) -> Iterator[tuple[str, dict[str, Any]]]:
    """What each step's work depends on. The test passages are no part of that: a journal knows each by its text."""
    recipe, splits = run.recipe, run.splits
    learnt = [asdict(replace(each, place="")) for each in (*splits.train, *splits.validation)]
    common = {**_of(recipe, "seed", "forms"), "the data to train on": digest(learnt)}
    prompted = {**common, **_of(recipe, "model", "bits", "prompting")}
    counted = {**prompted, "the prompts for counts": digest(list(map(asdict, run.prompts.counting.values())))}
    if run.prompts.counts_freely:
        counted["the sampling of counts"] = [recipe.answers.temperature, recipe.answers.top_p]
    if recipe.counts_traits:
        yield COUNTS, counted
    if recipe.analysis.enabled:
        yield PROPERTIES, {**common, **_of(recipe, "model", "bits", "analysis")}
    for method in recipe.methods:
        settings = {**common, **_of(recipe, "classifiers")} if method in CLASSIFIERS else dict(common)
        if recipe.order(method) in (Method.CURRICULUM, Method.RANDOM_HALVES):
            settings["tuning.candidates"] = recipe.tuning.candidates
        if recipe.order(method) is Method.CURRICULUM and recipe.counts_traits:
            settings |= counted
        settings |= _of(recipe, "model", "reader") if method is Method.READER else {}
        if method in SHOTS or method in TUNED:
            settings |= _of(recipe, "model", "bits", "tuning") if method in TUNED else prompted
            settings["the prompts for labels"] = digest(asdict(run.prompts.asking[method])["forms"])
            settings |= _of(recipe, "answers")
        yield method, settings


def _of(recipe: Recipe, *names: str) -> dict[str, Any]:
    """These settings and tables, under the keys that --set takes."""
    flat: dict[str, Any] = {}
    for name, value in recipe.model_dump(mode="json", include=set(names)).items():
        flat |= {f"{name}.{key}": each for key, each in value.items()} if isinstance(value, dict) else {name: value}
    return {key: value for key, value in flat.items() if not key.endswith(_PACE)}


def _pin(folder: Path, settings: Mapping[str, Any], splits: Splits) -> None:
    earlier = storage.load(folder / _SETTINGS, _VERSION, dict) or {}
    if "the data" in earlier:  # The journals of Telltale 0.1 know a passage by its id alone.
        settings = {"the data": digest([splits.train, splits.validation, splits.test]), **settings}
    for key in (key for key in settings if earlier.get(key, settings[key]) != settings[key]):
        asked = key.startswith("answers.")
        work = folder.glob("*.jsonl" if asked else "**/*")
        if any(path.name != _SETTINGS and path.is_file() and path.stat().st_size for path in work):
            advice = "delete the .jsonl files in it to ask again" if asked else "choose another --out"
            cause = f"{folder} holds work from before a change to {key}. Change it back, or {advice}."
            raise TelltaleError("changed", cause)
    storage.store(folder / _SETTINGS, _VERSION, settings)
