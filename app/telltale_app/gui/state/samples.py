"""The texts that an empty window offers."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

from telltale import Kind


@dataclass(frozen=True)
class Sample:
    title: str
    kind: Kind
    text: str


def samples() -> list[Sample]:
    entries = tomllib.loads((files("telltale_resources") / "samples.toml").read_text(encoding="utf-8"))
    return [Sample(entry["title"], Kind(kind), entry["text"].strip()) for kind, entry in entries.items()]
