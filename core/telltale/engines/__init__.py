"""Engines turn a text into a Report."""

from typing import TYPE_CHECKING

from telltale.engines.engine import Engine
from telltale.errors import TelltaleError

if TYPE_CHECKING:
    from telltale.engines.builtin.engine import BuiltinEngine

BACKENDS = ("builtin", "llama", "transformers", "openai")


def open_engine(
    backend: str = "builtin",
    model: str | None = None,
    base_url: str | None = None,
    *,
    alone: bool = False,
    context_size: int | None = None,
    manifest: str | None = None,
    key: str | None = None,
    builtin: "BuiltinEngine | None" = None,
) -> Engine:
    """Make an engine. Its libraries are imported only now, so that the window can open before they are.

    An LLM's weights load on first use, where `Engine.close` can stop them. `context_size`, `manifest` and `key` are
    for a server. `builtin` is an engine already loaded, which a deep read would otherwise load for itself.
    """
    if backend not in BACKENDS:
        raise TelltaleError("unknown_backend", f"{backend!r} is no backend. Use one of: {', '.join(BACKENDS)}.")
    if backend != "openai" and (context_size is not None or manifest is not None):
        raise TelltaleError("bad_option", "A context size or a manifest is given only for a server.")
    if backend == "builtin":
        if model is not None or base_url is not None:
            raise TelltaleError(
                "bad_option", "The builtin backend has its own model, and takes no other and no server."
            )
        from telltale.engines.builtin.engine import BuiltinEngine

        return builtin or BuiltinEngine.load()

    from telltale.engines.llm.engine import LLMEngine

    if backend == "openai":
        from telltale.backends.openai import OpenAIModel

        server = OpenAIModel(model, base_url, key, context_size=context_size, manifest=manifest)
        return LLMEngine(backend, server, builtin=builtin, alone=alone)
    if base_url is not None:
        raise TelltaleError("bad_option", f"The {backend} backend runs on this computer, and takes no server.")
    from telltale.backends.local import open_llama, open_transformers

    local = open_llama(model) if backend == "llama" else open_transformers(model)
    return LLMEngine(backend, local, builtin=builtin, alone=alone)
