"""The child process that hosts a local model. It ends the moment that its parent does, even in mid-computation."""

import os
import pickle
import pkgutil
import sys
import threading
from queue import SimpleQueue
from typing import Any, BinaryIO

from telltale.backends.local.faults import explained

_FLAG = "--model-worker"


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

    name, runtime, settings = requests.get()
    model = None
    while True:
        method, arguments = requests.get()
        try:
            model = model or _load(runtime, settings)
            result = getattr(model, method)(*arguments)
        except Exception as error:
            result = explained(name, error, loaded=model is not None)
        pickle.dump(result, outgoing)
        outgoing.flush()


def _load(runtime: str, settings: tuple[object, ...]) -> object:
    from telltale.backends.local.model import LocalModel

    return LocalModel(pkgutil.resolve_name(runtime)(*settings))


def _listen(incoming: BinaryIO, requests: "SimpleQueue[Any]") -> None:
    """However the parent ends, the system closes its end of the pipe."""
    try:
        while True:
            requests.put(pickle.load(incoming))
    finally:
        os._exit(0)
