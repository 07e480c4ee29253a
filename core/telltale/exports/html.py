"""The report as one web page, with no scripts and nothing to fetch."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from jinja2 import Environment, PackageLoader, StrictUndefined

from telltale.exports.remarks import remarks
from telltale.report import Finding, Report, narrowed
from telltale.taxonomy import Form, Kind
from telltale.text.ranges import Range
from telltale.wording import density, headline, quoted, say

Numbered = tuple[int, Finding]

_BLANK_LINE_OR_TURN = re.compile(r"\n[ \t\r]*\n(?:\s*\n)?|\n(?=[A-Z][\w .'-]{0,30}: )")
_NOT_HTML = {**dict.fromkeys({*range(0x20)} - {*b"\t\n\r"}, " "), **dict.fromkeys(range(0xD800, 0xE000), "\ufffd")}


@dataclass(frozen=True)
class _Stretch:
    """Words that lie in the same findings. Findings may overlap, and elements may not."""

    text: str
    within: list[Numbered]
    ending: list[Numbered]


@dataclass(frozen=True)
class _Passage:
    """A paragraph, and the findings to show beside it."""

    stretches: list[_Stretch]
    findings: list[Numbered]


def to_html(report: Report, *, title: str, kind: Kind | None = None, dismissed: int = 0) -> bytes:
    templates = Environment(
        loader=PackageLoader("telltale_resources", "export"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("report.html").render(
        report=report,
        title=title,
        kind=kind,
        forms=list(Form),
        remarks=remarks(report, dismissed),
        counts=Counter(finding.tic for finding in report.findings).most_common(),
        parts=[(part, narrowed(report, part)) for part in report.parts],
        passages=_passages(report),
        density=density,
        headline=headline,
        quoted=quoted,
        say=say,
    )
    return page.translate(_NOT_HTML).encode()


def _passages(report: Report) -> Iterator[_Passage]:
    waiting = deque(enumerate(sorted(report.findings, key=lambda finding: finding.start), 1))
    unfinished: list[Numbered] = []
    for paragraph in _paragraphs(report.text):
        own = []
        while waiting and waiting[0][1].start < paragraph.end:
            own.append(waiting.popleft())
        yield _Passage(list(_stretches(report.text, paragraph, unfinished + own)), own)
        unfinished = [each for each in unfinished + own if each[1].end > paragraph.end]


def _paragraphs(text: str) -> Iterator[Range]:
    # In a text with no blank line, each line is a paragraph.
    breaks = list(_BLANK_LINE_OR_TURN.finditer(text.rstrip())) or list(re.finditer("\n", text))
    starts, ends = [0, *(found.end() for found in breaks)], [*(found.start() for found in breaks), len(text)]
    for start, end in zip(starts, ends, strict=True):
        if words := text[start:end].rstrip():
            yield Range(start, start + len(words))


def _stretches(text: str, paragraph: Range, findings: list[Numbered]) -> Iterator[_Stretch]:
    edges = {edge for _, each in findings for edge in (each.start, each.end) if paragraph.start < edge < paragraph.end}
    waiting = deque(findings)
    within: list[Numbered] = []
    for start, end in pairwise(sorted({*paragraph, *edges})):
        while waiting and waiting[0][1].start <= start:
            within = [*within, waiting.popleft()]
        yield _Stretch(text[start:end], within, [each for each in within if each[1].end <= end])
        within = [each for each in within if each[1].end > end]
