"""What a run will need, worked out before any weights are loaded. It also finds the faults that would end it late."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean

from huggingface_hub import try_to_load_from_cache
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification

from telltale.backends.local import install_advice
from telltale.errors import TelltaleError
from telltale.models.catalogue import readable_size
from telltale_training.corpus import Passage
from telltale_training.export.gguf import converter
from telltale_training.hardware import Machine, ModelSize, skeleton
from telltale_training.methods.lora import examples, with_adapter
from telltale_training.methods.prompting import open_backend
from telltale_training.pretrained import located
from telltale_training.recipe import CLASSIFIERS, SHOTS, TUNED, UNTRAINED, BackendSettings, Method, Schedule
from telltale_training.run import Run

_BYTES_PER_WEIGHT = {"Q8_0": 1.07, "Q4_K_M": 0.65}
_TOKENS_PER_WORD = 1.35
_SHARE_OF_PEAK = {"gpu": 0.25, "cpu": 0.7}
_WRITING_COST = {"gpu": 200, "cpu": 15}
"""How many tokens a model reads in the time that it takes to write one."""


@dataclass(frozen=True)
class Step:
    name: str
    seconds: float = 0
    """0 where it cannot be told, as for a server."""
    memory: int = 0
    """On the GPU, if there is one."""


class Estimate:
    def __init__(self, run: Run, machine: Machine) -> None:
        self._run, self._recipe, self._machine = run, run.recipe, machine
        self._device = "gpu" if machine.gpu else "cpu"
        self.steps = list(self._steps())

    @property
    def disk(self) -> int:
        """For the merged weights, the GGUF files, and one unquantised GGUF at a time."""
        recipe = self._recipe
        models = len(recipe.exported) * len(recipe.adapters)
        each = 2 + sum(_BYTES_PER_WEIGHT[kind] for kind in recipe.export.gguf)
        return int(self._size.parameters * (models * each + 2 * bool(recipe.export.gguf))) if models else 0

    def shortages(self) -> Iterator[str]:
        machine, recipe = self._machine, self._recipe
        greediest = max(self.steps, key=lambda step: step.memory)
        if greediest.memory > machine.device_memory:
            kind = "GPU memory" if machine.gpu else "memory"
            yield _short(greediest.name, kind, greediest.memory, machine.device_memory) + (
                " Use a smaller model, fewer bits or a smaller batch_size."
            )
        if recipe.exported and (merging := 2 * self._size.parameters) > machine.memory:
            yield _short("Merging", "memory", merging, machine.memory) + " To skip it: --set 'export.methods=[]'"
        written = sum(path.stat().st_size for path in self._run.out.glob("*/*/**/*") if path.is_file())
        if (needed := self.disk - written + self._download()) > machine.disk:
            yield _short("The run", "disk space", needed, machine.disk) + " Export less, or choose another --out."

    def _steps(self) -> Iterator[Step]:
        recipe, splits = self._recipe, self._run.splits
        forms, answers = len(recipe.forms), recipe.answers
        written = answers.runs * 4 * (answers.decoding == "free")
        if recipe.counts_traits:
            yield self._asking("Counting traits", recipe.prompting, [*splits.train] * forms, 12)
        for method in recipe.among(TUNED):
            yield self._tuning(method)
        for method in recipe.among(CLASSIFIERS):
            model = getattr(recipe.classifiers, method)
            yield self._encoding(f"Training and testing {method}", model, recipe.classifiers, forms)
        if Method.READER in recipe.methods:
            yield self._encoding("Training the reader", recipe.model, recipe.reader, 1)
        for method in recipe.among([*TUNED, *SHOTS]):
            settings = recipe.prompting if method in SHOTS else BackendSettings()
            yield self._asking(f"Testing {method}", settings, [*splits.test] * forms, written)
        for method in recipe.among(UNTRAINED):
            yield Step(f"Testing {method}")
        if recipe.analysis.enabled:
            yield self._asking("Describing the test passages", recipe.analysis, splits.test, 20)
        for method in recipe.exported:
            yield Step(f"Exporting {method}")

    def _asking(self, name: str, settings: BackendSettings, passages: Sequence[Passage], written: int) -> Step:
        """The instructions come first and are read once, so only the passages cost time."""
        if not _is_the_recipes(settings):
            return Step(name)
        tokens = _tokens(passages) + len(passages) * written * _WRITING_COST[self._device]
        memory = self._size.to_answer(self._recipe.bits, self._machine.gpu)
        return Step(name, self._seconds(self._size, 2 * tokens), memory)

    def _tuning(self, method: Method) -> Step:
        run, recipe, size = self._run, self._recipe, self._size
        encoded = [each for adapter in recipe.adapters for each in examples(run, method, adapter, run.splits.train)]
        lengths = [len(each.given) + len(each.wanted) for each in encoded]
        if (longest := max(lengths)) > size.context:
            cause = f"needs {longest:,} tokens, and the model takes {size.context:,}. Set data.most_words."
            raise TelltaleError("too_long", f"The training passage {encoded[lengths.index(longest)].id} {cause}")
        trained = with_adapter(skeleton(recipe.model, AutoModelForCausalLM), recipe).get_nb_trainable_parameters()[0]
        passes = (6 if recipe.tuning.recompute_activations else 4) * fmean(recipe.tuning.epochs_of(method))
        weights, answer = size.weights(recipe.bits, self._machine.gpu), max(len(each.wanted) for each in encoded)
        memory = size.to_train(weights, trained, recipe.tuning, longest, answer)
        return Step(f"Training {method}", self._seconds(size, passes * sum(lengths)) / self._machine.processes, memory)

    def _encoding(self, name: str, model: str, settings: Schedule, models: int) -> Step:
        size, splits = ModelSize.of(skeleton(model, AutoModelForSequenceClassification)), self._run.splits
        passes = 6 * settings.epochs * _tokens(splits.train) / self._machine.processes + 2 * _tokens(splits.test)
        longest = min(max(_tokens([passage]) for passage in splits.train), size.context)
        memory = size.to_train(0, size.parameters, settings, longest, 0)
        return Step(name, self._seconds(size, passes * models), memory)

    def _seconds(self, size: ModelSize, operations_per_weight: float) -> float:
        speed = self._machine.speed * _SHARE_OF_PEAK[self._device]
        return operations_per_weight * (size.parameters - size.embeddings) / speed

    def _download(self) -> int:
        recipe, (place, revision) = self._recipe, located(self._recipe.model)
        if Path(place).is_dir() or not (recipe.among(TUNED) or any(map(_is_the_recipes, recipe.backends))):
            return 0
        names = ("model.safetensors", "model.safetensors.index.json")
        cached = any(isinstance(try_to_load_from_cache(place, name, revision=revision), str) for name in names)
        return 0 if cached else 2 * self._size.parameters

    @cached_property
    def _size(self) -> ModelSize:
        return ModelSize.of(skeleton(self._recipe.model, AutoModelForCausalLM))


def check(run: Run, *, force: bool) -> None:
    estimate = Estimate(run, Machine.measure(run.out))
    if not force and (shortage := next(estimate.shortages(), None)):
        raise TelltaleError("short", f"{shortage} (--force starts anyway.)")
    _check_tools(run)


def dry_run(run: Run) -> Iterator[str]:
    """The plan, and whatever would stop or mar the run. It writes nothing in the output folder."""
    machine, splits = Machine.measure(run.out), run.splits
    estimate = Estimate(run, machine)
    _check_tools(run)
    tested = ", ".join(f"{count} {domain}" for domain, count in Counter(each.domain for each in splits.test).items())
    yield f"Passages: {len(splits.train)} to train on, {len(splits.validation)} to validate on."
    yield f"To test on: {tested or 'none'}.\n"
    yield f"{'Step':34}{'Time':>12}{'GPU memory' if machine.gpu else 'Memory':>12}"
    total = Step("All", sum(step.seconds for step in estimate.steps), max(step.memory for step in estimate.steps))
    for step in [*estimate.steps, total]:
        yield f"{step.name:34}{_duration(step.seconds):>12}{readable_size(step.memory) if step.memory else '-':>12}"
    yield f"\nFree memory: {readable_size(machine.device_memory)}."
    yield f"Disk: {readable_size(estimate.disk)} for exports, of {readable_size(machine.disk)} free."
    yield "These are rough figures for a run from the start, without the time to download and load models."
    yield from (f"Warning: {message}" for message in (*splits.warnings, *estimate.shortages()))


def _check_tools(run: Run) -> None:
    """Find a missing backend or converter now, and not after hours of training."""
    recipe = run.recipe
    for settings in recipe.backends:
        with open_backend(settings, recipe):
            pass
    if recipe.exported and recipe.export.gguf:
        if advice := install_advice("llama"):
            raise TelltaleError("missing_extra", f"GGUF export is on (--set 'export.gguf=[]' turns it off). {advice}")
        converter(run.llama_cpp)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s" if seconds else "-"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def _is_the_recipes(settings: BackendSettings) -> bool:
    return settings.backend == "transformers" and not settings.model


def _tokens(passages: Sequence[Passage]) -> int:
    return int(_TOKENS_PER_WORD * sum(len(passage.text.split()) for passage in passages))


def _short(step: str, kind: str, needed: int, free: int) -> str:
    return f"{step} needs about {readable_size(needed)} of {kind}, and {readable_size(free)} is free."
