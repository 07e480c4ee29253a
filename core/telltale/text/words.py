"""Words in one spelling, so that a rule need not know about case, contractions, chat spelling or line wraps."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate, chain, repeat
from typing import NamedTuple

from telltale.text.prose import HIDDEN

_TOKEN = re.compile(r"([^\W_]+(?:['`][^\W_]+)*|[^\s_*])")
_ENDINGS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would"}
_NEGATED = ("do", "does", "did", "is", "are", "was", "were", "have", "has", "had", "could", "would", "should", "must")
_IRREGULAR = {
    **{f"{verb}nt": f"{verb} not" for verb in _NEGATED},
    **{f"{verb}ve": f"{verb} have" for verb in ("i", "could", "would", "should", "might", "must")},
    **{f"{word}{s}": f"{word} is" for word in ("it", "that", "there", "he", "she", "what") for s in ("'s", "s")},
    **dict.fromkeys(("can't", "cant", "cannot"), "can not"),
    **dict.fromkeys(("won't", "wont"), "will not"),
    **dict.fromkeys(("prolly", "probs", "probly"), "probably"),
    **dict.fromkeys(("imo", "imho"), "in my opinion"),
    "afaik": "as far as i know",
    "btw": "by the way",
    "defense": "defence",
    "dunno": "do not know",
    "gonna": "going to",
    "idk": "i do not know",
    "iirc": "if i recall correctly",
    "im": "i am",
    "kinda": "kind of",
    "ngl": "not going to lie",
    "shoulda": "should have",
    "smth": "something",
    "sorta": "sort of",
    "tbf": "to be fair",
    "tbh": "to be honest",
    "u": "you",
    "youre": "you are",
}
_SPELLED_OUT: Mapping[str, list[str]] = {short: long.split() for short, long in _IRREGULAR.items()}


class Words(NamedTuple):
    """Lower-case words and punctuation marks, with where each came from. The words of a contraction share its range."""

    spellings: list[str]
    starts: list[int]
    ends: list[int]


def words(prose: str) -> Words:
    pieces = _TOKEN.split(prose)  # Gaps and tokens by turns. A loop over matches would take three times as long.
    bounds = list(accumulate(map(len, pieces)))
    spelled = list(map(_spell_out, pieces[1::2]))
    counts = list(map(len, spelled))
    starts, ends = (list(chain.from_iterable(map(repeat, bounds[side::2], counts))) for side in (0, 1))
    return Words(list(chain.from_iterable(spelled)), starts, ends)


def spellings(prose: str) -> list[str]:
    """The same words, without the cost of their places."""
    return list(chain.from_iterable(map(_spell_out, _TOKEN.findall(prose.replace(HIDDEN, "")))))


@lru_cache(20_000)
def _spell_out(token: str) -> list[str]:
    word = token.lower().replace("`", "'")
    if word in _SPELLED_OUT:
        return _SPELLED_OUT[word]
    if "'" in word:
        for ending, full in _ENDINGS.items():
            if word.endswith(ending) and word != ending:
                return [word.removesuffix(ending), full]
    return [word]
