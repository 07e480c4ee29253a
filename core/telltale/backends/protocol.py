"""What the LLM engine needs from a language model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from telltale.errors import TelltaleError

Schema = Mapping[str, Any]
"""A JSON schema within OpenAI's strict subset: an object at the root, every field required, and no others allowed."""

MOST_REPEATS = 3
"""A local model that has written one entry of a JSON list this often is made to end the list there."""


def object_schema(fields: Mapping[str, Sequence[str] | Sequence[int]]) -> Schema:
    """For a reply in which each field has one of a few values."""
    kinds = {str: "string", int: "integer"}
    properties = {name: {"type": kinds[type(values[0])], "enum": list(values)} for name, values in fields.items()}
    return {"type": "object", "properties": properties, "required": list(fields), "additionalProperties": False}


class BackendError(TelltaleError):
    """A fault that every later text would meet too, such as a wrong key, no credit or a dead worker. It ends a batch.

    A fault of one request, such as a refusal or a time-out, is a plain `TelltaleError`, and a batch goes on.
    """


def stopped() -> BackendError:
    """What a call raises once its model has been closed."""
    return BackendError("stopped", "The deep read was stopped.")


@dataclass(frozen=True)
class Prompt:
    """A system message and a user message. Put what varies last: a model reads a repeated start only once."""

    system: str
    user: str


@dataclass(frozen=True)
class Sampling:
    """Random decoding. On a local model the same seed gives the same reply; a server may not promise that."""

    temperature: float
    top_p: float
    seed: int


@dataclass(frozen=True)
class Reply:
    text: str
    complete: bool = True
    """False if the limit on tokens cut the reply off."""


@dataclass(frozen=True)
class Question:
    """A prompt to be answered with one of a few capital letters."""

    prompt: Prompt
    letters: tuple[str, ...]
    lead: str = ""
    """The words before the letter, such as `Persona:`. A local model's reply is made to start with them (and a
    space, after a colon), so that questions can share a whole prompt. A server does that only for a trained model,
    and otherwise adds them to the user message as its last line."""


@dataclass(frozen=True)
class Answer:
    letter: str
    probabilities: Mapping[str, float] | None
    """The chance of each of the question's letters, summing to 1, or None if the backend cannot tell."""


class LanguageModel(Protocol):
    """Making one is instant: weights are loaded, and servers are called, on first use.

    Every method raises only `TelltaleError`, and none cuts a prompt short in silence.
    """

    @property
    def name(self) -> str:
        """The model's name for a report. It never holds a key."""

    @property
    def context_size(self) -> int:
        """How many tokens a prompt and its reply may have together. For a server it is a setting."""

    @property
    def concurrency(self) -> int:
        """How many threads may usefully call at once. More is safe, but they wait."""

    @property
    def batch_size(self) -> int:
        """How many texts are best sent in one call. It is 1 unless the backend computes them together."""

    @property
    def manifest(self) -> Path | None:
        """The file that says how the model was trained to be prompted, if it has one."""

    def count_tokens(self, text: str) -> int:
        """Exact for a local model. For a server it is an estimate that errs high."""

    def generate(
        self,
        prompts: Sequence[Prompt],
        *,
        max_tokens: int,
        schema: Schema | None = None,
        sampling: Sampling | None = None,
    ) -> list[Reply]:
        """One reply per prompt, greedy unless `sampling` is given. `max_tokens` does not count hidden reasoning.

        A local model cannot stray from `schema`, but a server may, so the caller validates.
        """

    def score(self, questions: Sequence[Question]) -> list[Answer]:
        """One answer per question: the likeliest letter, with no correction for the model's bias to some letters."""

    def close(self) -> None:
        """Release the model for good. Any thread may call this, at any time and more than once.

        Calls under way raise `stopped()` within a second, and so does every later call.
        """
