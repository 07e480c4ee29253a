"""Finds the rules' phrases in one pass over the words, however many rules there are."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress, count

from telltale.taxonomy import Tic
from telltale.text.prose import paragraphs
from telltale.text.ranges import Range
from telltale.text.words import Words, words
from telltale.tics.rules import Rule, Strength, load_rules, own_rule

_CONTEXT_WORDS = 8
# "I really do not think" is "I do not think".
_FILLERS = frozenset({"really", "just", "honestly", "actually", "still", "also", "even", "quite", "personally"})


@dataclass(frozen=True)
class Cue:
    """A rule's phrase in the text. One that is not `flagged` has an innocent sense there."""

    rule: Rule
    range: Range
    flagged: bool


@dataclass
class _Node:
    following: dict[str, "_Node"] = field(default_factory=dict)
    rules: list[Rule] = field(default_factory=list)


class Matcher:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self._root = _Node()
        for rule in rules:
            for spelling in rule.spellings:
                node = self._root
                for word in spelling:
                    node = node.following.get(word) or node.following.setdefault(word, _Node())
                node.rules.append(rule)

    def cues(self, prose: str) -> list[Cue]:
        """The cues in order and without overlap. No phrase crosses a paragraph break."""
        return [
            cue for paragraph in paragraphs(prose) for cue in self._scan(words(paragraph.of(prose)), paragraph.start)
        ]

    def _scan(self, text: Words, offset: int) -> Iterator[Cue]:
        resume = 0
        for start in compress(count(), map(self._root.following.__contains__, text.spellings)):
            if text.starts[start] >= resume and (best := self._best(text, start)):
                end, rule, fits = best
                resume = text.ends[end - 1]
                found = Range(text.starts[start], resume).shifted(offset)
                yield Cue(rule, found, flagged=fits and rule.strength is not Strength.INNOCENT)

    def _best(self, text: Words, start: int) -> tuple[int, Rule, bool] | None:
        """The longest phrase here that fits its context, or else a sure phrase that its context makes innocent."""
        phrases = list(self._phrases(text.spellings, start))
        if not phrases:
            return None
        before = " ".join([".", *text.spellings[max(start - _CONTEXT_WORDS, 0) : start]])
        for end, rule in reversed(phrases):
            if rule.fits(before, " ".join([*text.spellings[end : end + _CONTEXT_WORDS], "."])):
                return end, rule, True
        return next(((end, rule, False) for end, rule in phrases if rule.strength is Strength.SURE), None)

    def _phrases(self, spellings: list[str], start: int) -> Iterator[tuple[int, Rule]]:
        """The rules with a phrase that starts here, each with the phrase's end, shortest first."""
        node, skipped = self._root, 0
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
