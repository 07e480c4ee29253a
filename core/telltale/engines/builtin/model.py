"""The built-in model: an encoder that reads a window at a time, and a judge that compares a section's sentences.

Training follows this module too, so that the networks learn from just what they will be given.
"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from telltale.taxonomy import MARK_NAMES, MODELLED_FORMS, Kind
from telltale.text.parsed import Section
from telltale.text.sentences import extent, windows

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Only this stops the event that onnxruntime sends on import.
import onnxruntime

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

ENCODER, JUDGE, TOKENIZER = "encoder.onnx", "judge.onnx", "tokenizer.json"

STRENGTH, SPARE, PRAISE = "strength", "spare", "praise"
TAGS: tuple[str, ...] = (*MARK_NAMES, STRENGTH, SPARE, PRAISE)
"""The columns of the scores for each token and sentence. Spare words can be cut along with a mark."""
TRAITS = tuple(label for form in MODELLED_FORMS for label in form.labels[:-1])
"""The columns of the evidence and verdict scores. Each form's `none` has the fixed score 0."""
KINDS = tuple(kind for kind in Kind if kind is not Kind.TRANSCRIPT)

WINDOW_WORDS = 240
MOST_TOKENS = 510

_REMEMBERED_WINDOWS = 1024


class Window(NamedTuple):
    """Some sentences, with nothing to say where they stand, so that they are the key to their reading."""

    prose: str
    sentence_ends: tuple[int, ...]


class Tokens(NamedTuple):
    ids: Integers
    offsets: Integers
    sentence: Integers
    """Which sentence each token is in."""


@dataclass(frozen=True)
class Scores:
    """The model's view of a section, in log odds."""

    offsets: Integers
    sentence: Integers
    token_tags: Floats
    sentence_tags: Floats
    evidence: Floats
    traits: Floats
    kinds: Floats


def windows_of(section: Section) -> Iterator[tuple[int, Window]]:
    """Each window, with where it starts."""
    for run in windows(section.sentences, WINDOW_WORDS):
        span = extent(run)
        yield span.start, Window(span.of(section.prose), tuple(each.range.end - span.start for each in run))


def tokenize(tokenizer: Tokenizer, window: Window) -> Tokens:
    """A window's tokens, without the start and end marks."""
    encoding = tokenizer.encode(window.prose.replace("\n", " "), add_special_tokens=False)
    offsets = np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2)
    sentence = np.searchsorted(window.sentence_ends[:-1], offsets[:, 1])
    return Tokens(np.array(encoding.ids, dtype=np.int64), offsets, sentence)


def sigmoid(scores: Floats) -> Floats:
    chances: Floats = 0.5 * (1 + np.tanh(scores / 2))
    return chances


class Model:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text.
        self._first, self._last = self.tokenizer.encode("").ids
        self._encoder = _session(folder / ENCODER, threads=min(os.cpu_count() or 1, 4))
        self._judge = _session(folder / JUDGE, threads=1)
        self._remembered = lru_cache(_REMEMBERED_WINDOWS)(self.read)

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to be one token."""
        return len(self.tokenizer.encode(word, add_special_tokens=False)) == 1

    def score(self, section: Section) -> Scores:
        offsets, numbers, tags, sentences = [], [], [], np.zeros((0, self._judge.get_inputs()[0].shape[1]), np.float32)
        for start, window in windows_of(section):
            tokens, own_tags, own_sentences = self._remembered(window)
            offsets.append(tokens.offsets + start)
            numbers.append(tokens.sentence + len(sentences))
            tags.append(own_tags)
            sentences = np.concatenate([sentences, own_sentences])
        judged = self._judge.run(None, {"sentences": sentences})
        return Scores(np.concatenate(offsets), np.concatenate(numbers), np.concatenate(tags), *judged)

    def read(self, window: Window) -> tuple[Tokens, Floats, Floats]:
        """A window's tokens, their tags, and what the judge is told of each sentence.

        Windows are never batched: int8 scales come from the whole input, so neighbours would change the result.
        """
        tokens = tokenize(self.tokenizer, window)
        outputs = [
            self._encoder.run(None, {"ids": np.array([[self._first, *ids, self._last]], dtype=np.int64)})
            for ids in np.array_split(tokens.ids, len(tokens.ids) // MOST_TOKENS + 1)
        ]
        vectors, tags = (np.concatenate([each[0, 1:-1] for each in output]) for output in zip(*outputs, strict=True))
        bounds = tokens.sentence.searchsorted(range(1, len(window.sentence_ends)))
        return tokens, tags, np.stack(list(map(_pooled, np.split(vectors, bounds), np.split(sigmoid(tags), bounds))))


def _pooled(vectors: Floats, chances: Floats) -> Sequence[float]:
    """A sentence's mean vector, and the mean and the peak of each tag. One with no tokens gets zeros."""
    count = max(len(vectors), 1)
    pooled: Sequence[float] = np.r_[vectors.sum(0) / count, chances.sum(0) / count, chances.max(0, initial=0)]
    return pooled


def _session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # It would keep a plan for each length of input.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # Leave an idle core to the window.
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
