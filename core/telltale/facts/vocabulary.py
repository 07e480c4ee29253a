"""The ledger's data files, and the stems by which two statements are seen to speak of one thing."""

import re
from functools import cache, lru_cache
from typing import Any

from Stemmer import Stemmer

from telltale_resources import read_table


@cache
def table(name: str) -> dict[str, Any]:
    return read_table(f"facts/{name}")


@cache
def word_list(name: str) -> dict[str, str]:
    """Each word of a list, with the first of those that mean the same: `mother/mum` gives "mother" for both."""
    entries = (each.split("/") for each in table("words")["lists"][name].split())
    return {word: same[0] for same in entries for word in same}


def any_of(name: str) -> str:
    """A regular expression for the words of a list."""
    return f"(?:{'|'.join(map(re.escape, sorted(word_list(name), key=len, reverse=True)))})"


@lru_cache(20_000)
def stem(word: str) -> str:
    """The same for all forms of a word, and for its synonyms."""
    root = _root(word)
    return _synonyms().get(root, root)


@cache
def vague_stems() -> frozenset[str]:
    """Those of words such as "get" and "thing", which tie no two statements together."""
    return frozenset(map(stem, word_list("vague")))


@cache
def _synonyms() -> dict[str, str]:
    lists = map(word_list, ("same", "kin", "jobs", "colours", "fields"))
    return {_root(word): _root(first) for each in lists for word, first in each.items() if word != first}


def _root(word: str) -> str:
    root: str = Stemmer("english", 0).stemWord(word)  # Threads may not share a stemmer.
    return root
