"""The rows of a JSONL or CSV file, before anything is known of their columns."""

import csv
import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from telltale.errors import TelltaleError
from telltale.limits import MAX_FILE_BYTES
from telltale.tables.lines import read_lines
from telltale.tables.row import filled, folded

_ANNOTATIONS = ("tics", "evidence", "reasons", "also")


class Record(NamedTuple):
    line: int
    fields: dict[str, Any]
    """By the column's name in lower case."""


def read_records(path: Path) -> Iterator[Record]:
    readers = {".jsonl": _json_lines, ".ndjson": _json_lines, ".csv": _delimited, ".tsv": _delimited}
    with path.open("rb") as file:
        if path.suffix.lower() not in readers:
            raise TelltaleError("unknown_format", f"The name of a data file must end in one of: {', '.join(readers)}.")
        if file.peek(1):
            yield from readers[path.suffix.lower()](read_lines(file))


def bad_row(line: int, cause: object) -> TelltaleError:
    return TelltaleError("bad_row", f"line {line}: {cause}")


def _json_lines(lines: Iterator[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if not (written := line.lstrip("\ufeff").strip()):
            continue
        try:
            fields = json.loads(written, strict=False, parse_constant=lambda _: None)
        except (RecursionError, ValueError):
            fields = None
        if not isinstance(fields, dict):
            raise bad_row(number, "This is not one whole JSON object.")
        labels = fields["labels"] if isinstance(fields.get("labels"), dict) else {}
        yield Record(number, {folded(name): value for name, value in (fields | labels).items()})


def _delimited(lines: Iterator[str]) -> Iterator[Record]:
    """A spreadsheet has no spans, so a column that is named like an annotation holds notes, and is left out."""
    csv.field_size_limit(MAX_FILE_BYTES)
    header = next(lines, "")
    rows = csv.reader(chain([header], lines), delimiter=max(",;\t", key=header.count), strict=True)
    line = 1
    try:
        names = [folded(name) for name in next(rows, ())]
        if twice := [name for name in names if name and names.count(name) > 1]:
            raise bad_row(line, f"More than one column is named {twice[0]!r}.")
        line = rows.line_num + 1
        for cells in rows:
            if filled(cells[len(names) :]):
                raise bad_row(line, "There are more cells than columns. Put the text in quotation marks.")
            if filled(cells):
                named = zip(names, chain(cells, [""] * len(names)), strict=False)
                yield Record(line, {name: cell for name, cell in named if name not in _ANNOTATIONS})
            line = rows.line_num + 1
    except csv.Error as error:
        raise bad_row(line, "A quotation mark is out of place.") from error
