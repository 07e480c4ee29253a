"""The same words without the capitals and the rows of exclamation marks."""

import re

from telltale.coach.vocabulary import words
from telltale.report import Fix
from telltale.text.ranges import Range, hull

_SHOUT = re.compile(r"\b[A-Z][A-Z']+\b|(?<=[A-Z] )A\b|\bA(?= [A-Z]{2})|[!?]{2,}")
_BEFORE_NAME = re.compile(r"\b(?:to|from|with|by|at|called|sent|text(?:ed)?|typed?|repl(?:y|ied)) $|[A-Z]{2}\W+$")
_CAPITALS = re.compile(r"[A-Z]+(?: [A-Z]+){0,2}")
"""A few words in capitals may be a firm's name, a keyword or the end of a longer shout."""


def lowered(prose: str, sentence: Range, mark: Range) -> Fix | None:
    rest = prose[mark.end : sentence.end]
    shouts = list(_SHOUT.finditer(prose, mark.start, sentence.end - len(rest.lstrip("!?"))))
    if not shouts:
        return None
    span = hull([Range(*each.span()) for each in shouts])
    if _BEFORE_NAME.search(prose, max(span.start - 9, 0), span.start) and _CAPITALS.fullmatch(span.of(prose)):
        return None

    def quiet(found: re.Match[str]) -> str:
        word = found[0]
        if word[0] in "!?":
            return "?" if "?" in word else "."
        opens = not any(map(str.isalnum, prose[sentence.start : span.start + found.start()]))
        is_name = re.search(rf"[a-z,] {re.escape(word.capitalize())}\b", prose) and f" {word.lower()}" not in prose
        if not is_name and words("abbreviation").fullmatch(word):
            return word
        return word.capitalize() if opens or is_name or words("proper_noun").fullmatch(word) else word.lower()

    calm = _SHOUT.sub(quiet, span.of(prose))
    return Fix(*span, calm) if calm != span.of(prose) else None
