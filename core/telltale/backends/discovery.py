"""The model servers that are running on this computer."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

from telltale.backends.openai import OpenAIModel
from telltale.endpoints import LOCAL_SERVERS, Endpoint, parse_endpoint
from telltale.errors import TelltaleError

_PATIENCE = 5


@dataclass(frozen=True)
class FoundModel:
    endpoint: Endpoint
    name: str
    context_size: int | None


def find_models() -> list[FoundModel]:
    """Those at each server's usual address, or else at the addresses in TELLTALE_SERVERS."""
    given = os.environ.get("TELLTALE_SERVERS")
    addresses = LOCAL_SERVERS if given is None else given.replace(",", " ").split()
    endpoints = [each for each in map(parse_endpoint, addresses) if each.is_local]
    with ThreadPoolExecutor(len(LOCAL_SERVERS)) as pool:
        return [model for own in pool.map(_chat_models, endpoints) for model in own]


def _chat_models(endpoint: Endpoint) -> list[FoundModel]:
    try:  # Any program may be on the port, so it is given no real key.
        with closing(OpenAIModel(None, endpoint.url, "none", timeout=_PATIENCE)) as server:
            served = server.models()
    except TelltaleError:
        return []
    return [
        FoundModel(endpoint, name, each.context_size) for name, each in served.items() if "embed" not in name.lower()
    ]
