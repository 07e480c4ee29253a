"""Build the desktop bundle for this system, in OUT/Telltale, or on macOS OUT/Telltale.app. Needs a C++ compiler."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from environments import PACKAGING, ROOT, environment, pip
from llama_wheel import llama_wheel


def build(out: Path, cache: Path) -> None:
    # An environment of its own, because PyInstaller takes along any optional library that it finds, such as torch.
    python = environment(cache / "environment")
    pip(
        python, "install", llama_wheel(python, cache), f"{ROOT}[llama]", "--requirement", PACKAGING / "requirements.txt"
    )
    with tempfile.TemporaryDirectory() as work:
        options = ["--noconfirm", "--log-level=WARN", f"--distpath={out}", f"--workpath={work}"]
        subprocess.run([python, "-m", "PyInstaller", *options, PACKAGING / "telltale.spec"], cwd=work, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache" / "telltale-packaging")
    arguments = parser.parse_args()
    build(arguments.out.absolute(), arguments.cache.absolute())
