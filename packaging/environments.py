"""Python environments for the scripts here, which themselves need only the standard library."""

import subprocess
import sys
import venv
from pathlib import Path

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent


def environment(folder: Path) -> Path:
    """The Python of a virtual environment, which is made if it is not there."""
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True, symlinks=sys.platform != "win32")
    return python


def pip(python: Path, *arguments: str | Path) -> None:
    subprocess.run([python, "-I", "-m", "pip", "--quiet", "--disable-pip-version-check", *arguments], check=True)
