"""The edits that turn one list of paragraphs into another."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, chain, pairwise
from operator import itemgetter

from telltale.documents.document import PARAGRAPH_BREAK
from telltale.report import Fix
from telltale.text.ranges import shared_length

MARK = "\0" * len(PARAGRAPH_BREAK)
"""Stands for a paragraph break, which in the text itself looks the same as two line breaks."""

_TOKEN = re.compile(rf"{MARK}|\n\n|\w+ ?|.", re.DOTALL)
_PARAGRAPH = re.compile(rf"(.+?)(?:{MARK}(?=.)|\Z)", re.DOTALL)
_MOST_PAIRS = 2500  # Of items for difflib, whose time grows with their number or faster.
_DEEPEST = 20
_EDGE = 20  # Characters.


def divided(text: str, like: Sequence[str]) -> list[str]:
    """`text` as paragraphs, none of them empty. Where it is unchanged from `like`, it is divided in the same places."""
    marked, pieces, position = MARK.join(like), [], 0
    for edit in edits(PARAGRAPH_BREAK.join(like).split(PARAGRAPH_BREAK), text.split(PARAGRAPH_BREAK)):
        pieces += [marked[position : edit.start], edit.text]
        position = edit.end
    return [found.replace("\0", "\n") for found in _PARAGRAPH.findall("".join([*pieces, marked[position:]]))]


def edits(old: Sequence[str], new: Sequence[str]) -> Iterator[Fix]:
    """In order, with offsets into `MARK.join(old)`. Whole paragraphs are matched first, and then the words left."""
    starts = [0, *accumulate(len(paragraph) + len(MARK) for paragraph in old)]
    for first, last, new_first, new_last in _changes(old, new):
        start, end, added = starts[first], starts[last], MARK.join(new[new_first:new_last])
        if _correspond(old[first:last], new[new_first:new_last]):
            yield from chain.from_iterable(
                map(word_edits, old[first:last], new[new_first:new_last], starts[first:last])
            )
        elif first < last and new_first < new_last:
            yield from word_edits(MARK.join(old[first:last]), added, start)
        elif first:
            yield Fix(start - len(MARK), end - len(MARK), MARK + added if first == last else "")
        else:
            yield Fix(start, end, added + MARK if first == last else "")


def word_edits(old: str, new: str, offset: int) -> Iterator[Fix]:
    """The least edits from `old`, which begins at `offset`, to `new`."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    starts = list(accumulate(map(len, before), initial=offset))
    for first, last, new_first, new_last in _changes(before, after):
        yield _least(starts[first], "".join(before[first:last]), "".join(after[new_first:new_last]))


def _correspond(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether each paragraph still opens or closes as it did, as after Replace all. Then each is compared alone."""
    kept = (a[:_EDGE] == b[:_EDGE] or a[-_EDGE:] == b[-_EDGE:] for a, b in zip(old, new, strict=True))
    return len(old) == len(new) and all(kept)


def _changes(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int, int, int]]:
    """Each range of the old items that gives way to a range of the new ones."""
    for (at, new_at), (end, new_end) in pairwise([(-1, -1), *_matches(old, new), (len(old), len(new))]):
        if end - at > 1 or new_end - new_at > 1:
            yield at + 1, end, new_at + 1, new_end


def _matches(old: Sequence[str], new: Sequence[str], depth: int = 0) -> list[tuple[int, int]]:
    """The places of the items that stay. Long lists are pinned together at their anchors, or else halved."""
    if set(old).isdisjoint(new):
        return []
    if len(old) * len(new) <= _MOST_PAIRS:
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        return [(at + step, new_at + step) for at, new_at, size in blocks for step in range(size)]
    pins = (_anchors(old, new) if depth < _DEEPEST else []) or [(len(old) // 2, len(new) // 2)]
    found = []
    for (at, new_at), (end, new_end) in pairwise([(0, 0), *pins, (len(old), len(new))]):
        same = at < end and new_at < new_end and old[at] == new[new_at]
        inner = _matches(old[at + same : end], new[new_at + same : new_end], depth + 1)
        found += [(at, new_at)] * same + [(at + same + step, new_at + same + new_step) for step, new_step in inner]
    return found


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """As in a patience diff: items that come equally often in both are paired, and the longest rising run is kept."""
    places: defaultdict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, items in enumerate((old, new)):
        for at, item in enumerate(items):
            places[item][side].append(at)
    pairs = (zip(ours, theirs, strict=True) for ours, theirs in places.values() if len(ours) == len(theirs))
    piles: list[tuple[int, int]] = []
    below = {}
    for pair in sorted(chain.from_iterable(pairs)):
        pile = bisect_left(piles, pair[1], key=itemgetter(1))
        below[pair], piles[pile : pile + 1] = piles[pile - 1] if pile else None, [pair]
    run = piles[-1:]
    while run and (lower := below[run[-1]]):
        run.append(lower)
    return run[::-1]


def _least(start: int, old: str, new: str) -> Fix:
    head = shared_length(old, new)
    tail = shared_length(old[head:][::-1], new[head:][::-1])
    return Fix(start + head, start + len(old) - tail, new[head : len(new) - tail])
