"""The command that adds an optional part to this very installation."""

import sys
from importlib.util import find_spec


def install_command(extra: str) -> str:
    """It names this Python: a bare `pip` may belong to another, which would look for Telltale on the package index."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    wanted = f'"telltale-narrator[{extra}]"'
    return f"{python} -m pip install {wanted}" if find_spec("pip") else f"uv pip install {wanted} --python {python}"
