"""Blocking calls that another thread can end.

A thread that waits on a socket cannot be woken, and the server would go on generating. A cancelled coroutine hangs up.
"""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, Future
from contextlib import AsyncExitStack
from threading import Lock, Thread
from typing import Any, TypeVar

from telltale.backends.protocol import stopped

Result = TypeVar("Result")


class Loop:
    """An event loop on a thread of its own, started by the first call."""

    def __init__(self) -> None:
        self.resources = AsyncExitStack()
        """Released on the loop when it ends."""
        self._lock = Lock()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._calls: set[Future[Any]] = set()
        self._closed = False
        self._ending = asyncio.Event()

    def run(self, work: Callable[[], Coroutine[Any, Any, Result]]) -> Result:
        with self._lock:
            if self._closed:
                raise stopped()
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                Thread(target=self._serve, args=(self._loop,), name="telltale-openai", daemon=True).start()
            call = asyncio.run_coroutine_threadsafe(work(), self._loop)
            self._calls.add(call)
        try:
            return call.result()
        except CancelledError:
            raise stopped() from None
        finally:
            with self._lock:
                self._calls.discard(call)
                call.cancel()  # Ctrl+C interrupts only the wait.

    def close(self) -> None:
        with self._lock:
            for call in self._calls:
                call.cancel()
            if self._loop is not None and not self._closed:
                self._loop.call_soon_threadsafe(self._ending.set)
            self._closed = True

    def _serve(self, loop: asyncio.AbstractEventLoop) -> None:
        async def until_closed() -> None:
            async with self.resources:
                await self._ending.wait()

        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            runner.run(until_closed())
