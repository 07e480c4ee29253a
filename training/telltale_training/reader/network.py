"""The built-in model's networks. They are two so that an edit costs one window of the encoder, which does the work."""

import json
from collections.abc import Iterator
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from telltale.engines.builtin.model import KINDS, TAGS, TRAITS
from telltale_training.pretrained import load
from telltale_training.reader.gender import tied_tokens
from telltale_training.recipe import Recipe

_WIDTH = 192
_HEADS = 4
_RARE = -3.5  # Starting near the true rate of marks spares the first steps from learning it.
_FARTHEST = 64


class Tagger(nn.Module):
    """Tokens -> a vector and a score for each tag, per token."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder
        self.tags = nn.Linear(encoder.config.hidden_size, len(TAGS))
        nn.init.constant_(self.tags.bias, _RARE - 1)

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        vectors = self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        with torch.autocast(ids.device.type, enabled=False):
            return vectors, self.tags(vectors)


class Judge(nn.Module):
    """A section's sentences -> tag and evidence scores for each, and the section's traits and kind."""

    def __init__(self, encoded: int) -> None:
        super().__init__()
        self.width = encoded + 2 * len(TAGS)
        self.project = nn.Sequential(nn.Dropout(0.1), nn.Linear(self.width, _WIDTH), nn.GELU(), nn.LayerNorm(_WIDTH))
        self.attend = nn.Linear(_WIDTH, 3 * _WIDTH)
        self.compare = nn.Sequential(nn.Linear(4 * _WIDTH, _WIDTH), nn.GELU(), nn.Dropout(0.1))
        self.tags = nn.Linear(_WIDTH, len(TAGS))
        self.evidence = nn.Linear(_WIDTH, len(TRAITS))
        self.focused = nn.Linear(_WIDTH, len(TRAITS))
        self.overall = nn.Linear(_WIDTH, len(TRAITS))
        self.kinds = nn.Linear(_WIDTH, len(KINDS))
        nn.init.constant_(self.tags.bias, _RARE)
        nn.init.constant_(self.evidence.bias, _RARE)

    def forward(self, sentences: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        own = self.project(sentences)
        query, key, value = self.attend(own).reshape(-1, 3, _HEADS, _WIDTH // _HEADS).permute(1, 2, 0, 3).unbind()
        attention = torch.softmax(query @ key.transpose(1, 2) / (_WIDTH // _HEADS) ** 0.5, dim=-1)
        others = (attention @ value).transpose(0, 1).reshape(-1, _WIDTH)
        # Set against the sentences it attends to, a sentence may conflict; against the average one, it may digress.
        state = own + self.compare(torch.cat([own, others, own * others, own * own.mean(dim=0)], dim=-1))
        evidence = self.evidence(state)
        # Both terms are averages, so that length alone raises no score.
        focused = (torch.softmax(evidence, dim=0) * (self.focused(state) + 0.5 * (evidence - _RARE))).sum(dim=0)
        return self.tags(state), evidence, focused + self.overall(state.mean(dim=0)), self.kinds(own.mean(dim=0))


class Networks(nn.Module):
    def __init__(self, model: str, recipe: Recipe) -> None:
        super().__init__()
        self.tokenizer, kept = _tokenizer(model, recipe.reader.vocabulary)
        # Dropout takes a fifth of the training time on a CPU; hiding some tokens stands in for it.
        encoder = _with_near_positions(load(AutoModel, model, dtype=torch.float32))
        for module in encoder.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0
        embeddings = encoder.get_input_embeddings().weight.data[kept]
        for rows in tied_tokens(self.tokenizer):
            embeddings[rows] = embeddings[rows].mean(dim=0)
        encoder.set_input_embeddings(nn.Embedding.from_pretrained(embeddings))
        self.tagger, self.judge = Tagger(encoder.requires_grad_(False)), Judge(encoder.config.hidden_size)
        self._learning = list(next(m for m in encoder.modules() if isinstance(m, nn.ModuleList)))
        del self._learning[: recipe.reader.frozen_layers]
        for layer in self._learning:
            layer.requires_grad_(True)

    def groups(self, rate: float, decay: float, head_rate: float) -> Iterator[dict[str, Any]]:
        """For the optimiser. A lower layer holds more general knowledge, and moves less."""
        yield {"params": [*self.tagger.tags.parameters(), *self.judge.parameters()], "lr": head_rate}
        for depth, layer in enumerate(reversed(self._learning)):
            yield {"params": list(layer.parameters()), "lr": rate * decay**depth}


def _tokenizer(model: str, most: int) -> tuple[Tokenizer, list[int]]:
    """The tokenizer, and which of the model's tokens it keeps.

    A unigram vocabulary lists its commonest pieces first, and spells any word that it lacks from shorter ones.
    """
    fields = json.loads(load(AutoTokenizer, model).backend_tokenizer.to_str()) | {"padding": None, "truncation": None}
    pieces = fields["model"]["vocab"]
    if fields["model"]["type"] != "Unigram":
        tokenizer = Tokenizer.from_str(json.dumps(fields))
        return tokenizer, list(range(tokenizer.get_vocab_size()))
    kept = [number for number, (piece, _) in enumerate(pieces) if number < most or len(piece) == 1]
    fields["model"]["vocab"] = [pieces[number] for number in kept]
    fields["added_tokens"] = [each for each in fields["added_tokens"] if each["id"] < most]
    return Tokenizer.from_str(json.dumps(fields)), kept


def _with_near_positions(encoder: Any) -> Any:
    """DeBERTa scores each token against 512 distances. Treating the far ones alike saves a quarter of its time."""
    config, weights = encoder.config, encoder.state_dict()
    if (middle := getattr(config, "position_buckets", 0)) < 2 * _FARTHEST:
        return encoder
    table = "encoder.rel_embeddings.weight"
    config.update({"position_buckets": -1, "max_relative_positions": _FARTHEST})
    near = AutoModel.from_config(config)
    near.load_state_dict(weights | {table: weights[table][middle - _FARTHEST : middle + _FARTHEST]})
    return near
