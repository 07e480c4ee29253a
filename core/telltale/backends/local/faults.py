"""Why a local model failed, in one plain line."""

import re
import signal
import textwrap

from telltale.backends.protocol import BackendError
from telltale.errors import TelltaleError

_NO_MEMORY = re.compile(
    r"out of memory|MemoryError|bad_alloc|(?:failed to|unable to|can't|cannot) allocate|insufficient memory", re.I
)
_ILLEGAL_INSTRUCTION = (-signal.SIGILL, 0xC000001D)  # The second is Windows' status.
_KILLED = -9


def explained(name: str, error: Exception, *, loaded: bool) -> TelltaleError:
    """What to tell the user of an exception in the worker."""
    if isinstance(error, TelltaleError):
        return error
    if _NO_MEMORY.search(f"{type(error).__name__} {error}"):
        return _out_of_memory(name)
    cause = _short(str(error) or type(error).__name__)
    if loaded:
        return BackendError("model_failed", f"{name} failed: {cause}")
    return BackendError("bad_model", f"{name} could not be loaded: {cause}")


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


def _out_of_memory(name: str) -> BackendError:
    return BackendError(
        "out_of_memory", f"There is not enough memory for {name}. Close other programs, or use a smaller model."
    )


def _short(message: str) -> str:
    return textwrap.shorten(message, 240, placeholder="…")
