"""Chat Completions through the official SDK, in whichever dialect the server turns out to speak."""

import re
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from typing import Any

import anyio
import httpx2
import openai
from openai.types.chat import ChatCompletion

from telltale.backends.openai_faults import explain, malformed, no_key, repeated, timed_out
from telltale.backends.protocol import BackendError, Prompt, Reply
from telltale.endpoints import Endpoint
from telltale.errors import TelltaleError
from telltale.keys import find_key

Completion = tuple[Reply, list[dict[str, float]]]
"""A reply and, for each of its tokens, the log probabilities of that token and then of its likeliest rivals."""

_OPTIONAL = ("reasoning_effort", "temperature", "top_p", "seed", "logprobs", "top_logprobs")
"""Which of these a model takes is not published anywhere, so one that it rejects by name is left out from then on."""
_THINKING_ROOM = 8192
_LARGEST_REPLY = 32_000_000  # Twice what the longest thinking takes with its log probabilities.
_PLAIN_HEADERS = {"accept", "accept-encoding", "content-length", "content-type", "host", "user-agent"}


class Connection(httpx2.AsyncClient):
    """Sends no key but the endpoint's own, and reads no reply without end."""

    def __init__(self, endpoint: Endpoint, key: str) -> None:
        super().__init__(trust_env=not endpoint.is_local)  # A proxy would take the text off this computer.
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
        self._rejected: set[str] = set()
        self._thinking_room = 0
        self._bare_schema = False
        self.client = openai.AsyncOpenAI(
            base_url=endpoint.url, api_key="none", timeout=httpx2.Timeout(None, connect=5), http_client=self._connection
        )

    async def models(self) -> dict[str, str | None]:
        async with self._turn(15):
            page = await self.client.with_options(max_retries=0).models.list()
            return {model.id.strip(): model.shutdown_date for model in page.data}

    async def complete(self, model: str, prompt: Prompt, max_tokens: int, options: Mapping[str, Any]) -> Completion:
        async with self._turn(self._timeout):
            room = self._thinking_room
            response = await self._create(model, prompt, max_tokens + room, options)
            if not room and _thought_too_long(response):
                self._thinking_room = _THINKING_ROOM
                response = await self._create(model, prompt, max_tokens + _THINKING_ROOM, options)
            self._check_all_was_read(prompt, response)
            return self._completion(response)

    async def _create(self, model: str, prompt: Prompt, limit: int, options: Mapping[str, Any]) -> ChatCompletion:
        cap = "max_completion_tokens" if self._endpoint.is_openai else "max_tokens"
        wanted = {"reasoning_effort": "none", cap: limit, **options}
        while True:
            sent: dict[str, Any] = {name: value for name, value in wanted.items() if name not in self._rejected}
            if (bare := self._bare_schema) and (described := sent.get("response_format")):
                sent["response_format"] = {"type": "json_object", "schema": described["json_schema"]["schema"]}
            try:
                response: ChatCompletion = await self.client.chat.completions.create(
                    model=model,
                    messages=[
                        {"role": "system", "content": prompt.system},
                        {"role": "user", "content": prompt.user.encode(errors="replace").decode()},
                    ],
                    store=False,
                    **sent,
                )
                return response
            except openai.InternalServerError as error:
                # llama-cpp-python's server knows only an older way to give a schema, and says so with a 500.
                if bare or not all(word in error.message for word in ("response_format", "json_object")):
                    raise
                self._bare_schema = True
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                named = {error.param} if error.param else set(re.findall(r"\w+", error.message))
                if not (rejected := named.intersection(_OPTIONAL, sent)):
                    raise
                self._rejected |= rejected | ({"top_logprobs", "logprobs"} if "logprobs" in str(rejected) else set())

    def _check_all_was_read(self, prompt: Prompt, response: ChatCompletion) -> None:
        """Ollama drops the start of a prompt that overflows its context, and answers as if all were well."""
        read = response.usage.prompt_tokens if response.usage else None
        if read and read < len(prompt.system.split()) + len(prompt.user.split()):  # A word is at least one token.
            cause = f"{self._endpoint.name} read only {read:,} tokens, and dropped the rest of the text."
            raise BackendError("context_too_small", f"{cause} Raise its context length to 4,096 or more.")

    def _completion(self, response: ChatCompletion) -> Completion:
        choice = response.choices[0]
        if choice.message.refusal or choice.finish_reason == "content_filter":
            said = repeated(choice.message.refusal or "", self._connection.key)
            raise TelltaleError("refused", f"The model declined to read this text.{said}")
        complete, text = choice.finish_reason != "length", choice.message.content or ""
        if complete and not text.strip():
            raise malformed(self._endpoint)
        tokens = ([token, *(token.top_logprobs or ())] for token in (choice.logprobs and choice.logprobs.content) or ())
        return Reply(text, complete), [{str(each.token): float(each.logprob) for each in own} for own in tokens]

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
        except openai.APIError as error:
            raise explain(error, self._endpoint, self._connection.key) from None
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):  # The SDK checks no shapes.
            raise malformed(self._endpoint) from None


def _thought_too_long(response: ChatCompletion) -> bool:
    """Whether hidden reasoning, which counts towards the limit, left too little for the answer."""
    choice, details = response.choices[0], response.usage.completion_tokens_details if response.usage else None
    return choice.finish_reason == "length" and bool(
        not choice.message.content or (details and details.reasoning_tokens)
    )
