"""What a run will need, worked out before any weights are loaded. It also finds the faults that would end it late."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from huggingface_hub import try_to_load_from_cache
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification

from telltale.backends.local.runtime import no_template
from telltale.errors import TelltaleError
from telltale.models.catalogue import readable_size
from telltale_training.corpus import Passage
from telltale_training.methods import CLASSIFIERS, SHOTS, TUNED, Method
from telltale_training.recipe import Source
from telltale_training.running.job import Job
from telltale_training.running.machine import Machine
from telltale_training.running.shapes import Shape, skeleton
from telltale_training.tuning.examples import Example, examples
from telltale_training.tuning.lora import with_adapter
from telltale_training.tuning.weights import load_tokenizer, located

_BYTES_PER_WEIGHT = {"Q8_0": 1.07, "Q4_K_M": 0.65}
_TOKENS_PER_WORD = 1.35
_SHARE_OF_PEAK = {"gpu": 0.25, "cpu": 0.7}
_WRITING_COST = {"gpu": 200, "cpu": 15}
"""How many tokens a model reads in the time that it takes to write one."""


@dataclass(frozen=True)
class Step:
    name: str
    seconds: float | None = None
    """None where it cannot be told, as for a server."""
    memory: int = 0
    """On the GPU, if there is one."""


class Estimate:
    def __init__(self, job: Job, machine: Machine) -> None:
        self._job, self._recipe, self._machine = job, job.recipe, machine
        self._device = "gpu" if machine.gpu else "cpu"
        self.steps = list(self._steps())

    @property
    def disk(self) -> int:
        """For the merged weights, the GGUF files, and one unquantised GGUF at a time."""
        recipe = self._recipe
        models = len(recipe.exported) * len(recipe.adapters)
        each = 2 + sum(_BYTES_PER_WEIGHT[kind] for kind in recipe.export.gguf)
        return int(self._shape.parameters * (models * each + 2 * bool(recipe.export.gguf))) if models else 0

    def shortages(self) -> Iterator[str]:
        machine, recipe = self._machine, self._recipe
        greediest = max(self.steps, key=lambda step: step.memory)
        if greediest.memory > machine.device_memory:
            kind = "GPU memory" if machine.gpu else "memory"
            yield _short(greediest.name, kind, greediest.memory, machine.device_memory) + (
                " Use a smaller model, fewer bits or a smaller batch_size."
            )
        if recipe.exported and (merging := 2 * self._shape.parameters) > machine.memory:
            yield _short("Merging", "memory", merging, machine.memory) + " To skip it: --set 'export.methods=[]'"
        written = sum(path.stat().st_size for path in self._job.out.glob("*/*/**/*") if path.is_file())
        if (needed := self.disk - written + self._download()) > machine.disk:
            yield _short("The run", "disk space", needed, machine.disk) + " Export less, or choose another --out."

    def _steps(self) -> Iterator[Step]:
        recipe, splits = self._recipe, self._job.splits
        forms, answers = len(recipe.forms), recipe.answers
        written = answers.runs * 4 * (answers.decoding == "free")
        if Method.CURRICULUM in recipe.methods:
            yield self._asking("Counting traits", recipe.prompting, [*splits.train] * forms, 12)
        for method in recipe.among(TUNED):
            yield self._tuning(method)
        for method in recipe.among(CLASSIFIERS):
            yield self._classifying(method)
        for method in recipe.among([*TUNED, *SHOTS]):
            source = recipe.prompting if method in SHOTS else Source()
            yield self._asking(f"Testing {method}", source, [*splits.test] * forms, written)
        for method in recipe.among([Method.COMMONEST, Method.BUILTIN]):
            yield Step(f"Testing {method}")
        if recipe.analysis.enabled:
            yield self._asking("Describing the test passages", recipe.analysis, splits.test, 20)
        for method in recipe.exported:
            yield Step(f"Exporting {method}")

    def _asking(self, name: str, source: Source, passages: Sequence[Passage], written: int) -> Step:
        """The instructions come first and are read once, so only the passages cost time."""
        if not _is_the_recipes(source):
            return Step(name)
        tokens = _tokens(passages) + len(passages) * written * _WRITING_COST[self._device]
        memory = self._shape.to_answer(self._recipe.bits, self._machine.gpu)
        return Step(name, self._seconds(self._shape, 2 * tokens), memory)

    def _tuning(self, method: Method) -> Step:
        tuning, shape, (lessons, trained) = self._recipe.tuning, self._shape, self._lessons
        staged = method is not Method.FINE_TUNED and tuning.stage_epochs
        epochs = sum(staged) / 2 if staged else tuning.epochs
        lengths = [len(each.given) + len(each.wanted) for each in lessons]
        seconds = self._seconds(shape, (6 if tuning.recompute_activations else 4) * epochs * sum(lengths))
        weights, answer = shape.weights(self._recipe.bits, self._machine.gpu), max(len(each.wanted) for each in lessons)
        memory = shape.to_train(weights, trained, tuning, max(lengths), answer)
        return Step(f"Training {method}", seconds / self._machine.processes, memory)

    def _classifying(self, method: Method) -> Step:
        settings, splits = self._recipe.classifiers, self._job.splits
        shape = Shape.of(skeleton(getattr(settings, method), AutoModelForSequenceClassification))
        passes = 6 * settings.epochs * _tokens(splits.train) / self._machine.processes + 2 * _tokens(splits.test)
        longest = min(max(_tokens([passage]) for passage in splits.train), shape.context)
        memory = shape.to_train(0, shape.parameters, settings, longest, 0)
        return Step(f"Training and testing {method}", self._seconds(shape, passes * len(self._recipe.forms)), memory)

    def _seconds(self, shape: Shape, operations_per_weight: float) -> float:
        speed = self._machine.speed * _SHARE_OF_PEAK[self._device]
        return operations_per_weight * (shape.parameters - shape.embeddings) / speed

    def _download(self) -> int:
        model = self._recipe.model
        if not self._loads_model or Path(located(model)).is_dir():
            return 0
        cached = (try_to_load_from_cache(model, name) for name in ("model.safetensors", "model.safetensors.index.json"))
        return 0 if any(isinstance(path, str) for path in cached) else 2 * self._shape.parameters

    @property
    def _loads_model(self) -> bool:
        return bool(self._recipe.among(TUNED)) or any(map(_is_the_recipes, self._recipe.sources))

    @cached_property
    def _shape(self) -> Shape:
        return Shape.of(skeleton(self._recipe.model, AutoModelForCausalLM))

    @cached_property
    def _lessons(self) -> tuple[list[Example], int]:
        """Every adapter's examples, and how many parameters an adapter has."""
        job, recipe = self._job, self._recipe
        tokenizer = load_tokenizer(recipe.model)
        if not tokenizer.chat_template:
            raise no_template()
        lessons = [
            each for forms in recipe.adapters.values() for each in examples(job, forms, job.splits.train, tokenizer)
        ]
        for each in lessons:
            if (length := len(each.given) + len(each.wanted)) > self._shape.context:
                cause = f"needs {length:,} tokens, and the model takes {self._shape.context:,}. Set data.most_words."
                raise TelltaleError("too_long", f"The training passage {each.id} {cause}")
        adapted = with_adapter(skeleton(recipe.model, AutoModelForCausalLM), recipe)
        return lessons, adapted.get_nb_trainable_parameters()[0]


def _is_the_recipes(source: Source) -> bool:
    return source.backend == "transformers" and not source.model


def _tokens(passages: Sequence[Passage]) -> int:
    return int(_TOKENS_PER_WORD * sum(len(passage.text.split()) for passage in passages))


def _short(step: str, kind: str, needed: int, free: int) -> str:
    return f"{step} needs about {readable_size(needed)} of {kind}, and {readable_size(free)} is free."
