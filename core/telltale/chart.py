"""A long text's profile as the window and the web page draw it. Places and heights are shares, from 0 to 1."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from telltale.engines.profile import mean_chances
from telltale.narrators import narrators
from telltale.report import Chapter, Contrast, Report
from telltale.taxonomy import Form, Label


class Column(NamedTuple):
    name: str
    left: float
    right: float
    heights: Mapping[Label, float]
    """A form's labels are stacked in its lane."""
    contrast: Contrast | None = None


def columns(report: Report) -> Sequence[Column]:
    """One for each chapter, as wide as it is long, or else for each speaker."""
    if not report.chapters:
        total = len(report.parts)
        return [
            Column(part.name, number / total, (number + 1) / total, mean_chances([part], list(Form)))
            for number, part in enumerate(report.parts)
        ]
    length, top = len(report.text), top_rate(report)
    return [
        Column(
            c.name, c.start / length, c.end / length, {Label.VERBAL_TICS: (c.rate or 0) / top, **c.chances}, c.contrast
        )
        for c in report.chapters
    ]


def top_rate(report: Report) -> float:
    """The rate of tics that fills its lane. Most books share it, so a plain narrator's lane looks low."""
    return max(1.25 * narrators()[-1].rate, *(chapter.rate or 0 for chapter in report.chapters))


def on_yardstick(rate: float, own: float) -> float:
    """The place of a rate on a line that holds the well-known narrators and the text's `own` rate."""
    return rate / max(narrators()[-1].rate, own)


def standing_out(report: Report) -> list[tuple[Chapter, Contrast]]:
    """The farthest from the norm first."""
    return sorted(
        ((each, each.contrast) for each in report.chapters if each.contrast), key=lambda pair: -pair[1].strength
    )
