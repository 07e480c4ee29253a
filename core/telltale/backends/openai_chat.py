"""Chat Completions through the official SDK."""

import math
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from functools import partial
from typing import Any, NamedTuple

import anyio
import httpx2
import openai
from openai.types import Model
from openai.types.chat.chat_completion import ChatCompletion, Choice
from socksio import SOCKSError

from telltale.backends.openai_dialect import Dialect, answer_in, is_thinking
from telltale.backends.openai_faults import bad_proxy, explain, malformed, no_key, repeated, timed_out
from telltale.backends.protocol import BackendError, Prompt, Reply
from telltale.endpoints import Endpoint
from telltale.errors import TelltaleError
from telltale.keys import find_key

Completion = tuple[Reply, list[dict[str, float]]]
"""A reply and, for each of its tokens, the log probabilities of that token and then of its likeliest rivals."""

_THINKING_ROOM = 8192
_LARGEST_REPLY = 32_000_000  # Twice what the longest thinking takes with its log probabilities.
_PLAIN_HEADERS = {"accept", "accept-encoding", "content-length", "content-type", "host", "user-agent"}


class ServedModel(NamedTuple):
    shutdown_date: str | None
    context_size: int | None


class Connection(httpx2.AsyncClient):
    """Sends no key but the endpoint's own, and reads no reply without end."""

    def __init__(self, endpoint: Endpoint, key: str) -> None:
        try:
            super().__init__(trust_env=not endpoint.is_local)  # A proxy would take the text off this computer.
        except (ValueError, httpx2.InvalidURL):
            raise bad_proxy() from None
        self._endpoint, self.key = endpoint, key or None

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        if not self._endpoint.is_openai:  # The SDK adds the headers of the user's OpenAI account from the environment.
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
        request.headers["Authorization"] = f"Bearer {self.key or 'none'}"
        body = bytearray()
        async with aclosing(await super().send(request, stream=True, follow_redirects=False)) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > _LARGEST_REPLY:
                    raise TelltaleError("malformed_reply", f"{self._endpoint.name} sent a reply that is far too long.")
        response.headers.pop("content-encoding", None)
        return httpx2.Response(response.status_code, headers=response.headers, content=bytes(body), request=request)


class Chat:
    def __init__(self, endpoint: Endpoint, key: str, timeout: float, concurrency: int) -> None:
        self._endpoint, self._timeout, self._connection = endpoint, timeout, Connection(endpoint, key)
        self._slots, self._keyring = anyio.Semaphore(concurrency), anyio.Lock()
        self._dialect = Dialect(is_openai=endpoint.is_openai)
        self.client = openai.AsyncOpenAI(
            base_url=endpoint.url, api_key="none", timeout=httpx2.Timeout(None, connect=5), http_client=self._connection
        )

    async def models(self) -> dict[str, ServedModel]:
        async with self._turn(min(self._timeout, 15)):
            page = await self.client.with_options(max_retries=0).models.list()
            return {model.id.strip(): ServedModel(model.shutdown_date, _context_size(model)) for model in page.data}

    async def complete(
        self, model: str, prompt: Prompt, max_tokens: int, options: Mapping[str, Any], lead: str = ""
    ) -> Completion:
        """A request that goes wrong is made again, for as long as the fault teaches a new way to put it."""
        dialect, wants_json, tried = self._dialect, "response_format" in options, []
        request = partial(dialect.request, prompt, lead, max_tokens, options)
        async with self._turn(self._timeout):
            while True:
                tried.append(sent := request())
                try:
                    response: ChatCompletion = await self.client.chat.completions.create(model=model, **sent)
                except openai.APIStatusError as error:
                    if error.status_code in (400, 403, 422, 500):
                        dialect.learn(error, sent)
                    if request() in tried:
                        raise
                    continue
                if _thought_too_long(response, wants_json=wants_json):
                    dialect.thinking_room = _THINKING_ROOM
                if read := _partly_read(prompt, response):
                    dialect.takes_system = False  # Some models' templates drop the system message.
                if request() not in tried and (read or response.choices[0].finish_reason == "length"):
                    continue
                if read:
                    cause = f"{self._endpoint.name} read only {read:,} tokens, and dropped the rest of the text."
                    advice = "Raise its context length, or lower the context size that you give Telltale."
                    raise BackendError("context_too_small", f"{cause} {advice}")
                return self._completion(response.choices[0], wants_json=wants_json)

    def _completion(self, choice: Choice, *, wants_json: bool) -> Completion:
        if choice.message.refusal or choice.finish_reason == "content_filter":
            said = repeated(choice.message.refusal or "", self._connection.key)
            raise TelltaleError("refused", f"The model declined to read this text.{said}")
        complete, text = choice.finish_reason != "length", choice.message.content or ""
        if wants_json and not text.strip():  # LM Studio and vLLM may take JSON that no thoughts precede for thoughts.
            text = _thoughts(choice)
        text = answer_in(text, wants_json=wants_json and complete)
        if complete and not text.strip():
            raise malformed(self._endpoint)
        tokens = ([token, *(token.top_logprobs or ())] for token in (choice.logprobs and choice.logprobs.content) or ())
        return Reply(text, complete), [{str(each.token): _number(each.logprob) for each in own} for own in tokens]

    @asynccontextmanager
    async def _turn(self, seconds: float) -> AsyncIterator[None]:
        """The time is for the whole exchange, since a reply that drips would never trip a limit on each read."""
        async with self._keyring:
            if self._connection.key is None:
                found = await anyio.to_thread.run_sync(find_key, self._endpoint, abandon_on_cancel=True)
                self._connection.key = found or ""
        if self._endpoint.is_openai and not self._connection.key:
            raise no_key(self._endpoint)
        try:  # The causes are dropped, because a traceback would print whatever the server echoed.
            async with self._slots:
                with anyio.fail_after(seconds):
                    yield
        except TimeoutError:
            raise timed_out(self._endpoint) from None
        except SOCKSError:
            raise bad_proxy() from None
        except openai.APIError as error:
            raise explain(error, self._endpoint, self._connection.key) from None
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):  # The SDK checks no shapes.
            raise malformed(self._endpoint) from None


def _thoughts(choice: Choice) -> str:
    return str(getattr(choice.message, "reasoning_content", None) or getattr(choice.message, "reasoning", None) or "")


def _thought_too_long(response: ChatCompletion, *, wants_json: bool) -> bool:
    """Whether thinking, which counts towards the limit, left too little for the answer."""
    choice, details = response.choices[0], response.usage.completion_tokens_details if response.usage else None
    apart = _thoughts(choice) or (details and details.reasoning_tokens)
    inline = is_thinking(choice.message.content or "", wants_json=wants_json)
    return choice.finish_reason == "length" and bool(apart or inline)


def _partly_read(prompt: Prompt, response: ChatCompletion) -> int | None:
    """How many tokens were read, if too few. Ollama drops what overflows its context, and answers all the same."""
    read = response.usage.prompt_tokens if response.usage else None
    return read if read and read < len(f"{prompt.system} {prompt.user}".split()) else None  # A word is a token or more.


def _context_size(model: Model) -> int | None:
    """As vLLM or llama-server gives it."""
    size = getattr(model, "max_model_len", None) or (getattr(model, "meta", None) or {}).get("n_ctx")
    return size if isinstance(size, int) else None


def _number(logprob: float | None) -> float:
    return math.nan if logprob is None else float(logprob)  # JSON has no NaN, so some servers write null.
