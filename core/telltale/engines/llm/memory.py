"""What a model has already answered. It is kept in memory alone, because it holds the writer's text."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

Request = TypeVar("Request", bound=Hashable)
Result = TypeVar("Result")


class Memory:
    """A least-recently-used cache that, unlike `lru_cache`, works out all its misses in one call."""

    def __init__(self, size: int = 2048) -> None:
        self._size = size
        self._known: OrderedDict[Hashable, Any] = OrderedDict()
        self._lock = threading.Lock()

    def recall(self, requests: Sequence[Request], ask: Callable[[list[Request]], Iterable[Result]]) -> list[Result]:
        with self._lock:
            results = {request: self._known[request] for request in requests if request in self._known}
        if missing := [request for request in dict.fromkeys(requests) if request not in results]:
            results.update(zip(missing, ask(missing), strict=True))
        with self._lock:
            for request, result in results.items():
                self._known[request] = result
                self._known.move_to_end(request)
            while len(self._known) > self._size:
                self._known.popitem(last=False)
        return [results[request] for request in requests]
