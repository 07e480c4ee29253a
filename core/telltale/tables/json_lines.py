"""JSON Lines: one object on each line."""

import json
from collections.abc import Iterator
from typing import Any, BinaryIO

from telltale.errors import TelltaleError
from telltale.tables.lines import read_lines
from telltale.tables.row import Row, folded, no_column


def read(file: BinaryIO, column: str) -> Iterator[Row]:
    for number, line in enumerate(read_lines(file), 1):
        if record := line.lstrip("\ufeff").strip():  # Files that were joined keep a byte order mark each.
            if number == 1 and (record == "{" or record.startswith("[")):
                raise TelltaleError("not_json_lines", "This is ordinary JSON. Save it with one object on each line.")
            yield _row(record, number, column)


def json_object(line: str) -> dict[str, Any] | None:
    try:
        fields = json.loads(line, strict=False, parse_constant=lambda _: None)  # pandas writes NaN for a blank.
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None


def _row(line: str, number: int, column: str) -> Row:
    if (fields := json_object(line)) is None:
        return Row(None, "", TelltaleError("bad_row", f"Line {number} is not one whole JSON object."))
    named = {**{folded(name): value for name, value in fields.items()}, **fields}
    key = column if column in fields else folded(column)
    if key not in named:
        return Row(named.get("id"), "", no_column(column, [list(fields)]))
    if not isinstance(named[key], str | None):
        return Row(named.get("id"), "", TelltaleError("bad_row", f"On line {number}, {column!r} is not a string."))
    return Row(named.get("id"), named[key] or "")
