"""The little that differs between local libraries. `LocalModel` builds everything else on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from telltale.backends.protocol import BackendError

if TYPE_CHECKING:
    from llguidance import LLTokenizer

MANIFEST = "telltale.json"

LARGEST_CONTEXT = 6144
"""Room for the definitions, a whole section and the reply. A model's full context could take gigabytes."""

Logits = NDArray[np.float32]
Messages = list[dict[str, str]]


@dataclass(frozen=True)
class Description:
    context_size: int
    batch_size: int
    manifest: Path | None


class Runtime(Protocol):
    description: Description
    vocabulary: "LLTokenizer"
    endings: Sequence[int]
    """The tokens that end a reply."""

    def render(self, messages: Messages) -> str:
        """The chat in the model's own template, up to where its reply begins."""

    def encode(self, chat: str) -> list[int]:
        """Tokens, with the spellings of chat markers read as markers."""

    def next_logits(self, rows: Sequence[list[int]]) -> Logits:
        """The scores for the token after each row. A start that it shares with the last call is not read again."""


def manifest_path(model: Path) -> Path:
    """Where the manifest of a model's folder or GGUF file belongs."""
    return model / MANIFEST if model.is_dir() else model.with_suffix(f".{MANIFEST}")


def shared_length(*rows: Sequence[int]) -> int:
    """How many tokens all the rows begin with."""
    shortest = min(map(len, rows))
    table = np.array([row[:shortest] for row in rows])
    differs = np.flatnonzero((table != table[0]).any(axis=0))
    return int(differs[0]) if differs.size else shortest


def no_template() -> BackendError:
    return BackendError("bad_model", "This model has no chat template. Use its chat or instruct version.")
