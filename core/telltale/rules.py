"""Rules as data, and a matcher that finds all their phrases in one pass. docs/architecture.md has the format."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from itertools import compress, count, product
from typing import Any

from telltale.taxonomy import MARK_NAMES, Habit, MarkName, Tic
from telltale.text.prose import REMEMBERED_PARAGRAPHS, as_prose, paragraphs
from telltale.text.ranges import Range
from telltale.text.words import Words, spellings, words
from telltale.wording import say
from telltale_resources import FOLDER, read_table

_CONTEXT_WORDS = 8
# "I really do not think" is "I do not think".
_FILLERS = frozenset({"really", "just", "honestly", "actually", "still", "also", "even", "quite", "personally"})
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
    mark: MarkName
    strength: Strength
    spellings: tuple[tuple[str, ...], ...]
    """Each run of words that the rule's phrases stand for."""
    reason: str
    """With `{quote}` and `{reader}` to fill in. If it is empty, the mark's stock sentence is used."""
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
    marks = (mark for mark in MARK_NAMES if (FOLDER / "rules" / f"{mark}.toml").is_file())
    return [_rule(mark, name, entry) for mark in marks for name, entry in read_table(f"rules/{mark}").items()]


def own_rule(phrase: str, tic: Tic) -> Rule:
    """The rule for a phrase that the user wants flagged."""
    blank = _rule(tic, "own", {"phrases": (), "reason": say("own_phrase", quote="{quote}"), "must_allow": ()})
    return replace(blank, spellings=(tuple(spellings(as_prose(phrase))),))


def _expand(phrase: str) -> Iterator[tuple[str, ...]]:
    for choice in product(*map(_options, _CHOICE.split(phrase))):
        yield tuple(map(sys.intern, " ".join(choice).split()))  # A few words, in very many phrases.


def _options(piece: str) -> list[str]:
    if not piece.startswith("("):
        return [piece]
    return piece.strip("()?").split("|") + ([""] if piece.endswith("?") else [])


def _rule(mark: MarkName, name: str, entry: dict[str, Any]) -> Rule:
    def context(key: str, shape: str) -> re.Pattern[str] | None:
        pattern = " ".join(entry.get(key, "").split()).replace(" |", "|").replace("| ", "|")
        return re.compile(shape.format(pattern.replace("<stop>", r"[^\w\s]"))) if pattern else None

    return Rule(
        name=name,
        mark=mark,
        strength=Strength(entry.get("strength", Strength.SURE)),
        spellings=tuple(spelling for phrase in entry["phrases"] for spelling in _expand(phrase)),
        reason=entry.get("reason", ""),
        only_after=context("only_after", r"(?<!\S)(?:{})$"),
        not_after=context("not_after", r"(?<!\S)(?:{})$"),
        only_before=context("only_before", r"(?:{})(?!\S)"),
        not_before=context("not_before", r"(?:{})(?!\S)"),
        must_flag=tuple(entry.get("must_flag", ())),
        must_allow=tuple(entry["must_allow"]),
    )


@dataclass(frozen=True)
class Cue:
    """A rule's phrase in the text. One that is not `flagged` has an innocent sense there."""

    rule: Rule
    range: Range
    flagged: bool


@dataclass(slots=True)
class _Node:
    following: dict[str, "_Node"] = field(default_factory=dict)
    rules: tuple[Rule, ...] = ()


class Matcher:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._tics, self._habits = _Node(), _Node()
        for rule in rules:
            for spelling in rule.spellings:
                node = self._habits if isinstance(rule.mark, Habit) else self._tics
                for word in spelling:
                    node = node.following.get(word) or node.following.setdefault(word, _Node())
                node.rules += (rule,)
        self.in_paragraph = lru_cache(REMEMBERED_PARAGRAPHS)(self._in_paragraph)

    def cues(self, prose: str) -> list[Cue]:
        """Each paragraph's tics and then its habits. A tic may overlap a habit, but neither overlaps its own kind."""
        found = ((each.start, cue) for each in paragraphs(prose) for cue in self.in_paragraph(each.of(prose)))
        return [Cue(cue.rule, cue.range.shifted(start), cue.flagged) for start, cue in found]

    def _in_paragraph(self, paragraph: str) -> list[Cue]:
        text = words(paragraph)
        return [*self._scan(self._tics, text), *self._scan(self._habits, text)]

    def _scan(self, root: _Node, text: Words) -> Iterator[Cue]:
        resume = 0
        for start in compress(count(), map(root.following.__contains__, text.spellings)):
            if text.starts[start] >= resume and (best := self._best(root, text, start)):
                end, rule, fits = best
                resume = text.ends[end - 1]
                yield Cue(
                    rule, Range(text.starts[start], resume), flagged=fits and rule.strength is not Strength.INNOCENT
                )

    def _best(self, root: _Node, text: Words, start: int) -> tuple[int, Rule, bool] | None:
        """The longest phrase here that fits its context, or else a sure phrase that its context makes innocent."""
        phrases = list(self._phrases(root, text.spellings, start))
        if not phrases:
            return None
        before = " ".join([".", *text.spellings[max(start - _CONTEXT_WORDS, 0) : start]])
        for end, rule in reversed(phrases):
            if rule.fits(before, " ".join([*text.spellings[end : end + _CONTEXT_WORDS], "."])):
                return end, rule, True
        return next(((end, rule, False) for end, rule in phrases if rule.strength is Strength.SURE), None)

    def _phrases(self, root: _Node, spellings: list[str], start: int) -> Iterator[tuple[int, Rule]]:
        """The rules with a phrase that starts here, each with the phrase's end, shortest first."""
        node, skipped = root, 0
        for index in range(start, len(spellings)):
            if following := node.following.get(spellings[index]):
                node = following
                for rule in node.rules:
                    yield index + 1, rule
            elif spellings[index] in _FILLERS and skipped < 2:
                skipped += 1
            else:
                return


@lru_cache(2)
def matcher(own_phrases: tuple[tuple[str, Tic], ...] = ()) -> Matcher:
    """For the shipped rules, and in preference to them the writer's own phrases."""
    return Matcher([*load_rules(), *(own_rule(*each) for each in own_phrases)])
