"""Scoring and generation, on the little that differs between local libraries. This runs in the worker."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from jinja2 import TemplateError
from llguidance import LLTokenizer

from telltale.backends.local.decoding import Decoder, Logits, grammar_of, softmax
from telltale.backends.protocol import Answer, BackendError, Prompt, Question, Reply, Sampling, Schema
from telltale.errors import TelltaleError
from telltale.text.ranges import batches, shared_length

LARGEST_CONTEXT = 6144
"""Room for the definitions, a whole section and the reply. A model's full context could take gigabytes."""

Messages = list[dict[str, str]]


class Runtime(ABC):
    is_adapter = False

    def __init__(self, vocabulary: LLTokenizer, context_size: int, batch_size: int, manifest: Path | None) -> None:
        self.vocabulary, self.batch_size, self.manifest = vocabulary, batch_size, manifest
        self.context_size = min(context_size, LARGEST_CONTEXT)
        special = filter(vocabulary.is_special_token, range(vocabulary.vocab_size))
        markers = [marker for token in special if len(marker := vocabulary.decode_str([token])) > 1]
        self._marker_start = re.compile(f"(?={'|'.join(map(re.escape, markers)) or '(?!)'})(.)")

    @abstractmethod
    def render(self, messages: Messages) -> str:
        """The chat in the model's own template, up to where its reply begins."""

    @abstractmethod
    def encode(self, chat: str) -> list[int]:
        """Tokens, with the spellings of chat markers read as markers."""

    @abstractmethod
    def next_logits(self, rows: Sequence[list[int]]) -> Logits:
        """The scores for the token after each row. A start that it shares with the last call is not read again."""

    def count_tokens(self, text: str) -> int:
        return len(self.encode(self._inert(text)))

    def generate(
        self, prompts: Sequence[Prompt], max_tokens: int, schema: Schema | None, sampling: Sampling | None
    ) -> list[Reply]:
        grammar = grammar_of(schema) if schema else None
        replies = []
        for batch in batches(prompts, self.batch_size):
            rows = [self.encode(self._chat(prompt)) for prompt in batch]
            self._check_room(rows, max_tokens)
            decoders = [Decoder(self.vocabulary, max_tokens, grammar, sampling) for _ in rows]
            while not all(decoder.finished for decoder in decoders):
                scores = self._logits([row + decoder.tokens for row, decoder in zip(rows, decoders, strict=True)])
                for decoder, logits in zip(decoders, scores, strict=True):
                    if not decoder.finished:
                        decoder.extend(logits)
            replies += [decoder.reply() for decoder in decoders]
        return replies

    def score(self, questions: Sequence[Question]) -> list[Answer]:
        """A prompt keeps its row in the batch while its questions take turns, so each costs only its lead."""
        on_prompt: dict[Prompt, list[Question]] = defaultdict(list)
        for question in questions:
            on_prompt[question.prompt].append(question)
        answers = {}
        for batch in batches(list(on_prompt.values()), self.batch_size):
            for turn in range(max(map(len, batch))):
                asked = [own[min(turn, len(own) - 1)] for own in batch]
                rows, letters = zip(*map(self._fork, asked), strict=True)
                self._check_room(rows, 1)
                for question, tokens, logits in zip(asked, letters, self._logits(rows), strict=True):
                    chances = dict(zip(question.letters, softmax(logits[tokens]).tolist(), strict=True))
                    answers[question] = Answer(max(chances, key=chances.__getitem__), chances)
        return [answers[question] for question in questions]

    def _fork(self, question: Question) -> tuple[list[int], list[int]]:
        """The tokens up to where the possible answers part, and each answer's next token."""
        opening = self._chat(question.prompt) + question.lead + " " * question.lead.endswith(":")
        answers = [self.encode(opening + letter) for letter in question.letters]
        fork = min(shared_length(*answers), len(answers[0]) - 1)
        return answers[0][:fork], [answer[fork] for answer in answers]

    def _chat(self, prompt: Prompt) -> str:
        return as_chat(self.render, Prompt(self._inert(prompt.system), self._inert(prompt.user)))

    def _inert(self, text: str) -> str:
        """`text` with a space inside anything that spells one of the model's chat markers, so that it stays text."""
        return self._marker_start.sub(r"\1 ", text.encode(errors="replace").decode())

    def _logits(self, rows: Sequence[list[int]]) -> Logits:
        logits = self.next_logits(rows)
        if np.isnan(logits).any():
            raise ValueError("its output is not a number, so its weights are probably damaged.")
        return logits

    def _check_room(self, rows: Sequence[list[int]], reply: int) -> None:
        needed, room = max(map(len, rows)) + reply, self.context_size
        if needed > room:
            raise TelltaleError("too_long", f"The request needs {needed:,} tokens, and the model takes {room:,}.")


def as_chat(render: Callable[[Messages], str], prompt: Prompt) -> str:
    """The prompt in a model's template. Training calls this too, so a model is asked just as it was taught.

    Some templates refuse a system message, and some drop it. The user's message then holds it.
    """
    with suppress(TemplateError, ValueError):
        rendered = render([{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}])
        if rendered.count(prompt.system.strip()) > prompt.user.count(prompt.system.strip()):
            return rendered
    return render([{"role": "user", "content": f"{prompt.system}\n\n{prompt.user}"}])


def no_template() -> BackendError:
    return BackendError("bad_model", "This model has no chat template. Use its chat or instruct version.")
