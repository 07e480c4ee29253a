"""Asks a server for a letter, and reads the letter's chance from the log probabilities of the reply."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from telltale.backends.protocol import Answer, Question, Schema

_AROUND = " \n\"':"
_LEAST = 1e-6


@dataclass(frozen=True)
class Token:
    """One token of a reply. `chances` holds it and its likeliest rivals."""

    text: str
    chances: Mapping[str, float]


def letter_schema(question: Question) -> Schema:
    letter = {"type": "string", "enum": list(question.letters)}
    return {"type": "object", "properties": {"letter": letter}, "required": ["letter"], "additionalProperties": False}


def read_answer(question: Question, reply: str, tokens: Sequence[Token]) -> Answer | None:
    """None unless the reply is one of the letters and nothing more, so that "A narrator who" is never read as A."""
    match = re.fullmatch(rf"\W*(?:letter|{re.escape(question.lead.strip())})?\W*([A-Z])\W*", reply[:200])
    if match is None or (letter := match[1]) not in question.letters:
        return None
    token = next((each for each in reversed(tokens) if each.text.strip(_AROUND) == letter), None)
    if token is None:
        return Answer(letter, None)
    probabilities = _shares(question.letters, token.chances)
    return Answer(max(question.letters, key=lambda each: (probabilities[each], each == letter)), probabilities)


def _shares(letters: Sequence[str], chances: Mapping[str, float]) -> dict[str, float]:
    """A letter that the server left out gets its share of the unlisted chance, up to that of the last rival listed."""
    listed = {each: math.fsum(chances[text] for text in chances if text.strip(_AROUND) == each) for each in letters}
    absent = sum(not chance for chance in listed.values())
    guess = max(min(*chances.values(), (1 - math.fsum(chances.values())) / max(absent, 1)), _LEAST)
    weights = {letter: chance or guess for letter, chance in listed.items()}
    total = math.fsum(weights.values())
    return {letter: weight / total for letter, weight in weights.items()}
