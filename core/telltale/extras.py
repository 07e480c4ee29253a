"""Adding an optional part to this very installation."""

import platform
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import invalidate_caches
from importlib.metadata import requires
from importlib.util import find_spec
from pathlib import Path

from telltale.errors import TelltaleError

_DISTRIBUTION = "telltale-narrator"
_WRITING = "Installing collected packages"


def install_command(extra: str) -> str:
    """It names this Python: a bare `pip` may belong to another, which would look for Telltale on the package index."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    wanted = f'"{_DISTRIBUTION}[{extra}]"'
    return f"{python} -m pip install {wanted}" if find_spec("pip") else f"uv pip install {wanted} --python {python}"


def can_install() -> bool:
    """Not in a desktop bundle, which has no Python to add to, nor on an Intel Mac, for which torch has no wheel."""
    is_intel_mac = (platform.system(), platform.machine()) == ("Darwin", "x86_64")
    return not (getattr(sys, "frozen", False) or is_intel_mac) and bool(_installer())


def requirements(extra: str) -> list[str]:
    listed = (each.partition(";") for each in requires(_DISTRIBUTION) or ())
    return [package.strip() for package, _, marker in listed if re.search(f"extra == .{extra}.", marker)]


def install(packages: Sequence[str], on_step: Callable[[str], None]) -> None:
    """From wheels alone, so that no compiler is needed. `on_step` gets the installer's last step, and may raise."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        log = Path(folder, "log")
        with log.open("wb") as output:
            process = subprocess.Popen(
                [*_installer(), "--only-binary=:all:", *packages],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        try:
            while process.returncode is None:
                on_step(_last_line(log, "^(Collecting|Download|Installing|Resolved|Prepared)"))
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.2)
        finally:
            if _WRITING not in log.read_text(errors="replace"):  # Stopped later, it would leave half a package.
                process.kill()
            process.wait()
            invalidate_caches()
        if process.returncode:
            raise TelltaleError("install_failed", f"The installation failed. {_last_line(log, '(?i)error')}")


def _installer() -> list[str]:
    if find_spec("pip"):
        return [sys.executable, "-P", "-u", "-m", "pip", "install", "--disable-pip-version-check", "--no-input"]
    return [uv, "pip", "install", "--python", sys.executable] if (uv := shutil.which("uv")) else []


def _last_line(log: Path, pattern: str) -> str:
    lines = (each.strip() for each in reversed(log.read_text(errors="replace").splitlines()))
    return next((each for each in lines if re.search(pattern, each)), "")[:200]
