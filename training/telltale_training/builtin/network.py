"""The built-in model: a reader of short windows, and a judge that compares all the sentences of a section.

They are separate so that an edit costs one window of the reader, which does nearly all the work.
"""

import torch
from torch import Tensor, nn
from transformers import AutoModel, PreTrainedTokenizerBase

from telltale.engines.builtin.layout import TICS, TRAITS
from telltale_training.builtin import gender
from telltale_training.builtin.recipe import Recipe

_WIDTH = 192
_HEADS = 4
_RARE = -3.0  # Starting near the true rate of tics spares the first steps from learning it.


class Reader(nn.Module):
    """Word pieces -> a vector and a score for each tic, per piece."""

    def __init__(self, recipe: Recipe, tokenizer: PreTrainedTokenizerBase) -> None:
        super().__init__()
        # Dropout takes a fifth of the training time on a CPU; masking word pieces stands in for it.
        self.encoder = AutoModel.from_pretrained(
            recipe.base_model, add_pooling_layer=False, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        )
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[: recipe.frozen_layers].requires_grad_(False)
        embeddings = self.encoder.embeddings.word_embeddings.weight
        for rows in gender.tied_pieces(tokenizer.get_vocab()):
            embeddings[rows] = embeddings[rows].mean(dim=0)
        self.width: int = self.encoder.config.hidden_size
        self.tics = nn.Linear(self.width, len(TICS))
        nn.init.constant_(self.tics.bias, _RARE)

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        vectors = self.encoder.embeddings(input_ids=ids)
        for layer in self.encoder.encoder.layer:
            vectors = layer(vectors, attention_mask=None if mask is None else mask[:, None, None, :])
        return vectors, self.tics(vectors)


class Judge(nn.Module):
    """A section's sentence vectors -> tic and evidence scores per sentence, and a score for each trait."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, _WIDTH), nn.GELU(), nn.LayerNorm(_WIDTH))
        self.attend = nn.Linear(_WIDTH, 3 * _WIDTH)
        self.compare = nn.Sequential(nn.Linear(4 * _WIDTH, _WIDTH), nn.GELU(), nn.Dropout(0.1))
        self.tics = nn.Linear(_WIDTH, len(TICS))
        self.evidence = nn.Linear(_WIDTH, len(TRAITS))
        self.focused = nn.Linear(_WIDTH, len(TRAITS))
        self.overall = nn.Linear(_WIDTH, len(TRAITS))
        nn.init.constant_(self.tics.bias, _RARE)
        nn.init.constant_(self.evidence.bias, _RARE)

    def forward(self, sentences: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        own = self.project(sentences)
        query, key, value = self.attend(own).reshape(-1, 3, _HEADS, _WIDTH // _HEADS).permute(1, 2, 0, 3).unbind()
        attention = torch.softmax(query @ key.transpose(1, 2) / (_WIDTH // _HEADS) ** 0.5, dim=-1)
        others = (attention @ value).transpose(0, 1).reshape(-1, _WIDTH)
        # Set against the sentences it attends to, a sentence may conflict; against the average one, it may digress.
        state = own + self.compare(torch.cat([own, others, own * others, own * own.mean(dim=0)], dim=-1))
        evidence = self.evidence(state)
        # Both terms are averages, so that length alone raises no score.
        focused = (torch.softmax(evidence, dim=0) * (self.focused(state) + 0.5 * (evidence - _RARE))).sum(dim=0)
        return self.tics(state), evidence, focused + self.overall(state.mean(dim=0))
