"""The library's entry point."""

import re
from functools import lru_cache

from telltale.backends.protocol import BackendError
from telltale.engines import open_engine
from telltale.errors import TelltaleError
from telltale.report import Report
from telltale.taxonomy import Kind

_last_engine = lru_cache(maxsize=1)(open_engine)


def analyze(
    text: str,
    *,
    backend: str = "builtin",
    model: str | None = None,
    base_url: str | None = None,
    kind: str | None = None,
    explain: bool = True,
    alone: bool = False,
    context_size: int | None = None,
    manifest: str | None = None,
) -> Report:
    """Find the verbal tics in `text`, and judge its narrator on the three forms of unreliability.

    `kind` names the kind of writing, which changes the advice. `explain=False` asks for no generated prose; the
    built-in engine generates none in any case. `alone=True` asks a language model for its own verdicts and findings,
    where it would otherwise add to the built-in engine's. `context_size` and `manifest` describe a server's model.
    Raises `TelltaleError` for bad input or a failed backend.
    """
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    chosen = parse_kind(kind)
    try:
        engine = _last_engine(backend, model, base_url, alone=alone, context_size=context_size, manifest=manifest)
        return engine.analyze(text, kind=chosen, explain=explain)
    except (BackendError, KeyboardInterrupt):
        _last_engine.cache_clear()  # That engine may be closed for good, and the caller may want to try again.
        raise


def parse_kind(name: str | None) -> Kind | None:
    """The kind of writing with this name, as in `cover_letter`, `cover-letter` or `Cover letter`."""
    try:
        return None if name is None else Kind(re.sub(r"[\s-]+", "_", name.strip().lower()))
    except ValueError:
        raise TelltaleError("unknown_kind", f"{name!r} is no kind of writing. Use one of: {', '.join(Kind)}.") from None
