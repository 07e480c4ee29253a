"""The windows in which a model reads a section, and the text of each as the model sees it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from telltale.text.parsed import Section
from telltale.text.ranges import Range
from telltale.text.sentences import Run, extent

# A server reads chat markers even inside a message, and we cannot ask it what its markers are. Nearly all are in angle
# brackets, as is our own fence around the text; Mistral's are capitals in square ones. Look-alikes take their place.
_MARKUP = re.compile(r"<(?=[^\s\d])|\[(?=/?[A-Z_]{3,}\])")
_LOOK_ALIKES = {"<": "‹", "[": "⁅"}


@dataclass(frozen=True)
class Passage:
    range: Range
    text: str


def passages(section: Section, fits: Callable[[str], bool]) -> list[Passage]:
    """The whole section if it fits, or else its halves, cut between sentences, and so on."""

    def cut(run: Run) -> list[Passage]:
        text = defused(re.sub(r" {2,}", " ", extent(run).of(section.prose)))
        if len(run) == 1 or fits(text):
            return [Passage(extent(run), text)]
        return cut(run[: len(run) // 2]) + cut(run[len(run) // 2 :])

    return cut(section.sentences)


def defused(text: str) -> str:
    """`text` with nothing in it that a model could take for the end of a message or of the text."""
    return _MARKUP.sub(lambda found: _LOOK_ALIKES[found[0]], text)


def restored(text: str, original: str) -> str:
    """A model's version of `defused(original)`, with the writer's own brackets."""
    return text.translate({ord(alike): mark for mark, alike in _LOOK_ALIKES.items() if alike not in original})
