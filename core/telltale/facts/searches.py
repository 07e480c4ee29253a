"""What each seeker found, kept from one version of a text to the next. An edit repeats only the searches it touches."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from threading import Lock
from typing import Generic, TypeVar

from telltale.facts.ledger import Page
from telltale.facts.lookup import Index, Seeker

Found = TypeVar("Found")

_REMEMBERED_TEXTS = 4
_FEWEST_PAGES = 4
"""A shorter text is quickly searched again, and must not push a novel out."""


class Searches(Generic[Found]):
    def __init__(self, search: Callable[[Sequence[Seeker], Index], Iterable[Found | None]]) -> None:
        """`search` answers for each seeker in turn, and from nothing but what the index gives that seeker."""
        self._search = search
        self._recent: deque[tuple[Index, dict[Seeker, Found | None]]] = deque(maxlen=_REMEMBERED_TEXTS)
        self._lock = Lock()

    def of(self, pages: Mapping[int, Page]) -> dict[Seeker, Found]:
        """The seekers that found something, in the order of the text."""
        index, earlier = self._take_nearest(set(pages.values()))
        stale = list(index.update(pages))
        earlier.update(zip(stale, self._search(stale, index), strict=True))
        found = {each: result for each in index.seekers if (result := earlier.get(each))}
        if len(pages) >= _FEWEST_PAGES:
            with self._lock:
                self._recent.append((index, dict(found)))
        return found

    def _take_nearest(self, pages: set[Page]) -> tuple[Index, dict[Seeker, Found | None]]:
        """What needs the fewest pages changed. It is taken out, so that no other thread changes it meanwhile."""
        with self._lock:
            blank: tuple[Index, dict[Seeker, Found | None]] = Index({}), {}
            nearest = min([blank, *self._recent], key=lambda each: len(pages ^ set(each[0].pages.values())))
            if nearest is not blank:
                self._recent.remove(nearest)
            return nearest
