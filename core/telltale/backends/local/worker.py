"""The child process that hosts a local model, and why it failed. It ends with its parent, even in mid-computation."""

import os
import pickle
import pkgutil
import re
import signal
import sys
import textwrap
import threading
from queue import SimpleQueue
from typing import Any, BinaryIO

from telltale.backends.protocol import BackendError
from telltale.errors import TelltaleError

_FLAG = "--model-worker"
_NO_MEMORY = re.compile(
    r"out of memory|MemoryError|bad_alloc|(?:failed to|unable to|can't|cannot) allocate|insufficient memory", re.I
)
_ILLEGAL_INSTRUCTION = (-signal.SIGILL, 0xC000001D)  # The second is Windows' status.
_KILLED = -9


def command() -> list[str]:
    """How to start a worker. Not by multiprocessing, which would run the caller's main script again."""
    if getattr(sys, "frozen", False):  # A desktop bundle has no Python to run but the app itself.
        return [sys.executable, _FLAG]
    # -P keeps the current folder's files from being imported.
    return [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]


def serve_if_asked() -> None:
    """A desktop bundle's entry point calls this before anything else. In a worker, it never returns."""
    if sys.argv[1:] == [_FLAG]:
        serve()


def serve() -> None:
    # Native libraries read and print as they please, so the pipes move to descriptors that they do not know.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()

    model = None
    while True:
        (name, runtime, settings), request = requests.get()
        try:
            model = model or pkgutil.resolve_name(runtime)(*settings)
            result = request(model)
        except Exception as error:
            result = _explained(name, error, loaded=model is not None)
        pickle.dump(result, outgoing)
        outgoing.flush()


def death(name: str, status: int, log: str) -> BackendError:
    """What to tell the user of a worker that ended with this exit status, after writing `log`."""
    if status in _ILLEGAL_INSTRUCTION:
        return BackendError(
            "unsupported_cpu",
            f"{name} crashed on an illegal instruction: its library was built for another processor. "
            "Reinstall the library on this computer.",
        )
    if _NO_MEMORY.search(log):
        return _out_of_memory(name)
    if status == _KILLED:
        return BackendError(
            "killed", f"The system ended {name}, most likely for lack of memory. Close programs or use a smaller model."
        )
    cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
    said = [line for line in log.splitlines() if re.search("error|assert", line, re.IGNORECASE)]
    return BackendError("crashed", f"{name} crashed ({cause})" + (f": {_short(said[-1])}" if said else "."))


def _listen(incoming: BinaryIO, requests: "SimpleQueue[Any]") -> None:
    """However the parent ends, the system closes its end of the pipe."""
    try:
        while True:
            requests.put(pickle.load(incoming))
    finally:
        os._exit(0)


def _explained(name: str, error: Exception, *, loaded: bool) -> TelltaleError:
    """What to tell the user of an exception in the worker."""
    if isinstance(error, TelltaleError):
        return error
    if _NO_MEMORY.search(f"{type(error).__name__} {error}"):
        return _out_of_memory(name)
    cause = _short(str(error) or type(error).__name__)
    if loaded:
        return BackendError("model_failed", f"{name} failed: {cause}")
    return BackendError("bad_model", f"{name} could not be loaded: {cause}")


def _out_of_memory(name: str) -> BackendError:
    return BackendError(
        "out_of_memory", f"There is not enough memory for {name}. Close other programs, or use a smaller model."
    )


def _short(message: str) -> str:
    return textwrap.shorten(message, 240, placeholder="…")
