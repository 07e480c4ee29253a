"""A model in a child process, where a crash harms nothing, Stop is immediate, and closing frees all its memory."""

import os
import pickle
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from operator import attrgetter, methodcaller
from pathlib import Path
from typing import Any, cast

from telltale.backends.local.worker import command, death
from telltale.backends.protocol import Answer, BackendError, Prompt, Question, Reply, Sampling, Schema, stopped
from telltale.errors import TelltaleError

_LOG_TAIL = 4000


class HostedModel:
    """A `LanguageModel`. On first use, a worker calls `runtime`, given as "module:name", with `arguments`."""

    concurrency = 1

    def __init__(self, name: str, runtime: str, *arguments: object) -> None:
        self.name = name
        self._loading = (name, runtime, arguments)
        self._turn = threading.Lock()  # Held for a whole call.
        self._state = threading.Lock()  # Held only briefly, so that `close` never waits for the model.
        self._worker: _Worker | None = None
        self._fault: BackendError | None = None

    @cached_property
    def context_size(self) -> int:
        return int(self._call(attrgetter("context_size")))

    @cached_property
    def batch_size(self) -> int:
        return int(self._call(attrgetter("batch_size")))

    @cached_property
    def manifest(self) -> Path | None:
        return cast(Path | None, self._call(attrgetter("manifest")))

    @cached_property
    def is_adapter(self) -> bool:
        return bool(self._call(attrgetter("is_adapter")))

    def count_tokens(self, text: str) -> int:
        return int(self._call(methodcaller("count_tokens", text)))

    def generate(
        self,
        prompts: Sequence[Prompt],
        *,
        max_tokens: int,
        schema: Schema | None = None,
        sampling: Sampling | None = None,
    ) -> list[Reply]:
        return list(self._call(methodcaller("generate", prompts, max_tokens, schema, sampling)))

    def score(self, questions: Sequence[Question]) -> list[Answer]:
        return list(self._call(methodcaller("score", questions)))

    def close(self) -> None:
        self._end(stopped())

    def _call(self, request: Callable[[Any], object]) -> Any:
        with self._turn:
            worker = self._running()
            try:
                result = worker.exchange((self._loading, request))
            except (EOFError, OSError, pickle.UnpicklingError):
                result = death(self.name, *worker.last_words())
            except BaseException:  # After Ctrl+C the worker would go on, and its reply would answer the next call.
                self.close()
                raise
            if isinstance(result, BackendError):
                raise self._end(result)
            if isinstance(result, TelltaleError):
                raise result
            return result

    def _running(self) -> "_Worker":
        with self._state:
            if self._fault:
                raise self._fault.with_traceback(None)
            self._worker = self._worker or _Worker()
            return self._worker

    def _end(self, fault: BackendError) -> BackendError:
        """End the worker, and return the first cause. It is not restarted: what killed it once would do so again."""
        with self._state:
            self._fault = self._fault or fault
            if self._worker:
                self._worker.kill()
            return self._fault


class _Worker:
    """The child process. Pickles go over its standard input and output, and its chatter goes to a nameless file."""

    def __init__(self) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (open for as long as the process)
        self._process = subprocess.Popen(
            command(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env={**os.environ, "HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"},
            start_new_session=True,  # Ctrl+C is the parent's to handle.
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        weakref.finalize(self, self._release, self._process, self._log)

    def exchange(self, request: object) -> Any:
        assert self._process.stdin and self._process.stdout
        pickle.dump(request, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def kill(self) -> None:
        self._process.kill()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.5)

    def last_words(self) -> tuple[int, str]:
        """The exit status of a worker that has stopped answering, and the end of its log."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        self._process.kill()
        status = self._process.wait()
        self._log.seek(max(self._log.seek(0, os.SEEK_END) - _LOG_TAIL, 0))
        return status, self._log.read().decode(errors="replace")

    @staticmethod
    def _release(process: "subprocess.Popen[bytes]", log: Any) -> None:
        with suppress(OSError), log, process:
            process.kill()
