"""A model's size, from its configuration alone, and the memory that follows from it."""

from dataclasses import dataclass
from typing import Any

import torch
from transformers import AutoConfig

from telltale_training.recipe import Schedule
from telltale_training.tuning.weights import loading, located

_OVERHEAD = 1_500_000_000  # The libraries themselves, and a GPU's context.
_BYTES_PER_ACTIVATION = 130  # What one layer keeps for the backward pass, for each token and unit of its width.


@dataclass(frozen=True)
class Shape:
    parameters: int
    embeddings: int
    layers: int
    width: int
    vocabulary: int
    context: int

    @classmethod
    def of(cls, model: Any) -> "Shape":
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
        kept = 4 * self.layers + _BYTES_PER_ACTIVATION
        activations = (
            tokens * self.width * (kept if schedule.recompute_activations else self.layers * _BYTES_PER_ACTIVATION)
        )
        return weights + 16 * trained + schedule.batch_size * (activations + 16 * answer * self.vocabulary) + _OVERHEAD


def skeleton(model: str, kind: Any) -> Any:
    """The model with no weights, which takes no memory and no download to speak of."""
    with loading(model), torch.device("meta"):
        return kind.from_config(AutoConfig.from_pretrained(located(model), trust_remote_code=False))
