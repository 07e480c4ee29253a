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
from telltale_training.recipe import ReaderSettings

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

    def forward(self, sentences: Tensor, present: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """One section; or a batch of them, where `present` is 1 for a sentence and 0 for padding."""
        if present is None:
            tags, evidence, traits, kinds = self(sentences[None], torch.ones_like(sentences[None, :, 0]))
            return tags[0], evidence[0], traits[0], kinds[0]
        own, shares, absent = self.project(sentences), (present / present.sum(1, keepdim=True))[:, None], present.log()
        heads = self.attend(own).reshape(own.shape[0], -1, 3, _HEADS, _WIDTH // _HEADS)
        query, key, value = heads.permute(2, 0, 3, 1, 4).unbind()
        fit = query @ key.transpose(2, 3) / (_WIDTH // _HEADS) ** 0.5 + absent[:, None, None]
        others, average = (fit.softmax(dim=3) @ value).transpose(1, 2).flatten(2), shares @ own
        # Set against the sentences it attends to, a sentence may conflict; against the average one, it may digress.
        state = own + self.compare(torch.cat([own, others, own * others, own * average], dim=2))
        evidence = self.evidence(state)
        # Both terms are averages, so that length alone raises no score.
        focus = (evidence + absent[..., None]).softmax(dim=1)
        focused = (focus * (self.focused(state) + 0.5 * (evidence - _RARE))).sum(dim=1)
        return self.tags(state), evidence, focused + self.overall(shares @ state)[:, 0], self.kinds(average)[:, 0]


class Networks(nn.Module):
    def __init__(self, model: str, settings: ReaderSettings) -> None:
        super().__init__()
        self.tokenizer, kept = _tokenizer(model, settings.vocabulary)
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
        del self._learning[: settings.frozen_layers]
        for layer in self._learning:
            layer.requires_grad_(True)

    def groups(self, settings: ReaderSettings) -> Iterator[dict[str, Any]]:
        """For the optimiser. A lower layer holds more general knowledge, and moves less."""
        yield {"params": [*self.tagger.tags.parameters(), *self.judge.parameters()], "lr": settings.head_rate}
        for depth, layer in enumerate(reversed(self._learning)):
            yield {"params": list(layer.parameters()), "lr": settings.learning_rate * settings.layer_decay**depth}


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
