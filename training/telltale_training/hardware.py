"""What this computer has to offer, and what a model needs of it, by its configuration alone."""

import os
import shutil
import timeit
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import torch
from transformers import AutoConfig

from telltale.backends.local.transformers import best_device
from telltale.errors import TelltaleError
from telltale_training.pretrained import has_bfloat16, load
from telltale_training.recipe import Schedule

_OVERHEAD = 1_500_000_000  # The libraries themselves, and a GPU's context.
_BYTES_PER_ACTIVATION = 130  # What one layer keeps for the backward pass, for each token and unit of its width.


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


@dataclass(frozen=True)
class ModelSize:
    parameters: int
    embeddings: int
    layers: int
    width: int
    vocabulary: int
    context: int

    @classmethod
    def of(cls, model: Any) -> "ModelSize":
        config = model.config.get_text_config()
        ends = {each.weight for each in (model.get_input_embeddings(), model.get_output_embeddings()) if each}
        return cls(
            model.num_parameters(),
            sum(weight.numel() for weight in ends),
            config.num_hidden_layers,
            config.hidden_size,
            config.vocab_size,
            getattr(config, "max_position_embeddings", 2**20),
        )

    def weights(self, bits: int, gpu: bool) -> int:
        """A CPU computes in 32 bits, and so do the embeddings of a quantised model in training."""
        if bits == 16:
            return self.parameters * (2 if gpu else 4)
        return (self.parameters - self.embeddings) * bits // 8 + 4 * self.embeddings

    def to_answer(self, bits: int, gpu: bool) -> int:
        return self.weights(bits, gpu) + _OVERHEAD

    def to_train(self, weights: int, trained: int, schedule: Schedule, tokens: int, answer: int) -> int:
        """With `trained` parameters, on examples of up to `tokens`, of which `answer` have logits."""
        recomputed = 4 * self.layers + _BYTES_PER_ACTIVATION
        kept = recomputed if schedule.recompute_activations else self.layers * _BYTES_PER_ACTIVATION
        each = tokens * self.width * kept + 16 * answer * self.vocabulary
        return weights + 16 * trained + schedule.batch_size * each + _OVERHEAD


def skeleton(model: str, kind: Any) -> Any:
    """The model with no weights, which takes no memory and no download to speak of."""
    with torch.device("meta"):
        try:
            return kind.from_config(load(AutoConfig, model))
        except ValueError as error:
            raise TelltaleError("bad_model", f"{model} is not the kind of model that this step needs.") from error


def _speed(device: str) -> float:
    size = 512 if device == "cpu" else 4096
    matrix = torch.ones((size, size), device=device, dtype=torch.bfloat16 if has_bfloat16() else torch.float32)
    return 2 * size**3 / min(timeit.repeat(lambda: (matrix @ matrix)[0, 0].item(), number=1, repeat=5))
