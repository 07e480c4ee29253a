"""The one error that Telltale raises on purpose, and where it comes from and goes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


class TelltaleError(Exception):
    """Bad input or a failed engine. `str(error)` is one plain line for the user, and `code` is for programs."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


@contextmanager
def writing(path: Path, deed: str = "saved") -> Iterator[None]:
    """Say what could not be done to a file or a folder, and why."""
    try:
        yield
    except OSError as error:
        raise TelltaleError("unwritable", f"{path} could not be {deed}: {error.strerror}.") from error


@contextmanager
def reported(tell: Callable[[TelltaleError], object]) -> Iterator[None]:
    """Tell the user of a fault, and go on after the block."""
    try:
        yield
    except TelltaleError as error:
        tell(error)
