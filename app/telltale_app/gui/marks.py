"""Where the findings of the last report lie now, after whatever has been typed since."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from telltale import Finding

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Offsets:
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
class Mark:
    start: int
    end: int
    finding: Finding


class Marks:
    """Positions are Qt's. A mark moves with its words, and goes when they are edited."""

    def __init__(self, findings: Iterable[Finding] = (), offsets: Offsets | None = None) -> None:
        offsets = offsets or Offsets("")
        self.text, to_qt = offsets.text, offsets.to_qt
        self._marks = [Mark(to_qt(finding.start), to_qt(finding.end), finding) for finding in findings]
        self._longest = max((mark.end - mark.start for mark in self._marks), default=0)

    def __iter__(self) -> Iterator[Mark]:
        return iter(self._marks)

    def follow_edit(self, position: int, removed: int, added: int) -> None:
        self._marks = [mark for mark in self._marks if mark.end <= position or mark.start >= position + removed]
        for mark in self._marks[self._first_from(position) :]:
            mark.start += added - removed
            mark.end += added - removed

    def between(self, start: int, end: int) -> list[Mark]:
        nearby = self._marks[self._first_from(start - self._longest) : self._first_from(end + 1)]
        return [mark for mark in nearby if mark.end >= start]

    def at(self, position: int) -> Mark | None:
        """The shortest mark here, since a hedge may lie within a longer tic."""
        return min(self.between(position, position), key=lambda mark: mark.end - mark.start, default=None)

    def of(self, finding: Finding) -> Mark | None:
        return next((mark for mark in self._marks if mark.finding == finding), None)

    def step(self, start: int, end: int, forward: bool) -> Mark | None:
        """The mark after or before a selection, going round at the ends."""
        ordered = self._marks if forward else self._marks[::-1]
        sign = 1 if forward else -1
        beyond = (m for m in ordered if (sign * m.start, sign * m.end) > (sign * start, sign * end))
        return next(beyond, next(iter(ordered), None))

    def _first_from(self, position: int) -> int:
        return bisect_left(self._marks, position, key=lambda mark: mark.start)
