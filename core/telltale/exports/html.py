"""The report as one web page, with no scripts and nothing to fetch."""

import re
from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from jinja2 import Environment, PackageLoader, StrictUndefined

from telltale.chart import COLOURS, Chart, standing_out
from telltale.exports import contents
from telltale.exports.contents import Note
from telltale.narrators import narrators
from telltale.report import Report, divisions, narrowed
from telltale.text.ranges import Range, first_overlap, merged, overlapping
from telltale.wording import division, headline, is_doubtful, lead, quoted, say

_BLANK_LINE_OR_TURN = re.compile(r"\n[ \t\r]*\n(?:\s*\n)?|\n(?=[A-Z][\w .'-]{0,30}: )")
_NOT_HTML = {**dict.fromkeys({*range(0x20)} - {*b"\t\n\r"}, " "), **dict.fromkeys(range(0xD800, 0xE000), "\ufffd")}


@dataclass(frozen=True)
class _Span:
    """Words that lie in the same marks. Marks may overlap, and elements may not."""

    text: str
    within: list[Note]
    ending: list[Note]
    is_strength: bool


@dataclass(frozen=True)
class _Annotated:
    """A paragraph, the notes to show beside it, and the indexes of the chapters that start in it."""

    spans: list[_Span]
    notes: list[Note]
    chapters: range


def to_html(report: Report, *, title: str, dismissed: int = 0) -> bytes:
    templates = Environment(
        loader=PackageLoader("telltale_resources", "export"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    notes = contents.notes(report)
    page = templates.get_template("report.html").render(
        report=report,
        title=title,
        overview=contents.overview(report),
        answer=contents.answer(report),
        priorities=contents.priorities(report, notes),
        remarks=contents.remarks(report, dismissed),
        counts=sorted(Counter(note.mark.name for note in notes).items(), key=lambda pair: pair[0].family),
        lead=lead(report),
        narrators=narrators(),
        chart=Chart(report),
        colours=COLOURS,
        standing_out=standing_out(report),
        division=division,
        parts=[(part, narrowed(report, part)) for part in divisions(report)],
        note_at={note.mark.start: note.number for note in notes},
        is_doubtful=is_doubtful,
        rows=_rows(report, notes),
        headline=headline,
        quoted=quoted,
        say=say,
    )
    return page.translate(_NOT_HTML).encode()


def _rows(report: Report, notes: list[Note]) -> Iterator[_Annotated]:
    waiting, strengths = deque(notes), merged(Range(each.start, each.end) for each in report.strengths)
    unfinished: list[Note] = []
    starts, begun = [each.start for each in report.chapters], range(0)
    for paragraph in _paragraphs(report.text):
        own = []
        while waiting and waiting[0].mark.start < paragraph.end:
            own.append(waiting.popleft())
        begun = range(begun.stop, bisect_left(starts, paragraph.end))
        yield _Annotated(list(_spans(report.text, paragraph, unfinished + own, strengths)), own, begun)
        unfinished = [each for each in unfinished + own if each.mark.end > paragraph.end]


def _paragraphs(text: str) -> Iterator[Range]:
    # In a text with no blank line, each line is a paragraph.
    breaks = list(_BLANK_LINE_OR_TURN.finditer(text.rstrip())) or list(re.finditer("\n", text))
    starts, ends = [0, *(found.end() for found in breaks)], [*(found.start() for found in breaks), len(text)]
    for start, end in zip(starts, ends, strict=True):
        if words := text[start:end].rstrip():
            yield Range(start, start + len(words))


def _spans(text: str, paragraph: Range, notes: list[Note], strengths: list[Range]) -> Iterator[_Span]:
    ranges = [*((each.mark.start, each.mark.end) for each in notes), *overlapping(strengths, paragraph)]
    edges = {edge for each in ranges for edge in each if paragraph.start < edge < paragraph.end}
    waiting = deque(notes)
    within: list[Note] = []
    for start, end in pairwise(sorted({*paragraph, *edges})):
        while waiting and waiting[0].mark.start <= start:
            within = [*within, waiting.popleft()]
        ending = [each for each in within if each.mark.end <= end]
        yield _Span(text[start:end], within, ending, bool(first_overlap(strengths, Range(start, end))))
        within = [each for each in within if each.mark.end > end]
