"""Keeps a file's headings and quoted blocks on their words while the text is edited."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from telltale.exports.diff import edits
from telltale.text.prose import Role, Stretch
from telltale.text.ranges import Range

_REMEMBERED_VERSIONS = 200
_BREAK = re.compile("[\n\0]")


class Stretches:
    """It compares versions, since Qt reports Replace all as one edit of everything between the first and the last."""

    def __init__(self) -> None:
        self._versions: dict[int, tuple[Stretch, ...]] = {}  # So that Undo brings back a deleted stretch too.
        self.set("", ())

    def set(self, text: str, stretches: Sequence[Stretch]) -> None:
        self._text = text
        self._versions[hash(text)] = self._now = tuple(stretches)
        if len(self._versions) > _REMEMBERED_VERSIONS:
            del self._versions[next(iter(self._versions))]

    def of(self, text: str) -> tuple[Stretch, ...]:
        known = self._versions.get(hash(text))
        self.set(text, known if known is not None else self._now and tuple(_carried(self._now, self._text, text)))
        return self._now


def _carried(stretches: Sequence[Stretch], old: str, new: str) -> Iterator[Stretch]:
    """Words typed at either end of a heading or a quotation join it. New lines there do not."""
    made = list(edits(old.split("\n\n"), new.split("\n\n")))
    shifts = [0, *accumulate(len(edit.text) - (edit.end - edit.start) for edit in made)]
    for role, (start, end) in stretches:
        first, last = bisect_left(made, start, key=lambda e: e.end), bisect_right(made, end, key=lambda e: e.start) - 1
        new_start, new_end, grows = start + shifts[first], end + shifts[last + 1], role is not Role.UNREAD
        if first <= last and (edit := made[first]).start <= start:
            joining = _BREAK.split(edit.text)[-1] if grows and edit.start == start else ""
            new_start = edit.start + shifts[first] + len(edit.text) - len(joining)
        if first <= last and (edit := made[last]).end >= end:
            joining = _BREAK.split(edit.text)[0] if grows and edit.end == end else ""
            new_end = edit.start + shifts[last] + len(joining)
        if new_start < new_end:
            yield Stretch(role, Range(new_start, new_end))
