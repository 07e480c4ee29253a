"""Where the marks and strengths of the last report lie now, after whatever has been typed since."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from telltale.report import Mark, Quotation

Marked = TypeVar("Marked", bound=Mark | Quotation)

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class QtOffsets:
    """The one place where the code points of a text at `origin` meet Qt's UTF-16 units, of which an emoji is two."""

    def __init__(self, text: str, origin: int = 0) -> None:
        self.text, self._origin = text, origin
        self._wide = [found.start() for found in _ASTRAL.finditer(text)]
        self._wide_in_qt = [origin + offset + count for count, offset in enumerate(self._wide)]

    def to_qt(self, offset: int) -> int:
        return self._origin + offset + bisect_left(self._wide, offset)

    def from_qt(self, position: int) -> int:
        return position - self._origin - bisect_left(self._wide_in_qt, position)


@dataclass(slots=True)
class Highlight(Generic[Marked]):
    start: int
    end: int
    mark: Marked


class Highlights(Generic[Marked]):
    """Positions are Qt's. A highlight moves with its words, and goes when they are edited."""

    def __init__(self, marks: Iterable[Marked] = (), offsets: QtOffsets | None = None) -> None:
        offsets = offsets or QtOffsets("")
        self.checked_text = offsets.text
        self._all = [Highlight(offsets.to_qt(mark.start), offsets.to_qt(mark.end), mark) for mark in marks]
        self._longest = max((each.end - each.start for each in self._all), default=0)

    def __iter__(self) -> Iterator[Highlight[Marked]]:
        return iter(self._all)

    def follow_edit(self, position: int, removed: int, added: int) -> None:
        self._all = [each for each in self._all if each.end <= position or each.start >= position + removed]
        for each in self._all[self._first_from(position) :]:
            each.start += added - removed
            each.end += added - removed

    def between(self, start: int, end: int) -> list[Highlight[Marked]]:
        nearby = self._all[self._first_from(start - self._longest) : self._first_from(end + 1)]
        return [each for each in nearby if each.end >= start]

    def at(self, position: int) -> Highlight[Marked] | None:
        """The shortest one here, since a hedge may lie within a longer tic."""
        return min(self.between(position, position), key=lambda each: each.end - each.start, default=None)

    def has(self, start: int, end: int) -> bool:
        return any((each.start, each.end) == (start, end) for each in self.between(start, start))

    def of(self, mark: Marked) -> Highlight[Marked] | None:
        return next((each for each in self._all if each.mark == mark), None)

    def step(self, start: int, end: int, forward: bool) -> Highlight[Marked] | None:
        """The one after or before a selection, going round at the ends."""
        ordered = self._all if forward else self._all[::-1]
        sign = 1 if forward else -1
        beyond = (each for each in ordered if (sign * each.start, sign * each.end) > (sign * start, sign * end))
        return next(beyond, next(iter(ordered), None))

    def _first_from(self, position: int) -> int:
        return bisect_left(self._all, position, key=lambda each: each.start)
