"""Ranges of code points, and a way to group them that an edit disturbs only nearby."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")


class Range(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def shifted(self, by: int) -> "Range":
        return Range(self.start + by, self.end + by)

    def overlaps(self, other: "Range") -> bool:
        return self.start < other.end and other.start < self.end

    def common(self, other: "Range") -> int:
        """How many code points the two share. It is negative for two that lie apart."""
        return min(self.end, other.end) - max(self.start, other.start)

    def contains(self, other: "Range") -> bool:
        return self.start <= other.start and other.end <= self.end


class Excerpt:
    """Sorted pieces of a longer string, put together, and the way between the two kinds of offset."""

    def __init__(self, pieces: Sequence[Range], joiner: str = "") -> None:
        self.pieces = pieces
        self._joiner = joiner
        self._starts = list(accumulate((end - start + len(joiner) for start, end in pieces[:-1]), initial=0))

    def of(self, whole: str) -> str:
        return self._joiner.join(whole[start:end] for start, end in self.pieces)

    def outside(self, start: int, end: int) -> Range:
        """Where a range of the excerpt lies in the longer string."""
        if len(self.pieces) == 1:  # As for nearly every mark in a book.
            return Range(start + self.pieces[0].start, end + self.pieces[0].start)
        first = bisect_right(self._starts, start) - 1
        last = max(bisect_right(self._starts, end - 1) - 1, first)
        return Range(start + self._shift(first), end + self._shift(last))

    def inside(self, start: int, end: int) -> Range:
        """Where a range of the longer string lies in the excerpt. What was left out has no width there."""
        return Range(self._inside(start), self._inside(end))

    def _inside(self, offset: int) -> int:
        number = max(bisect_right(self.pieces, offset, key=itemgetter(0)) - 1, 0)
        start, end = self.pieces[number]
        return min(max(offset, start), end) - self._shift(number)

    def _shift(self, number: int) -> int:
        return self.pieces[number].start - self._starts[number]


def hull(ranges: Sequence[Range]) -> Range:
    """From the start of the first range to the end of the last."""
    return Range(ranges[0].start, ranges[-1].end)


def overlapping(ranges: Sequence[Range], wanted: Range) -> Iterator[Range]:
    """Those of some sorted, disjoint ranges that overlap `wanted`."""
    index = bisect_right(ranges, wanted.start, key=itemgetter(1))
    while index < len(ranges) and ranges[index].start < wanted.end:
        yield ranges[index]
        index += 1


def first_overlap(ranges: Sequence[Range], wanted: Range) -> Range | None:
    return next(overlapping(ranges, wanted), None)


def merged(ranges: Iterable[Range]) -> list[Range]:
    """The ranges in order, with those that overlap as one."""
    result: list[Range] = []
    for each in sorted(ranges):
        if result and each.start < result[-1].end:
            each = Range(result[-1].start, max(result.pop().end, each.end))
        result.append(each)
    return result


def group(sizes: Sequence[int], gaps: Sequence[int], limit: int, least: int = 0) -> list[slice]:
    """Group neighbouring items so that no group of two or more is larger than `limit`.

    `gaps[i]` is the strength of the gap after item i. The result is that of cutting at the strongest gap until every
    piece fits. Filling groups from the left would be simpler, but one new word could then move every later cut. Here a
    gap is cut when the run between its nearest stronger gaps is too large, which depends on nothing beyond `limit`.
    A gap nearer than `least` to a stronger one or to an end is not cut, even if a group is then too large.
    """
    total = [0, *accumulate(sizes)]
    left, right = [0] * len(gaps), [len(sizes)] * len(gaps)
    unbeaten: list[int] = []
    for index, strength in enumerate(gaps):
        while unbeaten and gaps[unbeaten[-1]] < strength:
            right[unbeaten.pop()] = index + 1
        left[index] = unbeaten[-1] + 1 if unbeaten else 0
        unbeaten.append(index)
    sides = ((total[cut] - total[left[cut - 1]], total[right[cut - 1]] - total[cut]) for cut in range(1, len(sizes)))
    cuts = [cut for cut, both in enumerate(sides, 1) if sum(both) > limit and min(both) >= least]
    return [slice(start, end) for start, end in pairwise([0, *cuts, len(sizes)]) if start < end]


def batches(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def shared_length(*rows: Sequence[object]) -> int:
    """How many items all the rows open with alike."""
    first, shortest = rows[0], min(map(len, rows))
    return min(next((at for at in range(shortest) if row[at] != first[at]), shortest) for row in rows[1:] or rows)
