"""Records become passages, or an error that names the line and the cause."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from telltale.documents.faults import naming
from telltale.errors import TelltaleError
from telltale.tables.row import folded
from telltale.taxonomy import Form, Label, Tic
from telltale.text.ranges import Range
from telltale_training.corpus import Passage
from telltale_training.data.labels import parse_label
from telltale_training.data.records import Record, bad_row, read_records
from telltale_training.recipe import Data

MOST_CHARACTERS = 100_000


class Split(StrEnum):
    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test"


_SPLITS = {
    **dict.fromkeys(("train", "training", "train/valid"), Split.TRAIN),
    **dict.fromkeys(("validation", "valid", "val", "dev"), Split.VALIDATION),
    **dict.fromkeys(("test", "testing"), Split.TEST),
}


@dataclass(frozen=True)
class Row:
    place: str
    passage: Passage
    split: Split | None


class _Span(BaseModel):
    start: int
    end: int

    def within(self, text: str) -> Range:
        if not 0 <= self.start < self.end <= len(text):
            raise ValueError(f"The span {self.start}-{self.end} is not within the text's {len(text)} characters.")
        return Range(self.start, self.end)


class _TicSpan(_Span):
    tic: Tic


class _Annotations(BaseModel):
    tics: list[_TicSpan] = []
    evidence: dict[Form, list[_Span]] = {}
    reasons: dict[Form, str] = {}
    also: list[Label] = []


def read_rows(path: Path, data: Data, forms: Sequence[Form]) -> list[Row]:
    rows, lines = [], dict[str, int]()
    with naming(path):
        for record in read_records(path):
            try:
                row = _row(path, record, data, forms)
            except ValidationError as error:
                fault = error.errors()[0]
                raise bad_row(record.line, f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}.") from error
            except ValueError as error:
                raise bad_row(record.line, error) from error
            if (first := lines.setdefault(row.passage.id, record.line)) != record.line:
                raise bad_row(record.line, f"The id {row.passage.id!r} is also on line {first}.")
            rows.append(row)
        if not rows:
            raise TelltaleError("empty", "The file has no rows.")
    return rows


def _row(path: Path, record: Record, data: Data, forms: Sequence[Form]) -> Row:
    def cell(field: Any, *, needed: bool = False) -> str:
        column = data.columns.get(field, str(field))
        if folded(column) not in record.fields and (needed or field in data.columns):
            seen = ", ".join(name[:30] for name in list(record.fields)[:12])
            raise ValueError(
                f"There is no column {column!r} among: {seen}. Name it with --set data.columns.{field}=NAME"
            )
        value = record.fields.get(folded(column))
        if isinstance(value, dict | list):
            raise ValueError(f"{column!r} is not a string.")
        written = "" if value is None else str(value)
        if needed and not written.strip():
            raise ValueError(f"{column!r} is empty.")
        return written.encode(errors="replace").decode()  # No tokenizer takes half an emoji.

    text, split = cell("text", needed=True), folded(cell("split"))
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"The text is longer than the limit of {MOST_CHARACTERS:,} characters.")
    if split and split not in _SPLITS:
        raise ValueError(f"{split[:40]!r} is no split. Use one of: {', '.join(Split)}.")
    notes = _Annotations.model_validate({name: value for name, value in record.fields.items() if value is not None})
    name = cell("id").strip() or f"line-{record.line}"
    passage = Passage(
        id=name,
        domain=folded(cell("domain") or data.domains[0]),
        source=cell("source").strip(),
        text=text,
        labels={form: parse_label(form, cell(form, needed=True)) for form in forms},
        tics=tuple((span.tic, span.within(text)) for span in notes.tics),
        evidence={form: tuple(span.within(text) for span in spans) for form, spans in notes.evidence.items()},
        also=tuple(notes.also),
        reasons=notes.reasons,
    )
    return Row(f"{path}, line {record.line}", passage, _SPLITS.get(split))
