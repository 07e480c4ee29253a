"""Sentences, and the windows of them that a model reads at once."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import sentencex

from telltale.text.prose import REMEMBERED_PARAGRAPHS, paragraphs
from telltale.text.ranges import Range, group, hull

SENTENCE_WORDS = 40

_WORD = re.compile(r"\S{1,40}")
# sentencex ends no sentence at "me." and "ok.", which it takes for Maine and Oklahoma, nor at "!!! I".
_MISLEADING = re.compile(r"\b(?:me|ok)(?=\.)|!+(?=!)")
_PAUSES = {".": 3, "!": 3, "?": 3, ";": 2, ":": 2, "—": 2, ",": 1}


class Sentence(NamedTuple):
    range: Range
    words: int


Run = Sequence[Sentence]
"""Consecutive sentences."""


def sentences(prose: str) -> list[Sentence]:
    """The sentences in order. One too long to quote is split at its strongest pauses."""
    found = ((each.start, sentence) for each in paragraphs(prose) for sentence in _split(each.of(prose)))
    return [Sentence(span.shifted(start), words) for start, (span, words) in found]


def windows(run: Run, words: int) -> list[Run]:
    """Group sentences into windows, parting long sentences first: short ones need their neighbours more."""
    sizes = [sentence.words for sentence in run]
    return [run[members] for members in group(sizes, [before * after for before, after in pairwise(sizes)], words)]


def extent(run: Run) -> Range:
    return Range(run[0].range.start, run[-1].range.end)


@lru_cache(REMEMBERED_PARAGRAPHS)
def _split(paragraph: str) -> list[Sentence]:
    unwrapped = paragraph.replace("\n", " ")
    plain = _MISLEADING.sub(lambda found: "z" * len(found[0]), unwrapped)
    ends = [found["end_index"] for found in sentencex.get_sentence_boundaries("en", plain)]
    bounds = pairwise([0, *ends[:-1], len(unwrapped)])
    runs = ([Range(*word.span()) for word in _WORD.finditer(unwrapped, *each)] for each in bounds)
    return [Sentence(hull(piece), len(piece)) for words in runs for piece in _quotable(unwrapped, words)]


def _quotable(text: str, words: list[Range]) -> list[list[Range]]:
    if len(words) <= SENTENCE_WORDS:
        return [words] if words else []
    spelled = [word.of(text) for word in words]
    gaps = [
        100 * _PAUSES.get(before.rstrip("\"')")[-1:], 0) + len(before) + len(after)
        for before, after in pairwise(spelled)
    ]
    return [words[piece] for piece in group([1] * len(words), gaps, SENTENCE_WORDS)]
