"""A report for a person at a terminal."""

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from telltale import Form, Kind, Label, Report, Tic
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

    def line(*pieces: tuple[str, str], indent: int = 0) -> None:
        text = Text.assemble(*((printable(words), style) for words, style in pieces))
        console.print(Padding.indent(text, indent) if indent else text)

    line((str(report.id), "bold"), (f"  {density(report)}\n", "dim"))
    console.print(_highlighted(report), end="\n\n")
    for number, finding in enumerate(report.findings, 1):
        name = say(f"tics.{finding.tic}.name")
        line((f"{number}. {name} ", f"bold {_COLOURS[finding.tic]}"), (quoted(finding.quote), ""))
        line((finding.explanation, ""), indent=3)
    if report.findings:
        line()
    for notice in report.notices:
        line((f"Note: {notice.message}\n", "italic"))
    for form in Form:
        verdict = report.verdicts[form]
        style = {None: "dim", Label.NONE: "bold green"}.get(verdict.label, "bold yellow")
        sure = "" if verdict.confidence is None or report.parts else f"  {verdict.confidence:.0%} confident"
        line(
            (say(f"forms.{form}.name").upper().ljust(14), "bold"), (headline(report, form, kind), style), (sure, "dim")
        )
        if verdict.label is not None:
            line((verdict.explanation, ""), indent=3)
    line((f"\n{say('unchecked')}\n", "dim"))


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
