"""Labelled passages, in the corpus format that docs/training.md describes."""

import json
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from telltale.errors import TelltaleError
from telltale.taxonomy import Form, Label, Tic
from telltale.text.ranges import Range


@dataclass(frozen=True)
class Passage:
    id: str
    domain: str
    source: str
    text: str
    labels: Mapping[Form, Label]
    tics: tuple[tuple[Tic, Range], ...]
    evidence: Mapping[Form, tuple[Range, ...]]
    also: tuple[Label, ...]
    reasons: Mapping[Form, str] = field(default_factory=dict)

    def drawn(self, share: float) -> bool:
        """Whether the passage falls in a fixed sample of this share. The halves of a minimal pair fall together."""
        pair = self.source if self.source.rpartition("-")[2].isdigit() else self.id
        return zlib.crc32(pair.encode()) % 1000 < share * 1000


def short_first(passages: Iterable[Passage], words: int) -> list[Passage]:
    """Those of up to this many words in their order, and then the others by length."""
    return sorted(passages, key=lambda passage: max(len(passage.text.split()), words))


def read_passages(path: Path, books: Path | None = None) -> list[Passage]:
    """Read a file of passages. One without `text` has the id `book@start-end`, and is cut from that file in `books`."""
    book = cache(lambda name: ((books or path.parent) / f"{name}.txt").read_bytes().decode())
    passages = []
    with path.open(encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            try:
                row = json.loads(line)
                if "text" not in row:
                    name, _, offsets = row["id"].partition("@")
                    row["text"] = Range(*map(int, offsets.split("-"))).of(book(name))
                passages.append(_passage(row))
            except (KeyError, TypeError, ValueError) as error:
                raise TelltaleError("bad_row", f"{path}, line {number}: not a labelled passage ({error!r}).") from error
    return passages


def _passage(row: dict[str, Any]) -> Passage:
    def located(span: dict[str, Any]) -> Range:
        if not 0 <= span["start"] < span["end"] <= len(row["text"]):
            raise ValueError(f"the span {span['start']}-{span['end']} is outside the text")
        return Range(span["start"], span["end"])

    return Passage(
        id=row["id"],
        domain=row["domain"],
        source=row["source"],
        text=row["text"],
        labels={form: Label(row["labels"][form]) for form in Form},
        tics=tuple((Tic(span["tic"]), located(span)) for span in row["tics"]),
        evidence={Form(form): tuple(map(located, spans)) for form, spans in row["evidence"].items()},
        also=tuple(map(Label, row["also"])),
        reasons={Form(form): reason for form, reason in row.get("reasons", {}).items()},
    )
