"""Runs the networks and the lexicons of the built-in model."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from telltale.engines.builtin.layout import MAX_TOKENS, TICS, Floats, Integers, Tokens, pooling, tokenize
from telltale.engines.builtin.lexicon import Lexicon

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Only this stops the event that onnxruntime sends on import.
import onnxruntime

READER, JUDGE, TOKENIZER = "reader.onnx", "judge.onnx", "tokenizer.json"
SENTENCE_LEXICON, SECTION_LEXICON = "sentences.npz", "sections.npz"


@dataclass(frozen=True)
class Reading:
    """What the reader makes of one window."""

    tokens: Tokens
    tics: Floats
    """The chance of each tic, per word piece."""
    sentences: Floats
    """A vector per sentence."""


@dataclass(frozen=True)
class Judgement:
    """What the judge makes of one section."""

    tics: Floats
    """The chance of each tic, per sentence."""
    evidence: Floats
    """The chance of being evidence for each trait, per sentence, by the judge and the lexicon alike."""
    traits: Floats
    """An uncalibrated score for each trait."""
    lexical_tics: Floats
    """The lexicon's log odds of each tic, per sentence."""
    lexical_traits: Floats


class Model:
    def __init__(self, folder: Path) -> None:
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text.
        self._marks = [self.tokenizer.token_to_id(mark) for mark in ("[CLS]", "[SEP]")]
        self._reader = _session(folder / READER, threads=min(os.cpu_count() or 1, 4))
        self._judge = _session(folder / JUDGE, threads=1)
        self._by_sentence, self._by_section = (
            Lexicon.read(folder / name) for name in (SENTENCE_LEXICON, SECTION_LEXICON)
        )

    def read(self, window: str, sentence_starts: Sequence[int]) -> Reading:
        """Windows are never batched: int8 scales come from the whole input, so neighbours would change the result."""
        tokens = tokenize(self.tokenizer, window, sentence_starts)
        first, last = self._marks
        outputs = [
            self._reader.run(None, {"ids": np.array([[first, *ids, last]], dtype=np.int64)})
            for ids in np.array_split(tokens.ids, len(tokens.ids) // MAX_TOKENS + 1)
        ]
        vectors, tics = (np.concatenate([each[0, 1:-1] for each in output]) for output in zip(*outputs, strict=True))
        # A matrix product this small would only wake the BLAS threads, which then spin against onnxruntime's.
        sentences = np.einsum("st,td->sd", pooling(tokens.sentence, len(sentence_starts)), vectors)
        return Reading(tokens, _sigmoid(tics), sentences)

    def judge(self, readings: Sequence[Reading]) -> Judgement:
        sentences = np.concatenate([reading.sentences for reading in readings])
        tics, evidence, traits = self._judge.run(None, {"sentences": sentences})
        ids, numbers = np.concatenate([reading.tokens.ids for reading in readings]), sentence_numbers(readings)
        lexical_tics, lexical_evidence = np.hsplit(self._by_sentence.scores(ids, numbers, len(sentences)), [len(TICS)])
        (lexical_traits,) = self._by_section.scores(ids, np.zeros_like(ids), 1)
        return Judgement(
            _sigmoid(tics), _sigmoid((evidence + lexical_evidence) / 2), traits, lexical_tics, lexical_traits
        )


def sentence_numbers(readings: Sequence[Reading]) -> Integers:
    """Which of a section's sentences each of its word pieces is in."""
    firsts = accumulate((len(reading.sentences) for reading in readings), initial=0)
    return np.concatenate([reading.tokens.sentence + first for reading, first in zip(readings, firsts, strict=False)])


def _session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # Leave an idle core to the window.
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def _sigmoid(scores: Floats) -> Floats:
    chances: Floats = 0.5 * (1 + np.tanh(scores / 2))
    return chances
