"""The words around a value, which are all that shows what it is the value of."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from telltale.facts.terms import NAME, Term, shared, stems
from telltale.facts.vocabulary import vague_stems, word_list

_NEAR = 3


class Context(NamedTuple):
    """Each set holds stems, less the vague ones."""

    head: frozenset[str]
    """What the value stands before: "boxes" in "I packed six large boxes"."""
    modifiers: frozenset[str]
    """Here "large"."""
    lead: frozenset[str]
    """The last word before it: here "packed"."""
    verb: frozenset[str]
    """The one in its clause to which a date or a sum belongs."""
    tail: frozenset[str]
    """What narrows the head: "glass" in "six boxes of glass"."""
    owner: frozenset[str]
    near: frozenset[str]
    clause: frozenset[str]
    sentence: frozenset[str]
    names: frozenset[str]
    """Those in the clause."""
    actor: str
    """The clause's first pronoun."""
    before: tuple[str, str]
    """The shapes of the two terms on this side, the nearer first."""
    after: tuple[str, str]
    signs: frozenset[str]
    """What else in the clause tells a new matter from an old one, such as "another" or "would"."""


def context(sentence: Sequence[Term], focus: int) -> Context:
    before = list(takewhile(_continues, reversed(sentence[:focus])))
    after = list(takewhile(_continues, sentence[focus + 1 :]))
    clause = [*reversed(before), *after]
    # "Our guide, Elena" and "the big day, 25 May" set a value apart from the words that it belongs to.
    earlier = [each for each in before or reversed(sentence[:focus]) if _telling([each])]
    later = [each for each in after if _telling([each])]
    phrase = _noun_phrase(after)
    rest = after[after.index(phrase[-1]) + 1 :] if phrase else after
    tail = takewhile(lambda each: each.tag not in word_list("joints") and _shape(each) != "verb", rest[:5])
    verbs = [word for left, word in pairwise([sentence[0], *clause]) if _is_verb(word, left)]
    owners = [word for mark, word in pairwise(before[:5]) if mark.tag == "'s"]
    shapes = ["^", "^", *map(_shape, sentence), "$", "$"]
    return Context(
        _telling(phrase[-1:]),
        _telling(phrase[:-1]),
        _telling(earlier[:1]),
        stems(([each for each in verbs if each.range < sentence[focus].range][-1:] or verbs)[:1]),
        _telling(list(tail)),
        _telling(owners),
        _telling([*earlier[:_NEAR], *later[:_NEAR]]),
        _telling(clause),
        _telling([*sentence[:focus], *sentence[focus + 1 :]]),
        _telling([each for each in clause if each.tag == NAME]),
        next(filter(None, (word_list("actors").get(each.tag) for each in clause)), ""),
        (shapes[focus + 1], shapes[focus]),
        (shapes[focus + 3], shapes[focus + 4]),
        signs(clause),
    )


def signs(found: Sequence[Term]) -> frozenset[str]:
    return shared(frozenset(filter(None, (word_list("signs").get(each.tag) for each in found))))


def ends_clause(term: Term) -> bool:
    return term.tag in word_list("clause_ends")


def _continues(term: Term) -> bool:
    return not ends_clause(term)


def _telling(found: Sequence[Term]) -> frozenset[str]:
    return shared(frozenset(each for term in found for each in term.stems) - vague_stems())


def _noun_phrase(following: Sequence[Term]) -> list[Term]:
    """The next run of words, up to a plural or a verb."""
    phrase: list[Term] = []
    for term in following[len(list(takewhile(lambda each: each.tag in word_list("links"), following))) :][:3]:
        if not term.stems or (phrase and (phrase[-1].tag.endswith("s") or _shape(term) == "verb")):
            break
        phrase.append(term)
    return phrase if phrase[1:] or not phrase or _shape(phrase[0]) != "verb" else []


def _is_verb(term: Term, previous: Term) -> bool:
    return bool(term.stems) and (_shape(term) == "verb" or previous.tag in ("i", "we", "he", "she", "they"))


def _shape(term: Term) -> str:
    """A small word stands for itself, and any other for its sort."""
    if not term.stems or term.tag == NAME:
        return word_list("shapes").get(term.tag, term.tag)
    return "verb" if term.tag.endswith("ed") or term.tag in word_list("verbs") else "word"
