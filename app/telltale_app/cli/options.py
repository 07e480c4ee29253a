"""What the commands share: the check on --output, and how they report a fault."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from telltale import TelltaleError

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def spare_input(name: str | Path, output: Path | None) -> None:
    """Refuse an output that is the input under any name."""
    with suppress(OSError):  # One of the two does not exist.
        source = os.fstat(sys.stdin.fileno()) if name == "-" else Path(name).stat()
        if output and os.path.samestat(source, output.stat()):
            raise TelltaleError("usage", f"{output} is the file being checked. Give --output another name.")


def complain(problem: object) -> None:
    print("telltale:", printable(" ".join(str(problem).splitlines())), file=sys.stderr)


def printable(text: str) -> str:
    """`text`, no longer, with spaces for the control characters that a terminal would obey."""
    return _CONTROL.sub(" ", text)
