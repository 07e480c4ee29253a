"""llama.cpp, compiled for other people's processors. That takes minutes, so the wheel is kept."""

import hashlib
from pathlib import Path

from environments import PACKAGING, pip

VERSION = "0.3.38"


def llama_wheel(python: Path, cache: Path) -> Path:
    settings = PACKAGING / "llama.cmake"
    folder = cache / f"llama-{VERSION}-{hashlib.sha256(settings.read_bytes()).hexdigest()[:8]}"
    if not any(folder.glob("*.whl")):
        pip(
            python,
            "wheel",
            f"llama-cpp-python=={VERSION}",
            "--no-deps",
            "--no-binary=llama-cpp-python",
            "--no-cache-dir",  # pip's cache ignores the settings, and may hold a wheel tuned for this machine.
            f"--config-settings=cmake.define.CMAKE_PROJECT_INCLUDE={settings.as_posix()}",
            f"--wheel-dir={folder}",
        )
    (wheel,) = folder.glob("*.whl")
    return wheel
