"""The child process that hosts a local model. It ends the moment that its parent does, even in mid-computation."""

import os
import pickle
import pkgutil
import sys
import threading
from queue import SimpleQueue
from typing import Any, BinaryIO

from telltale.backends.local.faults import explained


def main() -> None:
    # Native libraries read and print as they please, so the pipes move to descriptors that they do not know.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(sys.stderr.fileno(), 1)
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


if __name__ == "__main__":
    main()
