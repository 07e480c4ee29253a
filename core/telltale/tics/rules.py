"""Rules as data. docs/architecture.md describes the file format."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from importlib.resources import files
from itertools import product
from typing import Any

from telltale.taxonomy import Tic
from telltale.text.prose import as_prose
from telltale.text.words import spellings
from telltale.wording import say

_CHOICE = re.compile(r"(\([^()]*\)\??)")


class Strength(StrEnum):
    SURE = "sure"
    """The phrase is a tic wherever its context allows."""
    LIKELY = "likely"
    """It is a tic unless the model sees none there."""
    INNOCENT = "innocent"
    """It looks like a tic and is none, whatever the model sees."""


@dataclass(frozen=True)
class Rule:
    name: str
    tic: Tic
    strength: Strength
    spellings: tuple[tuple[str, ...], ...]
    """Each run of words that the rule's phrases stand for."""
    reason: str
    replacements: tuple[str, ...]
    only_after: re.Pattern[str] | None
    not_after: re.Pattern[str] | None
    only_before: re.Pattern[str] | None
    not_before: re.Pattern[str] | None
    must_flag: tuple[str, ...]
    must_allow: tuple[str, ...]

    def fits(self, before: str, after: str) -> bool:
        """Whether the words on either side of one of the phrases give it this rule's sense."""
        return not (
            (self.only_after and not self.only_after.search(before))
            or (self.not_after and self.not_after.search(before))
            or (self.only_before and not self.only_before.match(after))
            or (self.not_before and self.not_before.match(after))
        )


def load_rules() -> list[Rule]:
    folder = files("telltale_resources") / "rules"
    return [
        _rule(tic, name, entry)
        for tic in Tic
        for name, entry in tomllib.loads((folder / f"{tic}.toml").read_text(encoding="utf-8")).items()
    ]


def own_rule(phrase: str, tic: Tic) -> Rule:
    """The rule for a phrase that the user wants flagged."""
    blank = _rule(tic, "own", {"phrases": (), "reason": say("own_phrase"), "must_allow": ()})
    return replace(blank, spellings=(tuple(spellings(as_prose(phrase))),))


def _expand(phrase: str) -> Iterator[tuple[str, ...]]:
    for choice in product(*map(_options, _CHOICE.split(phrase))):
        yield tuple(" ".join(choice).split())


def _options(piece: str) -> list[str]:
    if not piece.startswith("("):
        return [piece]
    return piece.strip("()?").split("|") + ([""] if piece.endswith("?") else [])


def _rule(tic: Tic, name: str, entry: dict[str, Any]) -> Rule:
    def context(key: str, shape: str) -> re.Pattern[str] | None:
        pattern = " ".join(entry.get(key, "").split()).replace(" |", "|").replace("| ", "|")
        return re.compile(shape.format(pattern.replace("<stop>", r"[^\w\s]"))) if pattern else None

    return Rule(
        name=name,
        tic=tic,
        strength=Strength(entry.get("strength", Strength.SURE)),
        spellings=tuple(spelling for phrase in entry["phrases"] for spelling in _expand(phrase)),
        reason=entry["reason"],
        replacements=tuple(entry.get("replacements", ())),
        only_after=context("only_after", r"(?<!\S)(?:{})$"),
        not_after=context("not_after", r"(?<!\S)(?:{})$"),
        only_before=context("only_before", r"(?:{})(?!\S)"),
        not_before=context("not_before", r"(?:{})(?!\S)"),
        must_flag=tuple(entry.get("must_flag", ())),
        must_allow=tuple(entry["must_allow"]),
    )
