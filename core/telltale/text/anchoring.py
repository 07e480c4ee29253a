"""Where a model's quotation stands in the text. A quotation that cannot be placed with certainty is not placed."""

from collections.abc import Container

from telltale.text.prose import as_prose, paragraphs
from telltale.text.ranges import Range, shared_length
from telltale.text.words import words

_SELF_SUFFICIENT = 4
"""A quotation of this many words says the same thing wherever it is repeated."""


class Anchors:
    """Matches whole words, whatever the model did to their case, punctuation, contractions or line wraps."""

    def __init__(self, prose: str, within: Range) -> None:
        self._prose = prose
        self._words = _words(within.of(prose), within.start)
        self._spellings = [spelling for spelling, _ in self._words]

    def find(self, quote: str, context: str = "", taken: Container[Range] = ()) -> Range | None:
        """The occurrence of `quote` that best fits `context`, which is the quotation with some words around it.

        Where the same words are repeated in full, the first occurrence that is not `taken` is meant.
        """
        wanted, around = _spellings(quote), _spellings(context)
        fits = {
            span: max((self._fit(start, around, at, len(wanted)) for at in _occurrences(wanted, around)), default=0)
            for start in _occurrences(wanted, self._spellings)
            if (span := self._span(start, len(wanted)))
        }
        best_fit = max(fits.values(), default=0)
        best = [span for span, fit in fits.items() if fit == best_fit]
        repeated_in_full = len(wanted) >= _SELF_SUFFICIENT or 0 < best_fit == len(around) - len(wanted)
        if len(best) > 1 and not repeated_in_full:
            return None
        return next((span for span in best if span not in taken), None)

    def has(self, quote: str) -> bool:
        return bool(_occurrences(_spellings(quote), self._spellings))

    def _span(self, start: int, length: int) -> Range | None:
        """Where these words stand, unless they run across paragraphs."""
        span = Range(self._words[start][1].start, self._words[start + length - 1][1].end)
        return span if len(paragraphs(span.of(self._prose))) == 1 else None

    def _fit(self, start: int, around: list[str], at: int, length: int) -> int:
        """How many neighbouring words agree, between the occurrence at `start` and the context's at `at`."""
        before = self._spellings[max(start - at, 0) : start]
        after = self._spellings[start + length : start + len(around)]
        return shared_length(before[::-1], around[:at][::-1]) + shared_length(after, around[at + length :])


def _words(prose: str, offset: int = 0) -> list[tuple[str, Range]]:
    found = zip(*words(prose), strict=True)
    return [(spelling, Range(start, end).shifted(offset)) for spelling, start, end in found if spelling[0].isalnum()]


def _spellings(quote: str) -> list[str]:
    return [spelling for spelling, _ in _words(as_prose(quote))]


def _occurrences(wanted: list[str], among: list[str]) -> list[int]:
    return [start for start in range(len(among)) if among[start : start + len(wanted)] == wanted] if wanted else []
