"""Excel workbooks."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from typing import BinaryIO

import openpyxl
from openpyxl.utils.escape import unescape

from telltale.documents.archive import Archive
from telltale.documents.faults import parsing
from telltale.errors import TelltaleError
from telltale.tables.row import HEADER_WITHIN, Header, Row, filled, find_header, no_column

_FAILED_FORMULAS = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")


def read(file: BinaryIO, column: str) -> Iterator[Row]:
    """The rows of every visible sheet that has the column."""
    warnings.filterwarnings("ignore", module="openpyxl")  # It warns of styles and extensions, which are not read.
    with parsing("an Excel workbook"):
        Archive(file)
        with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
            heads, found = [], False
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                sheet.reset_dimensions()  # Many programs state a wrong size, which would cut off rows.
                rows = sheet.iter_rows(values_only=True)
                head = list(islice(rows, HEADER_WITHIN))
                heads += head
                if header := find_header(head, column):
                    found = True
                    yield from (_row(cells, header) for cells in chain(head[header.row + 1 :], rows) if filled(cells))
    if not found:
        raise no_column(column, heads)


def _row(cells: Sequence[object], header: Header) -> Row:
    found = dict(enumerate(cells))
    row_id, text = None if header.id is None else found.get(header.id), found.get(header.text)
    if not isinstance(row_id, str | int | float | None):
        row_id = str(row_id)
    if text in _FAILED_FORMULAS:
        return Row(row_id, "", TelltaleError("bad_row", f"The cell holds the spreadsheet error {text}, and no text."))
    return Row(row_id, "" if text is None else unescape(str(text)))
