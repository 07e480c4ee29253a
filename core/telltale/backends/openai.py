"""OpenAI, or any server that speaks its Chat Completions protocol."""

import asyncio
import weakref
from collections.abc import Awaitable, Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, TypeVar

from telltale.backends.openai_letters import letter_schema, read_answer
from telltale.backends.openai_loop import Loop
from telltale.backends.protocol import Answer, BackendError, Prompt, Question, Reply, Sampling, Schema
from telltale.endpoints import OPENAI_MODEL, parse_endpoint
from telltale.errors import TelltaleError
from telltale.keys import clean_key, find_key

if TYPE_CHECKING:
    from telltale.backends.openai_chat import Chat, Completion

Result = TypeVar("Result")

_LETTER_TOKENS = 32


class OpenAIModel:
    """With no `model`, it asks for OpenAI's default or for the only one that another server has."""

    batch_size = 1

    def __init__(
        self, model: str | None, base_url: str | None, key: str | None = None, *, timeout: float | None = None
    ) -> None:
        self._endpoint = endpoint = parse_endpoint(base_url)
        self._model = model or (OPENAI_MODEL if endpoint.is_openai else None)
        self._key = clean_key(key or "")
        self._timeout = timeout or (120 if endpoint.is_openai else 600)  # Another server may have only a CPU.
        self.context_size = 32_768 if endpoint.is_openai else 4096
        self.concurrency = 2 if endpoint.is_local else 4
        self._slots = asyncio.Semaphore(self.concurrency)
        self._chat: Chat | None = None
        self._loop = Loop()
        weakref.finalize(self, self._loop.close).atexit = False

    @property
    def name(self) -> str:
        return self._model or self._endpoint.name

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
        done = self._loop.run(lambda: _together(self._complete(each, max_tokens, options) for each in prompts))
        return [Reply(each.text, each.complete) for each in done]

    def score(self, questions: Sequence[Question]) -> list[Answer]:
        return self._loop.run(lambda: _together(map(self._answer, questions)))

    def models(self) -> dict[str, str | None]:
        """The server's models by name, each with its shutdown date if one is announced."""
        return self._loop.run(self._models)

    def greet(self) -> None:
        """Ask for one word, since many servers list their models for any key, and for an account with no credit."""
        self.generate([Prompt("Answer with one word.", "Hello.")], max_tokens=16)

    def close(self) -> None:
        self._loop.close()

    async def _answer(self, question: Question) -> Answer:
        prompt = Prompt(question.prompt.system, "\n".join(filter(None, (question.prompt.user, question.lead))))
        options = {"temperature": 0, "logprobs": True, "top_logprobs": 20, **_structured(letter_schema(question))}
        completion = await self._complete(prompt, _LETTER_TOKENS, options)
        if answer := read_answer(question, completion.text, completion.tokens):
            return answer
        if not completion.complete:
            raise TelltaleError("cut_off", f"The reply of {self.name} was cut off before it gave an answer.")
        raise TelltaleError("malformed_reply", f"{self.name} did not answer in the form that it was asked for.")

    async def _complete(self, prompt: Prompt, max_tokens: int, options: Mapping[str, Any]) -> "Completion":
        async with self._slots:
            self._model = self._model or await self._only_model()
            return await self._connected().complete(self._model, prompt, max_tokens, options)

    async def _only_model(self) -> str:
        names = list(await self._models())
        if len(names) != 1:
            offer = ", ".join(names[:8]) or "none"
            raise BackendError("no_model", f"Name a model with --model. {self._endpoint.name} has: {offer}.")
        return names[0]

    async def _models(self) -> dict[str, str | None]:
        return await self._connected().models()

    def _connected(self) -> "Chat":
        """Called on the loop, so that neither the slow import nor a locked keyring can hold up `close`."""
        if self._chat is None:
            from telltale.backends.openai_chat import Chat

            self._chat = Chat(self._endpoint, self._key or find_key(self._endpoint), self._timeout)
            self._loop.resources.push_async_callback(self._chat.client.close)
        return self._chat


def _structured(schema: Schema) -> dict[str, Any]:
    described = {"name": "reply", "strict": True, "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": described}}


async def _together(calls: Iterable[Awaitable[Result]]) -> list[Result]:
    """Every result in order, or the first fault, after which nothing more is sent."""
    tasks = [asyncio.ensure_future(call) for call in calls]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
