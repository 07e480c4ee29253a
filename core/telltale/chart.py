"""A text's profile as the window and the web page draw it. Places and heights are shares, from 0 to 1."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from telltale.engines.profile import mean_chances
from telltale.narrators import narrators
from telltale.report import Chapter, Contrast, Part, Report, narrowed
from telltale.taxonomy import Form, Kind, Label
from telltale.wording import say

# Each can be seen on a light page and on a dark one. Those of one lane differ in lightness as well as in hue.
COLOURS: Mapping[Label, str] = {
    Label.VERBAL_TICS: "#6b7a96",
    Label.SAME_CHARACTER_OVER_TIME: "#96693c",
    Label.OTHER_CHARACTER_CONTRADICTION: "#35b0b0",
    Label.NAIF: "#56aee9",
    Label.MADMAN: "#d6453a",
    Label.PICARO: "#8250cf",
    Label.CLOWN: "#e3b112",
}
_NUMBER = re.compile(r"\b(?:\d+|[IVXLC]+(?![ '’][a-z]))\b")
_HEADROOM = 1.5
_WORTH_NAMING = 0.1


class Bar(NamedTuple):
    label: Label
    bottom: float
    height: float


class Column(NamedTuple):
    name: str
    left: float
    right: float
    rate: float | None
    chances: Mapping[Label, float]
    contrast: Contrast | None = None

    @property
    def captions(self) -> list[str]:
        """What to write under it, the longest first: its name, the number in that, or only whether it stands out."""
        sign = "▲" * bool(self.contrast)
        return [f"{sign} {self.name}".strip(), *(sign + each for each in _NUMBER.findall(self.name)[:1]), sign]

    def describe(self, naming: Kind | None) -> str:
        """Its figures in words, for a tooltip or a screen reader."""
        likely = sorted((pair for pair in self.chances.items() if pair[1] >= _WORTH_NAMING), key=lambda pair: -pair[1])
        figures = [
            say("verdicts.not_judged") if self.rate is None else say("profile.rate", rate=self.rate),
            *(f"{say(f'profile.legend.{label}', naming)} {chance:.0%}" for label, chance in likely),
        ]
        return f"{self.name}: {', '.join(figures)}" + (f". {self.contrast.explanation}" if self.contrast else "")


class Chart:
    """A column for each chapter, as wide as it is long, or else for each speaker. Each form has a lane."""

    def __init__(self, report: Report) -> None:
        length = len(report.text)
        self.columns = [
            Column(each.name, each.start / length, each.end / length, each.rate, each.chances, each.contrast)
            for each in report.chapters
        ] or [_speaker(report, number, part) for number, part in enumerate(report.parts)]
        self.top_rate = max([_HEADROOM * narrators()[-1].rate, *(each.rate or 0 for each in self.columns)])
        """The rate of tics that fills its lane. Most books share it, so a plain narrator's lane looks low."""

    def bars(self, column: Column, form: Form) -> Iterator[Bar]:
        """A form's labels are stacked."""
        heights, bottom = {**column.chances, Label.VERBAL_TICS: (column.rate or 0) / self.top_rate}, 0.0
        for label in form.labels[:-1]:
            if height := heights.get(label):
                yield Bar(label, bottom, height)
                bottom += height

    def legend(self, form: Form, naming: Kind | None) -> list[tuple[str, str]]:
        """The colour and the name of each of a lane's labels."""
        return [(COLOURS[each], say(f"profile.legend.{each}", naming, top=self.top_rate)) for each in form.labels[:-1]]


def standing_out(report: Report) -> list[tuple[int, Chapter, Contrast]]:
    """The chapters that do, with their indexes. The farthest from the norm comes first."""
    found = ((number, each, each.contrast) for number, each in enumerate(report.chapters) if each.contrast)
    return sorted(found, key=lambda each: -each[2].strength)


def _speaker(report: Report, number: int, part: Part) -> Column:
    words = sum(len(report.text[start:end].split()) for start, end in part.ranges) or 1
    rate = 100 * len(narrowed(report, part).findings) / words if part.verdicts[Form.INTRA_NARRATIONAL].label else None
    return Column(part.name, number / len(report.parts), (number + 1) / len(report.parts), rate, mean_chances([part]))
