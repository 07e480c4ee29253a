"""A report for a person at a terminal."""

from collections.abc import Iterator

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from telltale import Form, Kind, Label, Report, Tic
from telltale.report import narrowed
from telltale.wording import density, headline, quoted, say
from telltale_app.cli.options import printable

_COLOURS = {
    Tic.HEDGING: "yellow",
    Tic.SELECTIVE_MEMORY: "magenta",
    Tic.ADMISSION_OF_FAULT: "blue",
    Tic.DEFENSIVE_TONE: "red",
    Tic.DIGRESSION: "cyan",
    Tic.INCONSISTENCY: "bright_magenta",
    Tic.POTENTIAL_DISBELIEF: "green",
}


def show(report: Report, kind: Kind | None) -> None:
    console = Console()
    console.print(_line((str(report.id), "bold"), (f"  {density(report)}\n", "dim")))
    console.print(_highlighted(report), end="\n\n")
    for block in (_findings(report), _parts(report, kind), _verdicts(report, kind)):
        if lines := list(block):
            console.print(*lines, sep="\n")
            console.line()
    console.print(_line((f"{say('unchecked')}\n", "dim")))


def _findings(report: Report) -> Iterator[RenderableType]:
    for number, finding in enumerate(report.findings, 1):
        name = say(f"marks.{finding.tic}.name")
        yield _line((f"{number}. {name} ", f"bold {_COLOURS[finding.tic]}"), (quoted(finding.quote), ""))
        yield _indented(finding.explanation)


def _parts(report: Report, kind: Kind | None) -> Iterator[RenderableType]:
    if report.parts:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for heading in (say(f"export.by_{report.parts[0].kind}"), *(say(f"forms.{form}.name") for form in Form)):
            table.add_column(heading, overflow="fold")
        for part in report.parts:
            own = narrowed(report, part)
            table.add_row(_line((part.name, "bold")), *(_line(_headline(own, form, kind)) for form in Form))
        yield table


def _verdicts(report: Report, kind: Kind | None) -> Iterator[RenderableType]:
    for notice in report.notices:
        yield _line((f"Note: {notice.message}\n", "italic"))
    for form, verdict in report.verdicts.items():
        name = say(f"forms.{form}.name").upper().ljust(14)
        known = verdict.confidence is not None and not report.parts
        sure = f"  {say('export.confidence', share=verdict.confidence)}" if known else ""
        yield _line((name, "bold"), _headline(report, form, kind), (sure, "dim"))
        if verdict.label is not None:
            yield _indented(verdict.explanation)


def _headline(report: Report, form: Form, kind: Kind | None) -> tuple[str, str]:
    style = {None: "dim", Label.NONE: "bold green"}.get(report.verdicts[form].label, "bold yellow")
    return headline(report, form, kind), style


def _line(*pieces: tuple[str, str]) -> Text:
    """Words and their styles. Rich reads no markup in a `Text`."""
    return Text.assemble(*((printable(words), style) for words, style in pieces))


def _indented(words: str) -> Padding:
    return Padding.indent(_line((words, "")), 3)


def _highlighted(report: Report) -> Text:
    """The text with each finding in brackets and numbered, so that it reads without colour too."""
    source = printable(report.text.rstrip())
    marks = [
        mark
        for number, finding in enumerate(report.findings, 1)
        for mark in ((finding.start, "[", finding.tic), (finding.end, f"]{_superscript(number)}", finding.tic))
    ]
    plain = Text(source)
    for finding in report.findings:
        plain.stylize(f"underline {_COLOURS[finding.tic]}", finding.start, finding.end)
    marks.sort(key=lambda mark: (mark[0], mark[1] == "["))
    first, *rest = plain.divide([position for position, _, _ in marks])
    for (_, mark, tic), piece in zip(marks, rest, strict=True):
        first.append(mark, _COLOURS[tic]).append_text(piece)
    return first


def _superscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
