"""Labelled passages, from files in the corpus format or from spreadsheets. docs/training.md describes both."""

import csv
import re
import string
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from telltale.documents.faults import naming
from telltale.errors import TelltaleError
from telltale.limits import MAX_FILE_BYTES
from telltale.tables.json_lines import json_object
from telltale.tables.lines import read_lines
from telltale.tables.row import filled, folded
from telltale.taxonomy import Form, Habit, Label, Tic
from telltale.text.ranges import Range
from telltale_training.recipe import DataSettings

STARTER = Path(__file__).with_name("starter.jsonl")
MOST_CHARACTERS = 100_000

_SPLITS = {
    **dict.fromkeys(("train", "training", "train/valid"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}

Records = Iterator[tuple[int, dict[str, Any]]]
"""Each row's line, and its fields by their names in lower case."""


@dataclass(frozen=True)
class Passage:
    """Habits, strengths and cuts are None where they were not labelled, which is not the same as having none."""

    id: str
    domain: str
    source: str
    text: str
    labels: Mapping[Form, Label]
    tics: tuple[tuple[Tic, Range], ...] = ()
    evidence: Mapping[Form, tuple[Range, ...]] = field(default_factory=dict)
    also: tuple[Label, ...] = ()
    reasons: Mapping[Form, str] = field(default_factory=dict)
    group: str = field(default="", repr=False)
    habits: tuple[tuple[Habit, Range], ...] | None = field(default=None, repr=False)
    strengths: tuple[Range, ...] | None = field(default=None, repr=False)
    cuts: tuple[Range, ...] | None = field(default=None, repr=False)
    praise: tuple[Range, ...] = field(default=(), repr=False)
    """The overstatements that praise."""
    split: str | None = field(default=None, repr=False)
    place: str = field(default="", repr=False, compare=False)
    """The file and the line, for a message."""

    def candidates(self, form: Form) -> set[Label]:
        """The form's unreliable labels of which the passage shows some trait."""
        return {self.labels[form], *self.also} & set(form.labels) - {Label.NONE}

    def explains(self, form: Form) -> bool:
        return bool(self.evidence.get(form) and self.reasons.get(form))


class _Offsets(BaseModel):
    start: int
    end: int


class _TicOffsets(_Offsets):
    tic: Tic


class _HabitOffsets(_Offsets):
    habit: Habit
    praise: bool = False


class _Annotations(BaseModel):
    tics: list[_TicOffsets] = []
    evidence: dict[Form, list[_Offsets]] = {}
    reasons: dict[Form, str] = {}
    also: list[Label] = []
    habits: list[_HabitOffsets] | None = None
    strengths: list[_Offsets] | None = None
    cuts: list[_Offsets] | None = None


def read_passages(
    *paths: Path, books: Path | None = None, data: DataSettings | None = None, forms: Sequence[Form] = tuple(Form)
) -> list[Passage]:
    """From files, and from the files in folders. A row with no text and the id `book@start-end` is cut from a book."""
    passages: dict[str, Passage] = {}
    files = [file for path in paths for file in _files(path)]
    book = cache(lambda name: _book(name, books))
    for path in files:
        with naming(path):
            for line, fields in _records(path):
                name = f"{path}:" * (len(files) > 1) + f"line-{line}"
                try:
                    passage = _passage(fields, name, f"{path}, line {line}", data or DataSettings(), forms, book)
                except ValidationError as error:
                    fault = error.errors()[0]
                    raise _bad_row(line, f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}.") from error
                except ValueError as error:
                    raise _bad_row(line, error) from error
                if (first := passages.setdefault(passage.id, passage)) is not passage:
                    raise _bad_row(line, f"The id {passage.id!r} is also in {first.place}.")
    return list(passages.values())


def short_first(passages: Iterable[Passage], words: int) -> list[Passage]:
    """Those of up to this many words in their order, and then the others by length."""
    return sorted(passages, key=lambda passage: max(len(passage.text.split()), words))


def letters(form: Form) -> dict[str, Label]:
    """The paper's."""
    return dict(zip(string.ascii_uppercase, form.labels, strict=False))


def parse_label(form: Form, written: str) -> Label:
    """A name or a letter. The paper's prompts give "reliable" the last letter, and its tables give it R."""
    plain = unicodedata.normalize("NFKD", written).encode("ascii", "ignore").decode().lower()
    known = {spelling: label for letter, label in letters(form).items() for spelling in (letter.lower(), label)}
    if label := (known | {"r": Label.NONE, "reliable": Label.NONE}).get("_".join(re.findall(r"\w+", plain))):
        return label
    choices = ", ".join(f"{letter} or {label}" for letter, label in letters(form).items())
    raise ValueError(f"{written[:40]!r} is no {form} label. Use {choices}.")


def _passage(
    fields: dict[str, Any], name: str, place: str, data: DataSettings, forms: Sequence[Form], book: Callable[[str], str]
) -> Passage:
    def cell(role: Any, *, needed: bool = False) -> str:
        column = data.columns.get(role, str(role))
        if folded(column) not in fields and (needed or role in data.columns):
            seen = ", ".join(each[:30] for each in list(fields)[:12])
            raise ValueError(f"There is no column {column!r} among: {seen}. Name it in data.columns.{role}.")
        if isinstance(value := fields.get(folded(column)), dict | list):
            raise ValueError(f"{column!r} is not a string.")
        written = "" if value is None else str(value)
        if needed and not written.strip():
            raise ValueError(f"{column!r} is empty.")
        return written.encode(errors="replace").decode()  # No tokenizer takes half an emoji.

    def within(text: str, span: _Offsets) -> Range:
        if not 0 <= span.start < span.end <= len(text):
            raise ValueError(f"The span {span.start}-{span.end} is not within the text's {len(text)} characters.")
        return Range(span.start, span.end)

    if not cell("text") and (cut := re.fullmatch(r"(?P<book>.+)@(?P<start>\d+)-(?P<end>\d+)", cell("id"))):
        text = within(book(cut["book"]), _Offsets.model_validate(cut.groupdict())).of(book(cut["book"]))
    else:
        text = cell("text", needed=True)
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"The text is longer than the limit of {MOST_CHARACTERS:,} characters.")
    if (split := folded(cell("split"))) and split not in _SPLITS:
        raise ValueError(f"{split[:40]!r} is no split. Use train, validation or test.")
    notes = _Annotations.model_validate({key: value for key, value in fields.items() if value is not None})
    return Passage(
        id=cell("id").strip() or name,
        domain=folded(cell("domain") or data.default_domain),
        source=cell("source").strip(),
        text=text,
        labels={form: parse_label(form, cell(form, needed=True)) for form in forms},
        tics=tuple((span.tic, within(text, span)) for span in notes.tics),
        evidence={form: tuple(within(text, span) for span in spans) for form, spans in notes.evidence.items()},
        also=tuple(notes.also),
        reasons=notes.reasons,
        group=cell("group").strip(),
        habits=None if notes.habits is None else tuple((span.habit, within(text, span)) for span in notes.habits),
        strengths=None if notes.strengths is None else tuple(within(text, span) for span in notes.strengths),
        cuts=None if notes.cuts is None else tuple(within(text, span) for span in notes.cuts),
        praise=tuple(within(text, span) for span in notes.habits or () if span.praise),
        split=_SPLITS.get(split),
        place=place,
    )


def _book(name: str, folder: Path | None) -> str:
    if folder is None or not (folder / f"{name}.txt").is_file():
        raise ValueError(f"There is no text. Give --books the folder that holds {name}.txt, to cut it from.")
    return (folder / f"{name}.txt").read_bytes().decode()  # Offsets count each line's end as it is in the file.


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if found := sorted(file for file in path.glob("[!.]*") if file.suffix.lower() in _FORMATS):
        return found
    raise TelltaleError("no_data", f"{path} holds no file that ends in one of: {', '.join(_FORMATS)}.")


def _records(path: Path) -> Records:
    with path.open("rb") as file:
        if not (read := _FORMATS.get(path.suffix.lower())):
            raise TelltaleError("unknown_format", f"The name of a data file must end in one of: {', '.join(_FORMATS)}.")
        records = list(read(read_lines(file))) if file.peek(1) else []
    if not records:
        raise TelltaleError("empty", "The file has no rows.")
    yield from records


def _json_lines(lines: Iterator[str]) -> Records:
    for number, line in enumerate(lines, 1):
        if not (written := line.lstrip("\ufeff").strip()):
            continue
        if (fields := json_object(written)) is None:
            raise _bad_row(number, "This is not one whole JSON object.")
        labels = fields["labels"] if isinstance(fields.get("labels"), dict) else {}
        yield number, {folded(name): value for name, value in (fields | labels).items()}


def _delimited(lines: Iterator[str]) -> Records:
    """A spreadsheet has no spans, so a column that is named like an annotation holds notes, and is left out."""
    csv.field_size_limit(MAX_FILE_BYTES)
    header, line = next(lines, ""), 1
    rows = csv.reader(chain([header], lines), delimiter=max(",;\t", key=header.count), strict=True)
    try:
        names = [folded(name) for name in next(rows, ())]
        if twice := [name for name in names if name and names.count(name) > 1]:
            raise _bad_row(line, f"More than one column is named {twice[0]!r}.")
        line = rows.line_num + 1
        for cells in rows:
            if filled(cells[len(names) :]):
                raise _bad_row(line, "There are more cells than columns. Put the text in quotation marks.")
            if filled(cells):
                named = zip_longest(names, cells, fillvalue="")
                yield line, {name: cell for name, cell in named if name not in _Annotations.model_fields}
            line = rows.line_num + 1
    except csv.Error as error:
        raise _bad_row(line, "A quotation mark is out of place.") from error


def _bad_row(line: int, cause: object) -> TelltaleError:
    return TelltaleError("bad_row", f"line {line}: {cause}")


_FORMATS = {".jsonl": _json_lines, ".ndjson": _json_lines, ".csv": _delimited, ".tsv": _delimited}
