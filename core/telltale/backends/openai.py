"""OpenAI, or any server that speaks its Chat Completions protocol.

A thread that waits on a socket cannot be woken, and the server would go on generating. A cancelled coroutine hangs up,
so every request is one.
"""

import math
import re
import weakref
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from concurrent.futures import CancelledError, Future, as_completed
from contextlib import ExitStack
from dataclasses import asdict
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from anyio.from_thread import start_blocking_portal

from telltale.backends.openai_chat import Chat, Completion, ServedModel
from telltale.backends.protocol import (
    Answer,
    BackendError,
    Prompt,
    Question,
    Reply,
    Sampling,
    Schema,
    object_schema,
    stopped,
)
from telltale.endpoints import OPENAI_MODEL, is_cloud_model, parse_endpoint
from telltale.errors import TelltaleError
from telltale.keys import clean_key
from telltale.models.store import ModelStore

Result = TypeVar("Result")

_LETTER_TOKENS = 32
_AROUND_LETTER = " \n\"':"


class OpenAIModel:
    """With no `model`, it asks for OpenAI's default or for the only one that another server has."""

    batch_size = 1

    def __init__(
        self,
        model: str | None,
        base_url: str | None,
        key: str | None = None,
        *,
        context_size: int | None = None,
        manifest: str | None = None,
        timeout: float | None = None,
    ) -> None:
        self._endpoint = endpoint = parse_endpoint(base_url)
        self._named, self._manifest = model or (OPENAI_MODEL if endpoint.is_openai else None), manifest
        self.name = self._named or endpoint.name
        self.context_size = context_size or (32_768 if endpoint.is_openai else 4096)
        self.concurrency = 2 if endpoint.is_local else 4
        timeout = timeout or (120 if endpoint.is_openai else 600)  # Another server may have only a CPU.
        self._chat = Chat(endpoint, clean_key(key or ""), timeout, self.concurrency)
        resources = ExitStack()
        self._portal = portal = resources.enter_context(start_blocking_portal())
        resources.callback(portal.call, portal.stop, True)
        resources.callback(portal.call, self._chat.client.close)
        self._release = weakref.finalize(self, resources.close)

    @cached_property
    def manifest(self) -> Path | None:
        """The one given, or else that of the user's own model of the same name."""
        return Path(self._manifest) if self._manifest else ModelStore().manifest(self._model)

    def count_tokens(self, text: str) -> int:
        return len(text.encode(errors="replace")) // 3 + 1

    def generate(
        self,
        prompts: Sequence[Prompt],
        *,
        max_tokens: int,
        schema: Schema | None = None,
        sampling: Sampling | None = None,
    ) -> list[Reply]:
        options = (asdict(sampling) if sampling else {"temperature": 0}) | (_structured(schema) if schema else {})
        done = self._run(partial(self._chat.complete, self._model, each, max_tokens, options) for each in prompts)
        return [reply for reply, _ in done]

    def score(self, questions: Sequence[Question]) -> list[Answer]:
        done = self._run(map(self._request, questions))
        return [self._answer(question, *completion) for question, completion in zip(questions, done, strict=True)]

    def models(self) -> dict[str, ServedModel]:
        return self._run([self._chat.models])[0]

    def close(self) -> None:
        self._release()

    @cached_property
    def _model(self) -> str:
        names = [self._named] if self._named else list(self.models())
        if len(names) != 1 or (not self._named and is_cloud_model(names[0])):  # It would send the text on, unasked.
            offer = ", ".join(names[:8]) or "none"
            raise BackendError("no_model", f"Name a model with --model. {self._endpoint.name} has: {offer}.")
        self.name = names[0]
        return self.name

    def _run(self, requests: Iterable[Callable[[], Awaitable[Result]]]) -> list[Result]:
        """Every result in order, or the first fault, after which nothing more is sent."""
        calls: list[Future[Result]] = []
        try:
            calls += map(self._portal.start_task_soon, requests)
            for call in as_completed(calls):
                call.result()
            return [call.result() for call in calls]
        except (CancelledError, RuntimeError, TelltaleError):
            if self._release.alive:
                raise
            raise stopped() from None
        finally:
            for call in calls:
                call.cancel()

    def _request(self, question: Question) -> Callable[[], Awaitable[Completion]]:
        """A trained model's reply is begun with the lead, as in its training. Not every server can do that."""
        ask, options = partial(self._chat.complete, self._model), {"temperature": 0, "logprobs": True}
        if self.manifest:
            return partial(ask, question.prompt, 1, options, question.lead)
        prompt = Prompt(question.prompt.system, "\n".join(filter(None, (question.prompt.user, question.lead))))
        return partial(ask, prompt, _LETTER_TOKENS, options | _structured(object_schema({"letter": question.letters})))

    def _answer(self, question: Question, reply: Reply, tokens: Sequence[Mapping[str, float]]) -> Answer:
        """The reply must be one of the letters and nothing more, so that "A narrator who" is never read as A."""
        if self.manifest and tokens:  # Ollama's penalty on repeats may have passed over the likeliest token.
            ranked = dict(sorted(tokens[0].items(), key=lambda pair: -pair[1]))
            reply, tokens = Reply(next(iter(ranked))), [ranked]
        match = re.fullmatch(rf"\W*(?:letter|{re.escape(question.lead.strip())})?\W*([A-Z])\W*", reply.text[:400])
        if match is None or (letter := match[1]) not in question.letters:
            if self.manifest:
                cause = f"{self.name} did not answer as its manifest says."
                raise TelltaleError("malformed_reply", f"{cause} Its server must continue a reply that has been begun.")
            if not reply.complete:
                raise TelltaleError("cut_off", f"The reply of {self.name} was cut off before it gave an answer.")
            raise TelltaleError("malformed_reply", f"{self.name} did not answer in the form that it was asked for.")
        rivals = next((each for each in reversed(tokens) if next(iter(each)).strip(_AROUND_LETTER) == letter), None)
        if rivals is None or not all(score < 0.01 for score in rivals.values()):  # NaN fails any comparison.
            return Answer(letter, None)
        shares = _shares(question.letters, {text: math.exp(score) for text, score in rivals.items()})
        return Answer(max(question.letters, key=lambda each: (shares[each], each == letter)), shares)


def _structured(schema: Schema) -> dict[str, Any]:
    described = {"name": "reply", "strict": True, "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": described}}


def _shares(letters: Sequence[str], chances: Mapping[str, float]) -> dict[str, float]:
    """A letter that the server left out gets its share of the unlisted chance, up to that of the last rival listed."""
    listed = {each: sum(chances[text] for text in chances if text.strip(_AROUND_LETTER) == each) for each in letters}
    absent = sum(not chance for chance in listed.values())
    guess = max(min(*chances.values(), (1 - sum(chances.values())) / max(absent, 1)), 1e-6)
    weights = {letter: chance or guess for letter, chance in listed.items()}
    return {letter: weight / sum(weights.values()) for letter, weight in weights.items()}
