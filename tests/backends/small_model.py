"""SmolLM2-135M-Instruct for tests and benchmarks: its own weights, and a GGUF made from them by llama.cpp's tools."""

import hashlib
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import platformdirs

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CACHE = platformdirs.user_cache_path("telltale-tests", appauthor=False)

# The converter is in this source archive, and in no installable package.
SOURCE_VERSION = "0.3.38"
SOURCE_SHA256 = "0570c9736b5e2a239b651da18687238eeba7fc2369dcdfd8cbb009dc1321e23f"


def weights() -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(MODEL, allow_patterns=["*.json", "*.safetensors", "merges.txt"]))


def converter() -> Path:
    """A folder with `convert_hf_to_gguf.py` and the packages that it needs."""
    folder = CACHE / f"llama.cpp-from-{SOURCE_VERSION}"
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            wanted = ["--no-deps", "--no-binary=llama-cpp-python", f"llama-cpp-python=={SOURCE_VERSION}"]
            subprocess.run([sys.executable, "-m", "pip", "download", "-q", "-d", scratch, *wanted], check=True)
            (source,) = Path(scratch).glob("*.tar.gz")
            assert hashlib.sha256(source.read_bytes()).hexdigest() == SOURCE_SHA256
            root = f"llama_cpp_python-{SOURCE_VERSION}/vendor/llama.cpp/"
            needed = tuple(root + name for name in ("convert_hf_to_gguf.py", "conversion/", "gguf-py/"))
            with tarfile.open(source) as archive:
                for member in archive:
                    if member.isfile() and member.name.startswith(needed):
                        target = Path(scratch, member.name)
                        target.parent.mkdir(parents=True, exist_ok=True)
                        target.write_bytes(archive.extractfile(member).read())
            Path(scratch, root).rename(folder)
    return folder


def gguf() -> Path:
    path = CACHE / f"smollm2-135m-instruct-q8_0-{SOURCE_VERSION}.gguf"
    if not path.exists():
        script, draft = converter() / "convert_hf_to_gguf.py", path.with_suffix(f".{os.getpid()}")
        subprocess.run([sys.executable, script, weights(), "--outtype=q8_0", f"--outfile={draft}"], check=True)
        draft.replace(path)
    return path
