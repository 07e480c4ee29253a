"""Tables of texts, read a row at a time."""

from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from telltale.documents.faults import naming
from telltale.errors import TelltaleError
from telltale.tables.row import Row

__all__ = ["Row", "read_rows"]

# Each names a module here with `read(file: BinaryIO, column: str) -> Iterator[Row]`.
_READERS = {
    ".jsonl": "json_lines",
    ".ndjson": "json_lines",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".txt": "delimited",
    ".xlsx": "workbook",
}


def read_rows(path: Path, text_column: str = "text") -> Iterator[Row]:
    """The rows that are not empty. One with no id gets its number among them, from 1.

    A bad row comes with its error. A bad file raises `TelltaleError`, naming the file and the cause.
    """
    with naming(path), path.open("rb") as file:
        if (reader := _READERS.get(path.suffix.lower())) is None:
            raise TelltaleError("unknown_format", f"A table's name must end in one of: {', '.join(_READERS)}.")
        rows = import_module(f"{__name__}.{reader}").read(file, text_column) if file.peek(1) else ()
        number = 0
        for number, row in enumerate(rows, 1):
            yield replace(row, id=number) if row.id in (None, "") else row
        if not number:
            raise TelltaleError("empty", "The file has no rows to check.")
