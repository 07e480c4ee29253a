"""CSV and its kin. The separator is the one that makes the text column's name a cell of its own."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import BinaryIO

from telltale.errors import TelltaleError
from telltale.limits import MAX_FILE_BYTES
from telltale.tables.lines import read_lines
from telltale.tables.row import HEADER_WITHIN, Header, Row, filled, find_header, no_column

# The first is in no text, so the commas in a table of one column separate nothing.
_SEPARATORS = ("\x1f", ",", ";", "\t", "|")


def read(file: BinaryIO, column: str) -> Iterator[Row]:
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = read_lines(file)
    head = list(islice(lines, HEADER_WITHIN)) or [""]
    separator, header, first_line = _layout(head, column)
    spaced = head[first_line - 1].count(f"{separator} ") == len(header.names) - 1 > 0
    records = csv.reader(chain(head[first_line:], lines), delimiter=separator, skipinitialspace=spaced, strict=True)
    while True:
        line = first_line + records.line_num + 1
        try:
            cells = next(records)
        except StopIteration:
            return
        except csv.Error:
            last = first_line + records.line_num
            lost = f" Lines {line} to {last} were not read." if last > line else ""
            yield Row(None, "", TelltaleError("bad_row", f"A quotation mark on line {line} is out of place.{lost}"))
        else:
            if filled(cells):
                yield _row(cells, header, line)


def _layout(head: Sequence[str], column: str) -> tuple[str, Header, int]:
    """The separator, the header, and how many lines come before the rows."""
    layouts, candidates = [], []
    for separator in _SEPARATORS:
        reader = csv.reader(head, delimiter=separator, skipinitialspace=True)
        ends, rows = zip(*((reader.line_num, cells) for cells in reader), strict=True)
        candidates += [cells for cells in rows[:5] if all(len(cell) < 60 for cell in cells)]
        if header := find_header(rows, column):
            layouts.append((separator, header, ends[header.row]))
    if not layouts:
        raise no_column(column, candidates)
    return max(layouts, key=lambda layout: len(layout[1].names))


def _row(cells: Sequence[str], header: Header, line: int) -> Row:
    found = dict(enumerate(cells))
    row_id = None if header.id is None else found.get(header.id)
    if filled(cells[len(header.names) :]):
        message = f"Line {line} has more cells than the header. Put a text that holds the separator in quotation marks."
        return Row(row_id, "", TelltaleError("bad_row", message))
    return Row(row_id, found.get(header.text, ""))
