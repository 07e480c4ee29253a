"""llama.cpp's quantiser. It runs as a process of its own, because it prints a line for each tensor and may abort."""

import ctypes
import os
import sys
from pathlib import Path

from telltale_training.export.converter import run_python


def quantise(source: Path, target: Path, kind: str) -> None:
    """Write a 16-bit GGUF file as a kind such as `Q4_K_M`. The file appears only when it is whole."""
    draft = target.with_name(f"{target.name}.part")
    run_python(f"{target.name} could not be made", "-P", "-m", __name__, source, draft, kind)
    draft.replace(target)


def _main(source: str, target: str, kind: str) -> int:
    import llama_cpp

    settings = llama_cpp.llama_model_quantize_default_params()
    settings.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{kind}")
    return int(llama_cpp.llama_model_quantize(os.fsencode(source), os.fsencode(target), ctypes.pointer(settings)))


if __name__ == "__main__":
    sys.exit(_main(*sys.argv[1:]))
