"""The coach's word lists and patterns, which are in the resources package."""

import re
from functools import cache

from telltale_resources import read_table


@cache
def words(name: str) -> re.Pattern[str]:
    """An entry of `coach/words.toml`."""
    return compiled(_entries()[name])


@cache
def compiled(source: str) -> re.Pattern[str]:
    """A pattern as the coach's data files write it."""
    return re.compile(_expanded(source), re.IGNORECASE)


def _expanded(source: str) -> str:
    return re.sub(r"\{([a-z_]+)\}", lambda name: f"(?:{_expanded(_entries()[name[1]])})", re.sub(r"\n *", "", source))


@cache
def _entries() -> dict[str, str]:
    return read_table("coach/words")
