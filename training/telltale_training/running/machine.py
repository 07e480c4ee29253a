"""What this computer has to offer."""

import os
import shutil
import timeit
from dataclasses import dataclass
from pathlib import Path

import psutil
import torch

from telltale.backends.local.transformers import best_device
from telltale_training.tuning.weights import has_bfloat16


@dataclass(frozen=True)
class Machine:
    """Sizes are free bytes."""

    gpu: bool
    processes: int
    memory: int
    device_memory: int
    """What one process has for a model: all the cards if it is alone, or else its own, or its share of `memory`."""
    disk: int
    speed: float
    """Floating-point operations a second."""

    @classmethod
    def measure(cls, out: Path) -> "Machine":
        device, processes = best_device(), int(os.environ.get("WORLD_SIZE", 1))
        memory = psutil.virtual_memory().available
        cards = range(torch.cuda.device_count() if processes == 1 else 1) if device == "cuda" else ()
        on_cards = sum(torch.cuda.mem_get_info(card)[0] for card in cards)
        shared = memory // int(os.environ.get("LOCAL_WORLD_SIZE", 1))
        existing = next(folder for folder in (out.absolute(), *out.absolute().parents) if folder.exists())
        return cls(bool(cards), processes, memory, on_cards or shared, shutil.disk_usage(existing).free, _speed(device))


def _speed(device: str) -> float:
    size = 512 if device == "cpu" else 4096
    matrix = torch.ones((size, size), device=device, dtype=torch.bfloat16 if has_bfloat16() else torch.float32)
    return 2 * size**3 / min(timeit.repeat(lambda: (matrix @ matrix)[0, 0].item(), number=1, repeat=5))
