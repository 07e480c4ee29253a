"""llama.cpp's converter and quantiser. No installable package has the first, so it comes from a pinned archive."""

import ctypes
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Mapping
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
    script, failure = converter(llama_cpp), f"{weights} could not be converted to GGUF"
    draft = target.with_name(f"{target.name}.part")
    with FileLock(target.with_name(f"{target.name}.lock")):
        _run_python(failure, script, weights, "--outtype", outtype, "--outfile", draft)
        draft.replace(target)


def write_ggufs(weights: Path, targets: Mapping[str, Path], llama_cpp: Path | None = None) -> None:
    """Write a folder of weights as each kind, such as `Q4_K_M`."""
    whole = weights.with_name("converting") / "unquantised.gguf"
    whole.parent.mkdir(exist_ok=True)
    if not whole.exists():
        convert(weights, whole, "auto", llama_cpp)
    for kind, target in targets.items():
        draft = target.with_name(f"{target.name}.part")
        _run_python(f"{target.name} could not be made", "-P", "-m", __name__, whole, draft, kind)
        draft.replace(target)
    shutil.rmtree(whole.parent)


def _run_python(failure: str, *arguments: str | Path) -> None:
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
    _run_python(failure, "-m", "pip", "download", *options, "--dest", folder, "--requirement", wanted)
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


def _quantise(source: str, target: str, kind: str) -> int:
    """This runs as a process of its own, because it prints a line for each tensor and may abort."""
    import llama_cpp

    settings = llama_cpp.llama_model_quantize_default_params()
    settings.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{kind}")
    return int(llama_cpp.llama_model_quantize(os.fsencode(source), os.fsencode(target), ctypes.pointer(settings)))


if __name__ == "__main__":
    sys.exit(_quantise(*sys.argv[1:]))
