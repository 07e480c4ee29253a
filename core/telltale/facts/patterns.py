"""The patterns that find statements in a sentence. docs/contradictions.md describes their language."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

from telltale.facts.terms import Term
from telltale.facts.vocabulary import any_of, table

_PIECE = re.compile(r"<(\w+):|\{([a-z_]+)\}|(\{\d*,\d*\}|[|)?*+^$])|!\(|\(|>|_|[^\s()|?<>{}]+")
_SYNTAX = {"(": "(?:", "!(": "(?!", ">": ")", "_": r"(?:\S+\s)"}
# A tab follows each word that has a stem, so that no pattern needs the long list of those that have none.
_CLASSES = {
    "word": r"(?:[a-z]+\t)",
    "plural": r"(?:(?:[a-z]+[^su\s]s|people|children|men|women|staff|teeth)\t)",
    "worker": r"(?:(?:[a-z]{3,}(?:er|or|ist|ant|ian|ent|ee|yst)s|nurses|reps|chefs|cooks|associates)\t)",
    "doing": r"(?:[a-z]+ing\t)",
    "past": r"(?:[a-z]+[^e\s]ed\t)",
    "any": r"(?:[\w']+\s)",
}


class Line:
    """A sentence with `@` in place of the term that a pattern is asked about."""

    def __init__(self, terms: Sequence[Term], focus: int | None = None) -> None:
        self._terms = terms
        pieces = [each.tag.replace("@", "at") + ("\t" if each.stems else " ") for each in terms]
        if focus is not None:
            pieces[focus] = "@ "
        self._text = "".join(pieces)
        self._starts = list(accumulate(map(len, pieces), initial=0))

    def has(self, patterns: Sequence[str]) -> bool:
        return any(_compiled(each).search(self._text) for each in patterns)

    def find(self, patterns: Sequence[str]) -> dict[str, Sequence[Term]] | None:
        """The terms of each named group of the first pattern that fits."""
        for pattern in patterns:
            if found := _compiled(pattern).search(self._text):
                return {name: self._within(*found.span(name)) for name, text in found.groupdict().items() if text}
        return None

    def _within(self, start: int, end: int) -> Sequence[Term]:
        return self._terms[bisect_left(self._starts, start) : bisect_left(self._starts, end)]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{_translated(pattern)})")


def _translated(pattern: str) -> str:
    return "".join(map(_piece, _PIECE.finditer(pattern)))


def _piece(found: re.Match[str]) -> str:
    group, name, operator = found.groups()
    phrases = table("words")["phrases"]
    if group:
        return f"(?P<{group}>"
    if name in phrases:
        return f"(?:{_translated(phrases[name])})"
    if name:
        return _CLASSES.get(name) or rf"(?:{any_of(name)}\s)"
    literal = re.escape(found[0]).replace(r"\*", "[a-z]*")
    return operator or _SYNTAX.get(found[0], rf"(?:{literal}\s)")
