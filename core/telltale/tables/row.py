"""One text of a table, and how its column is found."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from telltale.errors import TelltaleError

HEADER_WITHIN = 50
"""How many rows are searched for the header. Those above it are titles and notes."""

_MOST_NAMES = 12
_DATA = re.compile(r"\d[\d\W]*|.*[a-z]{3}[.!]|.{200,}", re.DOTALL)


@dataclass(frozen=True)
class Row:
    id: Any
    text: str
    error: TelltaleError | None = None


@dataclass(frozen=True)
class Header:
    """Which row names the columns, and where the text and the id are."""

    row: int
    names: Sequence[str]
    text: int
    id: int | None


def find_header(rows: Sequence[Sequence[object]], column: str) -> Header | None:
    """The first row that names the column, unless it is a title above a wider row of names. Data may hold the word."""
    spelled = [[folded(cell) for cell in row] for row in rows]
    named = [names for names in spelled if folded(column) in names]
    if not named:
        return None
    names = max([named[0], *(each for each in named if not any(map(_DATA.fullmatch, each)))], key=_width)
    if not _heads_the_texts(names, named[0], spelled[spelled.index(names) + 1 :], folded(column)):
        names = named[0]
    if names.count(folded(column)) > 1:
        raise TelltaleError("ambiguous_column", f"More than one column is named {column!r}. Rename all but one.")
    return Header(
        spelled.index(names), names, names.index(folded(column)), names.index("id") if "id" in names else None
    )


def _heads_the_texts(names: list[str], title: list[str], below: Sequence[list[str]], column: str) -> bool:
    """A header beside unnamed columns looks like a title. A later one must name the id, or a column with more in it."""
    places = names.index(column), title.index(column)
    own, other = (sum(len(row[at]) for row in below if at < len(row)) for at in places)
    return own > other or "id" in names


def no_column(column: str, rows: Iterable[Sequence[object]]) -> TelltaleError:
    names = [str(cell).strip()[:30] for cell in max(rows, key=filled, default=()) if folded(cell)][:_MOST_NAMES]
    seen = f" The columns seem to be: {', '.join(names)}." if names else ""
    return TelltaleError("no_column", f"No column is named {column!r}.{seen} Choose one with --text-column.")


def folded(name: object) -> str:
    return "" if name is None else str(name).strip().casefold()


def _width(names: Sequence[str]) -> int:
    return max((number for number, name in enumerate(names) if name), default=0)


def filled(cells: Iterable[object]) -> int:
    return sum(cell is not None and bool(str(cell).strip()) for cell in cells)
