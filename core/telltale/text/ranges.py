"""Ranges of code points, and a way to group them that an edit disturbs only nearby."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple


class Range(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def shifted(self, by: int) -> "Range":
        return Range(self.start + by, self.end + by)

    def overlaps(self, other: "Range") -> bool:
        return self.start < other.end and other.start < self.end


def hull(ranges: Sequence[Range]) -> Range:
    """From the start of the first range to the end of the last."""
    return Range(ranges[0].start, ranges[-1].end)


def first_overlap(ranges: Sequence[Range], wanted: Range) -> Range | None:
    """The first of some sorted, disjoint ranges that overlaps `wanted`."""
    index = bisect_right(ranges, wanted.start, key=lambda found: found.end)
    return ranges[index] if index < len(ranges) and ranges[index].overlaps(wanted) else None


def group(sizes: Sequence[int], gaps: Sequence[int], limit: int) -> list[slice]:
    """Group neighbouring items so that no group of two or more is larger than `limit`.

    `gaps[i]` is the strength of the gap after item i. The result is that of cutting at the strongest gap until every
    piece fits. Filling groups from the left would be simpler, but one new word could then move every later cut. Here a
    gap is cut when the run between its nearest stronger gaps is too large, which depends on nothing beyond `limit`.
    """
    total = [0, *accumulate(sizes)]
    left, right = [0] * len(gaps), [len(sizes)] * len(gaps)
    unbeaten: list[int] = []
    for index, strength in enumerate(gaps):
        while unbeaten and gaps[unbeaten[-1]] < strength:
            right[unbeaten.pop()] = index + 1
        left[index] = unbeaten[-1] + 1 if unbeaten else 0
        unbeaten.append(index)
    cuts = [index + 1 for index in range(len(gaps)) if total[right[index]] - total[left[index]] > limit]
    return [slice(start, end) for start, end in pairwise([0, *cuts, len(sizes)]) if start < end]
