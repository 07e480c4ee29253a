"""What each seeker found, kept from one version of a text to the next. An edit repeats only the searches it touches."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import inf
from threading import Lock
from typing import Generic, TypeVar

from telltale.facts.ledger import Page
from telltale.facts.lookup import Index, Seeker

Found = TypeVar("Found")

_REMEMBERED_TEXTS = 4
_FEW_PAGES = 3
"""The index of a text this short is handed on to the next, so that short texts do not push a novel out."""


class Searches(Generic[Found]):
    def __init__(self, search: Callable[[Sequence[Seeker], Index], Iterable[Found | None]]) -> None:
        """`search` answers for each seeker in turn, from what the index gives it. An answer holds no offsets."""
        self._search = search
        self._recent: deque[tuple[Index, dict[Seeker, Found]]] = deque(maxlen=_REMEMBERED_TEXTS)
        self._lock = Lock()

    @contextmanager
    def of(self, pages: Mapping[int, Page]) -> Iterator[dict[Seeker, Found]]:
        """The seekers that found something, in the order of the text. After the block, another text may move them."""
        index, earlier = self._take_nearest(pages)
        stale = list(index.update(pages))
        latest = earlier | dict(zip(stale, self._search(stale, index), strict=True))
        found = {each: result for each in filter(latest.__contains__, index.seekers) if (result := latest[each])}
        yield found
        with self._lock:
            # Two threads that read one text at once have made an index each.
            for twin in [each for each in self._recent if _distance(pages, each[0]) <= _FEW_PAGES]:
                self._recent.remove(twin)
            self._recent.append((index, found))

    def _take_nearest(self, pages: Mapping[int, Page]) -> tuple[Index, dict[Seeker, Found]]:
        """What needs the fewest pages changed. It is taken out, so that no other thread changes it meanwhile."""
        with self._lock:
            changes = [_distance(pages, index) for index, _ in self._recent]
            if min(changes, default=inf) > len(pages) + _FEW_PAGES:
                return Index({}), {}
            nearest = self._recent[changes.index(min(changes))]
            self._recent.remove(nearest)
            return nearest


def _distance(pages: Mapping[int, Page], index: Index) -> int:
    return len(set(pages.values()) ^ set(index.pages.values()))
