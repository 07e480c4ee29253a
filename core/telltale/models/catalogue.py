"""The models that Telltale offers to download."""

import os
from dataclasses import dataclass

from telltale_resources import FOLDER, read_table

SHIPPED_ADAPTER = FOLDER / "telltale-lora"
"""Our own LoRA adapter, which goes by its folder's name. In `scores.json` there, `domain_mean` has each form's measured
macro-F1 as a `value` and an `interval`, and `passages` says on how many."""


@dataclass(frozen=True)
class Listing:
    """One pinned file. Sizes are in bytes."""

    name: str
    title: str
    note: str
    repository: str
    revision: str
    file: str
    sha256: str
    size: int
    memory: int
    licence: str
    measured: bool

    @property
    def url(self) -> str:
        hub = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
        return f"{hub.rstrip('/')}/{self.repository}/resolve/{self.revision}/{self.file}"


def catalogue() -> tuple[Listing, ...]:
    """Every entry, with the default first."""
    return tuple(Listing(name, **fields) for name, fields in read_table("catalogue").items())


def readable_size(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
