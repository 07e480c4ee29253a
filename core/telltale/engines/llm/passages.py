"""The windows in which a model reads a section, and the text of each as the model sees it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from telltale.text import segments
from telltale.text.outline import Section
from telltale.text.ranges import Range

# A server reads chat markers even inside a message, and we cannot ask it what its markers are. Nearly all are in angle
# brackets, as is our own fence around the text; Mistral's are capitals in square ones. Look-alikes take their place.
_MARKUP = re.compile(r"<(?=[^\s\d])|\[(?=/?[A-Z_]{3,}\])")
_LOOK_ALIKES = {"<": "‹", "[": "⁅"}


@dataclass(frozen=True)
class Passage:
    ranges: Sequence[Range]
    text: str


def passages(prose: str, section: Section, fits: Callable[[str], bool]) -> list[Passage]:
    """The whole section if it fits, or else its halves, cut between sentences, and so on."""

    def cut(run: segments.Run) -> list[Passage]:
        extent = segments.extent(run)
        ranges = [
            Range(max(t.start, extent.start), min(t.end, extent.end)) for t in section.turns if t.overlaps(extent)
        ]
        text = defused(re.sub(r" {2,}", " ", "\n\n".join(each.of(prose) for each in ranges)))
        if len(run) == 1 or fits(text):
            return [Passage(ranges, text)]
        return cut(run[: len(run) // 2]) + cut(run[len(run) // 2 :])

    return cut([sentence for window in section.windows for sentence in window])


def defused(text: str) -> str:
    """`text` with nothing in it that a model could take for the end of a message or of the text."""
    return _MARKUP.sub(lambda found: _LOOK_ALIKES[found[0]], text)


def restored(text: str, original: str) -> str:
    """A model's version of `defused(original)`, with the writer's own brackets."""
    return text.translate({ord(alike): mark for mark, alike in _LOOK_ALIKES.items() if alike not in original})
