"""Whether a found span counts as a labelled one."""

from collections.abc import Sequence

from telltale.taxonomy import Tic
from telltale.text.ranges import Range


def matched(found: Sequence[tuple[Tic, Range]], labelled: Sequence[tuple[Tic, Range]]) -> list[bool]:
    """For each found span in turn, whether it is the first to hit some labelled span of its tic."""
    unclaimed = list(labelled)
    hits = []
    for tic, span in found:
        claimed = next((each for each in unclaimed if each[0] is tic and _hits(span, each[1])), None)
        hits.append(claimed is not None)
        if claimed:
            unclaimed.remove(claimed)
    return hits


def _hits(found: Range, labelled: Range) -> bool:
    """Overlap is enough, unless the found span is so long that it could hardly miss."""
    return found.overlaps(labelled) and found.end - found.start <= 3 * (labelled.end - labelled.start) + 30
