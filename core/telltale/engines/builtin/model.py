"""Runs the networks and the lexicons of the built-in model."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from telltale.engines.builtin.layout import MAX_TOKENS, TICS, Floats, Integers, Tokens, pooling, tokenize
from telltale.engines.builtin.lexicon import Lexicon
from telltale.taxonomy import Tic
from telltale.text.parsed import Section
from telltale.text.ranges import Range
from telltale.text.sentences import extent, windows

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Only this stops the event that onnxruntime sends on import.
import onnxruntime

READER, JUDGE, TOKENIZER = "reader.onnx", "judge.onnx", "tokenizer.json"
SENTENCE_LEXICON, SECTION_LEXICON = "sentences.npz", "sections.npz"
WINDOW_WORDS = 150

_REMEMBERED_WINDOWS = 2048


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


@dataclass(frozen=True)
class Scores:
    """The model's view of a section, one row per word piece."""

    offsets: Integers
    sentence: Integers
    tics: Floats
    judgement: Judgement

    def of(self, tic: Tic, pieces: slice) -> tuple[float, float]:
        """The networks' score and the lexicon's.

        The first is the reader's peak, tempered for a clause-long tic by the judge, who has seen the whole section.
        """
        if pieces.start >= pieces.stop:
            return 0.0, 0.0
        column = TICS.index(tic)
        peak, cell = float(self.tics[pieces, column].max()), (self.sentence[pieces.start], column)
        score = peak if tic is Tic.HEDGING else float((peak * self.judgement.tics[cell]) ** 0.5)
        return score, float(self.judgement.lexical_tics[cell])

    def pieces(self, span: Range) -> slice:
        return slice(
            int(self.offsets[:, 1].searchsorted(span.start, "right")), self.offsets[:, 0].searchsorted(span.end)
        )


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
        self._remembered = lru_cache(_REMEMBERED_WINDOWS)(self.read)

    def score(self, section: Section) -> Scores:
        readings, offsets = [], []
        for window in windows(section.sentences, WINDOW_WORDS):
            span = extent(window)
            readings.append(self._remembered(span.of(section.prose), tuple(s.range.start - span.start for s in window)))
            offsets.append(readings[-1].tokens.offsets + span.start)
        firsts = accumulate((len(reading.sentences) for reading in readings), initial=0)
        numbers = np.concatenate([each.tokens.sentence + first for each, first in zip(readings, firsts, strict=False)])
        tics = np.concatenate([reading.tics for reading in readings])
        return Scores(np.concatenate(offsets), numbers, tics, self._judgement(readings, numbers))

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

    def _judgement(self, readings: Sequence[Reading], numbers: Integers) -> Judgement:
        sentences = np.concatenate([reading.sentences for reading in readings])
        tics, evidence, traits = self._judge.run(None, {"sentences": sentences})
        ids = np.concatenate([reading.tokens.ids for reading in readings])
        lexical_tics, lexical_evidence = np.hsplit(self._by_sentence.scores(ids, numbers, len(sentences)), [len(TICS)])
        (lexical_traits,) = self._by_section.scores(ids, np.zeros_like(ids), 1)
        return Judgement(
            _sigmoid(tics), _sigmoid((evidence + lexical_evidence) / 2), traits, lexical_tics, lexical_traits
        )


def _session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # Leave an idle core to the window.
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def _sigmoid(scores: Floats) -> Floats:
    chances: Floats = 0.5 * (1 + np.tanh(scores / 2))
    return chances
