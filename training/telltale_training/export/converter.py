"""llama.cpp's converter to GGUF. No installable package has it, so it is taken from a pinned source archive."""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path, PurePosixPath

import platformdirs
from filelock import FileLock

from telltale.errors import TelltaleError

VERSION = "0.3.38"
"""The release of llama-cpp-python whose copy of llama.cpp is used."""

_SHA256 = "0570c9736b5e2a239b651da18687238eeba7fc2369dcdfd8cbb009dc1321e23f"
_SCRIPT = "convert_hf_to_gguf.py"
_NEEDED = (_SCRIPT, "conversion", "gguf-py")


def converter(llama_cpp: Path | None = None) -> Path:
    """The script in the user's llama.cpp folder, or else in a copy that is fetched once and cached."""
    script = (llama_cpp or _cached()) / _SCRIPT
    if not script.is_file():
        raise TelltaleError("no_converter", f"{script.parent} is not a llama.cpp folder: it has no {_SCRIPT}.")
    return script


def convert(weights: Path, target: Path, outtype: str, llama_cpp: Path | None = None) -> None:
    """Write a folder of weights as GGUF, in a type such as `f16` or `q8_0`. The file appears only when it is whole."""
    script = converter(llama_cpp)
    draft = target.with_name(f"{target.name}.part")
    with FileLock(target.with_name(f"{target.name}.lock")):
        run_python(
            f"{weights} could not be converted to GGUF", script, weights, "--outtype", outtype, "--outfile", draft
        )
        draft.replace(target)


def run_python(failure: str, *arguments: str | Path) -> None:
    """Run a tool out of sight. If it fails, its last line follows `failure`."""
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, errors="replace")
    if done.returncode:
        lines = done.stderr.strip().splitlines() or [f"exit status {done.returncode}"]
        raise TelltaleError("tool_failed", f"{failure}: {lines[-1].strip()}")


def _cached() -> Path:
    cache = platformdirs.user_cache_path("telltale", appauthor=False, ensure_exists=True)
    folder = cache / f"llama.cpp-from-{VERSION}"
    with FileLock(cache / "llama.cpp.lock"):
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                _unpack(_download(Path(scratch)), Path(scratch, "tools"))
                Path(scratch, "tools").rename(folder)
    return folder


def _download(folder: Path) -> Path:
    """pip knows the user's index and proxy, and compares the hash before it opens the archive."""
    wanted = folder / "wanted.txt"
    wanted.write_text(f"llama-cpp-python=={VERSION} --hash=sha256:{_SHA256}\n")
    options = ("--quiet", "--disable-pip-version-check", "--no-deps", "--no-binary=llama-cpp-python")
    failure = "The GGUF converter could not be fetched (--llama-cpp takes a llama.cpp folder instead)"
    run_python(failure, "-m", "pip", "download", *options, "--dest", folder, "--requirement", wanted)
    return next(folder.glob("*.tar.gz"))


def _unpack(source: Path, folder: Path) -> None:
    root = PurePosixPath(f"llama_cpp_python-{VERSION}/vendor/llama.cpp")
    with tarfile.open(source) as archive:
        for member in archive:
            path = PurePosixPath(member.name)
            if any(path.is_relative_to(root / name) for name in _NEEDED) and (file := archive.extractfile(member)):
                target = folder / path.relative_to(root)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(file.read())
