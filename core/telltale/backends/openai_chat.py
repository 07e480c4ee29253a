"""Chat Completions through the official SDK."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import httpx2
import openai
from openai.types.chat import ChatCompletion, ChatCompletionTokenLogprob

from telltale.backends.openai_faults import explain, malformed, no_key, repeated
from telltale.backends.openai_letters import Token
from telltale.backends.protocol import BackendError, Prompt
from telltale.endpoints import Endpoint
from telltale.errors import TelltaleError

_OPTIONAL = ("reasoning_effort", "temperature", "top_p", "seed", "logprobs", "top_logprobs")
"""Which of these a model takes is not published anywhere, so one that it rejects by name is left out from then on."""
_THINKING_ROOM = 8192
_PLAIN_HEADERS = {"accept", "accept-encoding", "authorization", "content-length", "content-type", "host", "user-agent"}


@dataclass(frozen=True)
class Completion:
    text: str
    complete: bool
    tokens: tuple[Token, ...]


class Chat:
    def __init__(self, endpoint: Endpoint, key: str | None, timeout: float) -> None:
        if key is None and endpoint.is_openai:
            raise no_key(endpoint)
        self._endpoint, self._key = endpoint, key
        self._rejected: set[str] = set()
        self._thinking_room = 0
        self._bare_schema = False
        # Given no key, the SDK would send OPENAI_API_KEY. A redirect or a proxy would take the text somewhere else.
        self.client = openai.AsyncOpenAI(
            base_url=endpoint.url,
            api_key=key or "none",
            default_headers={"Authorization": f"Bearer {key or 'none'}"},
            timeout=httpx2.Timeout(timeout, connect=5),
            http_client=httpx2.AsyncClient(
                follow_redirects=False,
                trust_env=not endpoint.is_local,
                event_hooks={"request": [] if endpoint.is_openai else [_drop_account_headers]},
            ),
        )

    async def models(self) -> dict[str, str | None]:
        """The server's models by name, each with its shutdown date if one is announced."""
        with self._explained():
            page = await self.client.with_options(timeout=15, max_retries=0).models.list()
            return {model.id.strip(): model.shutdown_date for model in page.data}

    async def complete(self, model: str, prompt: Prompt, max_tokens: int, options: Mapping[str, Any]) -> Completion:
        with self._explained():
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
            said = repeated(choice.message.refusal or "", self._key)
            raise TelltaleError("refused", f"The model declined to read this text.{said}")
        complete, text = choice.finish_reason != "length", choice.message.content or ""
        if complete and not text.strip():
            raise malformed(self._endpoint)
        tokens = choice.logprobs.content if choice.logprobs else None
        return Completion(text, complete, tuple(map(_token, tokens or ())))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        # The causes are dropped, because a traceback would print whatever the server echoed.
        try:
            yield
        except openai.APIError as error:
            raise explain(error, self._endpoint, self._key) from None
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):  # The SDK checks no shapes.
            raise malformed(self._endpoint) from None


async def _drop_account_headers(request: httpx2.Request) -> None:
    """The SDK adds the organisation, project and custom headers of the user's OpenAI account from the environment."""
    for name in set(request.headers) - _PLAIN_HEADERS:
        del request.headers[name]


def _thought_too_long(response: ChatCompletion) -> bool:
    """Whether hidden reasoning, which counts towards the limit, left too little for the answer."""
    choice, details = response.choices[0], response.usage.completion_tokens_details if response.usage else None
    return choice.finish_reason == "length" and bool(
        not choice.message.content or (details and details.reasoning_tokens)
    )


def _token(token: ChatCompletionTokenLogprob) -> Token:
    scores = {token.token: token.logprob} | {rival.token: rival.logprob for rival in token.top_logprobs or ()}
    return Token(token.token or "", {text or "": math.exp(score) for text, score in scores.items()})
