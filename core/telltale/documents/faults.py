"""Why a file cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from telltale.errors import TelltaleError


def damaged(kind: str) -> TelltaleError:
    return TelltaleError("damaged", f"The file is damaged, or is not really {kind}.")


def protected() -> TelltaleError:
    return TelltaleError("protected", "The file is protected by a password. Save a copy without one, and open that.")


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Report a parser's failure as damage. The libraries raise a different built-in error for each missing piece."""
    try:
        yield
    except (TelltaleError, ImportError, MemoryError):
        raise
    except Exception as error:
        raise damaged(kind) from error


@contextmanager
def naming(name: Path | str) -> Iterator[None]:
    """Put a file's name in front of whatever goes wrong with it."""
    try:
        yield
    except OSError as error:
        raise TelltaleError("unreadable", f"{name}: {error.strerror or error}.") from error
    except TelltaleError as error:
        raise TelltaleError(error.code, f"{name}: {error}") from error
