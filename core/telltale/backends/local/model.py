"""Scoring and generation on any local runtime. This runs in the worker."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np
from jinja2 import TemplateError

from telltale.backends.local.decoding import Draft, grammar_of, softmax
from telltale.backends.local.runtime import Description, Logits, Runtime, shared_length
from telltale.backends.protocol import Answer, Prompt, Question, Reply, Sampling, Schema
from telltale.errors import TelltaleError

Item = TypeVar("Item")


class LocalModel:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        vocabulary = runtime.vocabulary
        special = filter(vocabulary.is_special_token, range(vocabulary.vocab_size))
        markers = [marker for token in special if len(marker := vocabulary.decode_str([token])) > 1]
        self._marker_start = re.compile(f"(?={'|'.join(map(re.escape, markers)) or '(?!)'})(.)")

    def describe(self) -> Description:
        return self._runtime.description

    def count_tokens(self, text: str) -> int:
        return len(self._runtime.encode(self._inert(text)))

    def generate(
        self, prompts: Sequence[Prompt], max_tokens: int, schema: Schema | None, sampling: Sampling | None
    ) -> list[Reply]:
        grammar = grammar_of(schema) if schema else None
        replies = []
        for batch in self._batches(prompts):
            rows = [self._runtime.encode(self._chat(prompt)) for prompt in batch]
            self._check_room(rows, max_tokens)
            drafts = [Draft(self._runtime, max_tokens, grammar, sampling) for _ in rows]
            while not all(draft.finished for draft in drafts):
                scores = self._logits([row + draft.tokens for row, draft in zip(rows, drafts, strict=True)])
                for draft, logits in zip(drafts, scores, strict=True):
                    if not draft.finished:
                        draft.extend(logits)
            replies += [draft.reply() for draft in drafts]
        return replies

    def score(self, questions: Sequence[Question]) -> list[Answer]:
        """A prompt keeps its row in the batch while its questions take turns, so each costs only its lead."""
        on_prompt: dict[Prompt, list[Question]] = defaultdict(list)
        for question in questions:
            on_prompt[question.prompt].append(question)
        answers = {}
        for batch in self._batches(list(on_prompt.values())):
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
        answers = [self._runtime.encode(opening + letter) for letter in question.letters]
        fork = min(shared_length(*answers), len(answers[0]) - 1)
        return answers[0][:fork], [answer[fork] for answer in answers]

    def _chat(self, prompt: Prompt) -> str:
        system, user = self._inert(prompt.system), self._inert(prompt.user)
        try:
            return self._runtime.render([{"role": "system", "content": system}, {"role": "user", "content": user}])
        except (TemplateError, ValueError):  # Some models' templates refuse a system message.
            return self._runtime.render([{"role": "user", "content": f"{system}\n\n{user}"}])

    def _inert(self, text: str) -> str:
        """`text` with a space inside anything that spells one of the model's chat markers, so that it stays text."""
        return self._marker_start.sub(r"\1 ", text.encode(errors="replace").decode())

    def _logits(self, rows: Sequence[list[int]]) -> Logits:
        logits = self._runtime.next_logits(rows)
        if np.isnan(logits).any():
            raise ValueError("its output is not a number, so its weights are probably damaged.")
        return logits

    def _batches(self, items: Sequence[Item]) -> Iterator[Sequence[Item]]:
        size = self._runtime.description.batch_size
        return (items[start : start + size] for start in range(0, len(items), size))

    def _check_room(self, rows: Sequence[list[int]], reply: int) -> None:
        needed, room = max(map(len, rows)) + reply, self._runtime.description.context_size
        if needed > room:
            raise TelltaleError("too_long", f"The request needs {needed:,} tokens, and the model takes {room:,}.")
