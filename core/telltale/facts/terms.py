"""A sentence as patterns see it: words in one spelling, and one term for each quantity and each name."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, TypeVar

from telltale.facts.quantities import Quantity, quantities
from telltale.facts.vocabulary import stem, word_list
from telltale.text.ranges import Range
from telltale.text.words import words

NAME = "NAME"
Value = TypeVar("Value", bound=Hashable)

shared: Callable[[Value], Value] = lru_cache(16_384)(lambda value: value)
"""One object for equal values. A novel's ledger has the same few stems and ranges many thousand times over."""


class Term(NamedTuple):
    tag: str
    """A lower-case word, a mark, `NAME`, or a quantity's measure in capitals."""
    range: Range
    written: str
    stems: tuple[str, ...] = ()
    """Empty for a word such as "the", which says nothing about the subject."""
    quantity: Quantity | None = None

    @property
    def meaning(self) -> object:
        """The same for two ways of writing one value."""
        return self.quantity or self.stems or self.range


def stems(found: Iterable[Term]) -> frozenset[str]:
    return shared(frozenset(each for term in found for each in term.stems))


def terms(prose: str, others: Sequence[Range]) -> list[Term]:
    """The narrator's own terms in a sentence. What other people say is left out, but for a quotation mark."""
    found = [Term(q.measure.upper(), span, " ".join(span.of(prose).split()), (), q) for span, q in quantities(prose)]
    taken = {place for each in found for place in range(*each.range)}
    found[:0] = [Term("all", each.range, "") for each in found if each.written.lower() == "both"]
    found += [Term("times", each.range, "") for each in found if each.written.lower() == "twice"]
    found += [each for each in _words(prose) if taken.isdisjoint((each.range.start, each.range.end - 1))]
    found.sort(key=attrgetter("range.start"))
    return [
        Term('"', each.range, '"') if others and any(said.contains(each.range) for said in others) else each
        for each in _with_names(found, prose)
    ]


def _words(prose: str) -> Iterator[Term]:
    small, titles = word_list("small"), word_list("titles")
    previous = ""
    for word, start, end in zip(*words(prose), strict=True):
        span, bare = shared(Range(start, end)), word.removesuffix("'s")
        written = span.of(prose)
        is_joint = word == "-" and prose[start - 1 : end + 1].replace("-", "", 1).isalnum()
        if written.lower() == "its":  # It comes spelled out as "it is", the slip that tic rules allow for.
            yield from [Term("its", span, written)] * (word == "it")
        elif not (is_joint or (word == "." and previous in titles)):
            has_stem = bare[0].isalpha() and bare not in small
            yield Term(bare, span, shared(written.removesuffix("'s")), shared((stem(bare),)) if has_stem else ())
        if bare != word:
            yield Term("'s", span, "")
        previous = word


def _with_names(found: list[Term], prose: str) -> Iterator[Term]:
    def is_capital(term: Term) -> bool:
        return bool(term.stems) and term.written[0].isupper() and term.tag not in word_list("kin")

    position = 0
    for capitals, members in groupby(found, is_capital):
        run = list(members)
        following = " ".join(each.tag for each in found[position + len(run) :][:2])
        # Any word may open a sentence with a capital, so there a name must be followed as a name is.
        opens = len(run) == 1 and not any(each.tag[0].isalnum() for each in found[:position])
        acts = following.partition(" ")[0] in word_list("acts") and not run[0].tag.endswith("s")
        if capitals and (not opens or acts or following.startswith((", who", ", my", ", our", ", the", "is", "was"))):
            span = Range(run[0].range.start, run[-1].range.end)
            parts = tuple(each.stems[0] for each in run if each.tag not in word_list("titles"))
            yield Term(NAME if parts else "title", span, " ".join(span.of(prose).split()).removesuffix("'s"), parts)
        else:
            yield from run
        position += len(run)
