"""Choosing a reply's tokens one at a time: greedily or by seeded chance, and within a JSON schema if there is one.

The libraries' own loops run the model once for every token. Here, those that the schema forces are read together.
"""

import re

import numpy as np
from llguidance import LLMatcher, LLTokenizer
from numpy.typing import NDArray

from telltale.backends.protocol import MOST_REPEATS, Reply, Sampling, Schema

Logits = NDArray[np.float32]

_OBJECT_IN_LIST = re.compile(r'(?:(?<=\[)|(?<=, ))\{"[^{}]*\}')


def grammar_of(schema: Schema) -> str:
    # Given a free choice of white space, a small model can write it for ever.
    return LLMatcher.grammar_from_json_schema(
        dict(schema), overrides={"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
    )


def softmax(logits: Logits) -> NDArray[np.float64]:
    weights = np.exp(logits.astype(np.float64) - logits.max())
    chances: NDArray[np.float64] = weights / weights.sum()
    return chances


class Decoder:
    """A reply being written."""

    def __init__(
        self, vocabulary: LLTokenizer, max_tokens: int, grammar: str | None, sampling: Sampling | None
    ) -> None:
        self.tokens: list[int] = []
        self._complete = False
        self._max_tokens = max_tokens
        self._vocabulary = vocabulary
        self._matcher = LLMatcher(vocabulary, grammar) if grammar else None
        self._sampling = sampling
        self._random = np.random.default_rng(sampling.seed if sampling else 0)

    @property
    def finished(self) -> bool:
        return self._complete or len(self.tokens) >= self._max_tokens

    def extend(self, logits: Logits) -> None:
        """Add the next token, given the model's scores for it, and any that the grammar then leaves no choice about."""
        if self._matcher:
            allowed = np.frombuffer(self._matcher.compute_logit_bias(), np.uint8)[: len(logits)]
            logits = np.where(allowed, logits[: len(allowed)], -np.inf)
        token = self._choose(logits)
        if token in self._vocabulary.eos_tokens:
            self._complete = True
            return
        self.tokens.append(token)
        if self._matcher:
            self._matcher.consume_token(token)
            self._end_loop(self._matcher)
            forced = self._matcher.compute_ff_tokens()[: self._max_tokens - len(self.tokens)]
            self._matcher.consume_tokens(forced)
            if self._matcher.is_error():
                raise ValueError(self._matcher.get_error())
            self.tokens += [each for each in forced if each not in self._vocabulary.eos_tokens]
            self._complete = self._matcher.is_stopped()

    def reply(self) -> Reply:
        return Reply(self._vocabulary.decode_str(self.tokens), self._complete)

    def _end_loop(self, matcher: LLMatcher) -> None:
        """Close a list that the model is filling with one entry, as a small model does for minutes on end."""
        if "}" not in self._vocabulary.decode_str(self.tokens[-1:]) or matcher.is_stopped():
            return
        text = self._vocabulary.decode_str(self.tokens)
        entries = list(_OBJECT_IN_LIST.finditer(text))
        if entries and text.count(entries[-1][0]) >= MOST_REPEATS and "]" not in text[entries[-1].end() :]:
            self.tokens = self._vocabulary.tokenize_str(f"{text[: entries[-1].end()]}]")
            matcher.reset()
            matcher.consume_tokens(self.tokens)

    def _choose(self, logits: Logits) -> int:
        if not self._sampling or not self._sampling.temperature:
            return int(logits.argmax())
        chances = softmax(logits / self._sampling.temperature)
        ranked = np.argsort(-chances)
        nucleus = ranked[: np.searchsorted(np.cumsum(chances[ranked]), self._sampling.top_p) + 1]
        return int(self._random.choice(nucleus, p=chances[nucleus] / chances[nucleus].sum()))
