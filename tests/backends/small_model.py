"""SmolLM2-135M-Instruct for tests and benchmarks: its own weights, and a GGUF made from them by llama.cpp's tools."""

import os
from pathlib import Path

import platformdirs

from telltale_training.export.gguf import VERSION, convert

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def weights() -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(MODEL, allow_patterns=["*.json", "*.safetensors", "merges.txt"]))


def gguf() -> Path:
    cache = platformdirs.user_cache_path("telltale-tests", appauthor=False, ensure_exists=True)
    path = cache / f"smollm2-135m-instruct-q8_0-{VERSION}.gguf"
    if not path.exists():
        convert(weights(), path, "q8_0")
    return path
