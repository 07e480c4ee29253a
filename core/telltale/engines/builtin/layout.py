"""What the built-in model takes in and gives out. Training and inference both follow this module."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from telltale.taxonomy import MODELLED_FORMS, Tic

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

TICS = tuple(Tic)
"""The columns of the tic scores."""

TRAITS = tuple(label for form in MODELLED_FORMS for label in form.labels[:-1])
"""The columns of the evidence and verdict scores. Each form's `none` has the fixed score 0."""

MAX_TOKENS = 510


@dataclass(frozen=True)
class Tokens:
    """A window's word pieces, without the start and end marks."""

    ids: Integers
    offsets: Integers
    """Each piece's start and end within the window."""
    sentence: Integers
    """Which of the window's sentences each piece is in."""


def tokenize(tokenizer: Tokenizer, window: str, sentence_starts: Sequence[int]) -> Tokens:
    encoding = tokenizer.encode(window, add_special_tokens=False)
    offsets = np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2)
    sentence = np.searchsorted(sentence_starts, offsets[:, 0], side="right") - 1
    return Tokens(np.array(encoding.ids, dtype=np.int64), offsets, sentence)


def pooling(sentence: Integers, count: int) -> Floats:
    """The matrix that averages word pieces into `count` sentences. One with no pieces gets zeros."""
    members = (sentence == np.arange(count)[:, None]).astype(np.float32)
    shares: Floats = members / np.maximum(members.sum(axis=1, keepdims=True), 1)
    return shares
