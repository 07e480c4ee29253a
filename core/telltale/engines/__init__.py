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
    key: str | None = None,
    builtin: "BuiltinEngine | None" = None,
) -> Engine:
    """Make an engine. Its libraries are imported only now, so that the window can open before they are.

    An LLM's weights load on first use, where `Engine.close` can stop them. `key` is for a server, and `builtin` is an
    engine already loaded, which a deep read would otherwise load for itself.
    """
    if backend not in BACKENDS:
        raise TelltaleError("unknown_backend", f"{backend!r} is no backend. Use one of: {', '.join(BACKENDS)}.")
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

        return LLMEngine(backend, OpenAIModel(model, base_url, key), builtin=builtin)
    if base_url is not None:
        raise TelltaleError("bad_option", f"The {backend} backend runs on this computer, and takes no server.")
    from telltale.backends.local import open_llama, open_transformers

    return LLMEngine(backend, open_llama(model) if backend == "llama" else open_transformers(model), builtin=builtin)
