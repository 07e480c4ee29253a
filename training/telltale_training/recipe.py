"""The settings of a run. docs/training.md explains each."""

import tomllib
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from telltale.documents.faults import naming
from telltale.errors import TelltaleError
from telltale.taxonomy import Form, Habit, Tic

VERSION = 1
JOINT = "joint"

_BUNDLED = Path(__file__).with_name("recipes")

Item = TypeVar("Item")
Distinct = Annotated[tuple[Item, ...], AfterValidator(lambda items: tuple(dict.fromkeys(items)))]
Share = Annotated[float, Field(ge=0, lt=1)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]
Column = Literal["id", "text", "domain", "source", "group", "split"] | Form
Order = Literal["curriculum", "random_halves", "fine_tuned"]
Quantisation = Literal["Q8_0", "Q4_K_M"]


class Method(StrEnum):
    """A way of labelling a passage that a run can compare, in the order of a report's columns."""

    CURRICULUM = "curriculum"
    RANDOM_HALVES = "random_halves"
    FINE_TUNED = "fine_tuned"
    ZERO_SHOT = "zero_shot"
    ONE_SHOT = "one_shot"
    THREE_SHOT = "three_shot"
    BERT = "bert"
    MODERNBERT = "modernbert"
    COMMONEST = "commonest"
    LABEL_RATES = "label_rates"
    BUILTIN = "builtin"
    READER = "reader"


TUNED = (Method.CURRICULUM, Method.RANDOM_HALVES, Method.FINE_TUNED)
SHOTS = {Method.ZERO_SHOT: 0, Method.ONE_SHOT: 1, Method.THREE_SHOT: 3}
CLASSIFIERS = (Method.BERT, Method.MODERNBERT)
UNTRAINED = (Method.COMMONEST, Method.LABEL_RATES, Method.BUILTIN)
DEFAULT_METHODS = (*TUNED, *SHOTS, *CLASSIFIERS, Method.COMMONEST, Method.BUILTIN)


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class DataSettings(_Table):
    columns: dict[Column, str] = {}
    domains: Annotated[Distinct[str], Field(min_length=1)] | Literal["all"] = ("fiction",)
    whole_sources: bool = True
    seed: Seed | None = None
    validation_share: Share = 0.1
    test_share: Share = 0.25
    most_words: PositiveInt | None = None
    most_train: PositiveInt | None = None
    most_validation: PositiveInt | None = None
    most_test: PositiveInt | None = None

    @property
    def default_domain(self) -> str:
        return "fiction" if self.domains == "all" else self.domains[0]


class BackendSettings(_Table):
    """A model on one of the editor's backends. With no `model`, it is the recipe's."""

    backend: Literal["transformers", "llama", "openai"] = "transformers"
    model: str | None = None
    base_url: str | None = None


class AnswerSettings(_Table):
    runs: PositiveInt = 5
    temperature: float = Field(default=0.7, ge=0)
    top_p: float = Field(default=0.9, gt=0, le=1)
    decoding: Literal["free", "letters"] = "free"
    max_tokens: PositiveInt = 16


class Schedule(_Table):
    epochs: PositiveInt = 3
    learning_rate: PositiveFloat = 2e-4
    warmup: Share = 0
    batch_size: PositiveInt = 1
    accumulation: PositiveInt = 8
    checkpoint_steps: PositiveInt = 10
    recompute_activations: bool = False


class TuningSettings(Schedule):
    joint: bool = False
    letters: bool = False
    balance: float = Field(default=0.5, ge=0, le=1)
    also_share: Share = 0.2
    candidates: Literal["counts", "labels"] = "counts"
    stage_epochs: tuple[PositiveInt, PositiveInt] | None = None
    rank: PositiveInt = 8
    alpha: PositiveInt = 8
    dropout: Share = 0
    frozen_layers: NonNegativeInt = 0
    targets: tuple[str, ...] | Literal["all-linear"] = ("q_proj", "v_proj")
    recompute_activations: bool = True

    def epochs_of(self, method: Method) -> tuple[int, ...]:
        """In each of its stages."""
        return (self.epochs,) if method is Method.FINE_TUNED else self.stage_epochs or (self.epochs, self.epochs)


class ClassifierSettings(Schedule):
    bert: str = "google-bert/bert-base-uncased"
    modernbert: str = "answerdotai/ModernBERT-base"
    order: Order = "fine_tuned"
    learning_rate: PositiveFloat = 5e-5
    batch_size: PositiveInt = 8
    accumulation: PositiveInt = 1
    checkpoint_steps: PositiveInt = 50


class ReaderSettings(Schedule):
    learning_rate: PositiveFloat = 1.8e-4
    warmup: Share = 0.05
    batch_size: PositiveInt = 8
    accumulation: PositiveInt = 1
    checkpoint_steps: PositiveInt = 100
    head_rate: PositiveFloat = 7e-4
    layer_decay: float = Field(default=0.92, gt=0, le=1)
    frozen_layers: NonNegativeInt = 2
    vocabulary: PositiveInt = 44_000


class CalibrationSettings(_Table):
    name: str = "reader"
    threshold: Share = 0.4
    thresholds: dict[Tic | Habit | Literal["strength"], Share] = {}
    rare_label_boost: Share = 0
    temper: PositiveFloat = 1


class AnalysisSettings(BackendSettings):
    enabled: bool = True


class ExportSettings(_Table):
    methods: Distinct[Order] | None = None
    gguf: Distinct[Quantisation] = ("Q8_0", "Q4_K_M")
    sample: PositiveInt = 20
    least_agreement: float = Field(default=0.8, ge=0, le=1)


class Recipe(_Table):
    version: int = Field(default=VERSION, le=VERSION)
    model: str = Field(min_length=1)
    bits: Literal[4, 8, 16] = 8
    seed: Seed = 1
    forms: Distinct[Form] = Field(default=tuple(Form), min_length=1)
    methods: Distinct[Method] = Field(default=DEFAULT_METHODS, min_length=1)
    paper_model: Literal["Llama3.1-8B", "Llama3.3-70B", "Mistral-7B", "Phi3-medium", "GPT-4o mini", "o3-mini"] = (
        "Llama3.1-8B"
    )
    explanations: NonNegativeInt = 0
    data: DataSettings = DataSettings()
    prompting: BackendSettings = BackendSettings()
    answers: AnswerSettings = AnswerSettings()
    tuning: TuningSettings = TuningSettings()
    classifiers: ClassifierSettings = ClassifierSettings()
    reader: ReaderSettings = ReaderSettings()
    calibration: CalibrationSettings = CalibrationSettings()
    analysis: AnalysisSettings = AnalysisSettings()
    export: ExportSettings = ExportSettings()

    @property
    def adapters(self) -> dict[str, tuple[Form, ...]]:
        """Each adapter's name, and the forms that it learns."""
        return {JOINT: self.forms} if self.tuning.joint else {form.value: (form,) for form in self.forms}

    @property
    def split_seed(self) -> int:
        return self.seed if self.data.seed is None else self.data.seed

    @property
    def has_curriculum(self) -> bool:
        return any(self.order(method) is Method.CURRICULUM for method in self.methods)

    @property
    def counts_traits(self) -> bool:
        return self.has_curriculum and self.tuning.candidates == "counts"

    @property
    def exported(self) -> list[Method]:
        return self.among(TUNED)[:1] if self.export.methods is None else self.among(self.export.methods)

    @property
    def backends(self) -> list[BackendSettings]:
        """The untuned models that the run prompts."""
        prompted = self.counts_traits or bool(self.among(SHOTS))
        return [self.prompting] * prompted + [self.analysis] * self.analysis.enabled

    def order(self, method: Method) -> Method:
        """The tuned method whose stages this one trains in."""
        return Method(self.classifiers.order) if method in CLASSIFIERS else method

    def among(self, methods: Collection[str]) -> list[Method]:
        """Those of the methods that this recipe runs."""
        return [method for method in Method if method in self.methods and method in methods]


def bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_BUNDLED.glob("*.toml"))}


def find_recipe(name: str) -> Path:
    if name not in bundled() and not Path(name).is_file():
        raise TelltaleError("no_recipe", f"{name} is neither a file nor a bundled recipe: {', '.join(bundled())}.")
    return bundled().get(name, Path(name))


def read_recipe(name: str, changes: Iterable[str] = ()) -> Recipe:
    """A bundled recipe or a file, with each `table.key=value` in `changes` applied."""
    path = find_recipe(name)
    with naming(name):
        try:
            fields = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise TelltaleError("bad_recipe", f"This is not TOML in UTF-8: {error}.") from error
        for change in changes:
            key, equals, value = change.partition("=")
            if not equals:
                raise TelltaleError("usage", f"--set takes KEY=VALUE, and {change!r} has no value.")
            fields = _changed(fields, key.strip().split("."), _value(value.strip()))
        try:
            return Recipe.model_validate(fields)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(part for part in map(str, fault["loc"]) if "[" not in part)
            cause = "There is no such setting" if fault["type"] == "extra_forbidden" else fault["msg"]
            raise TelltaleError("bad_recipe", f"{place}: {cause}.") from error


def _changed(table: object, keys: Sequence[str], value: object) -> Any:
    if not keys:
        return value
    fields = table if isinstance(table, dict) else {}
    return {**fields, keys[0]: _changed(fields.get(keys[0]), keys[1:], value)}


def _value(written: str) -> object:
    """A TOML value. Quotation marks are a nuisance in a shell, so words need none, even in a list."""
    try:
        return tomllib.loads(f"value = {written}")["value"]
    except tomllib.TOMLDecodeError:
        if written.startswith("[") and written.endswith("]"):
            return [item.strip() for item in written[1:-1].split(",")]
        return written
