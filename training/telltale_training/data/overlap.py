"""A test passage that the model has trained on, in whole or in part, measures nothing."""

import re
from collections.abc import Iterator, Sequence

from telltale.errors import TelltaleError
from telltale_training.data.rows import Row

_RUN = 25
"""Two passages that share this many words in a row are cut from the same text."""


def refuse_overlap(learnt: Sequence[Row], tested: Sequence[Row]) -> None:
    owners = {run: row for row in learnt for run in _runs(row.passage.text)}
    for row in tested:
        if twin := next((owners[run] for run in _runs(row.passage.text) if run in owners), None):
            cause = f"This test passage repeats words of a training passage ({twin.place}). Remove one of them."
            raise TelltaleError("overlap", f"{row.place}: {cause}")


def _runs(text: str) -> Iterator[int]:
    """Case, punctuation and spacing aside. A shorter text is one run."""
    words = re.findall(r"\w+", text.casefold())
    return (hash(tuple(words[start : start + _RUN])) for start in range(max(len(words) - _RUN, 0) + 1))
