"""Engines turn a text into a Report."""

from telltale.engines.engine import Engine
from telltale.errors import TelltaleError

BACKENDS = ("builtin",)


def open_engine(backend: str = "builtin", model: str | None = None, base_url: str | None = None) -> Engine:
    """Load an engine. Its libraries are imported only now, so that the window can open before they are."""
    if backend not in BACKENDS:
        raise TelltaleError("unknown_backend", f"{backend!r} is no backend. Use one of: {', '.join(BACKENDS)}.")
    if model is not None or base_url is not None:
        raise TelltaleError("bad_option", "The builtin backend has its own model, and takes no other and no server.")
    from telltale.engines.builtin.engine import BuiltinEngine

    return BuiltinEngine.load()
