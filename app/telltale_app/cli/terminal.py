"""A report for a person at a terminal."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from telltale import Fix, Form, Readiness, Report
from telltale.chart import standing_out
from telltale.coach.difference import Difference
from telltale.exports import contents
from telltale.exports.contents import Note
from telltale.report import divisions, narrowed
from telltale.taxonomy import Family
from telltale.wording import division, headline, is_doubtful, lead, quoted, say
from telltale_app.cli.options import printable

_COLOURS = {Family.DOUBT: "yellow", Family.UNDERSELLING: "magenta", Family.HEAT: "red", Family.DRIFT: "blue"}
_TONES = {Readiness.READY: "green", Readiness.TOUCH_UP: "yellow", Readiness.REVISE: "red"}


def show(report: Report) -> None:
    console, notes = Console(), contents.notes(report)
    details = [[_highlighted(report, notes)], _notes(notes), _strengths(report)]
    verdicts = [_verdicts(report), _parts(report)]
    for block in (
        [_line((str(report.id), "bold"), (f"  {contents.overview(report)}", "dim"))],
        _profile(report),
        _answer(report, notes),
        [_line((f"Note: {remark}", "italic")) for remark in contents.remarks(report)],
        *([*details, *verdicts] if contents.answer(report) else [*verdicts, *details]),
        [_line((say("unchecked"), "dim"))],
    ):
        if lines := list(block):
            console.print(*lines, sep="\n")
            console.line()


def show_fixes(text: str, fixes: Sequence[Fix]) -> None:
    """Each in its sentence, and bracketed as by `git diff --word-diff`, so that it reads without colour too."""
    console = Console()
    for fix in (Difference.of(text, each) for each in fixes):
        removed, added = f"[-{fix.removed}-]" * bool(fix.removed), f"{{+{fix.added}+}}" * bool(fix.added)
        pieces = (fix.before, ""), (removed, "red"), (added, "green"), (fix.after, "")
        console.print(_line(*((words.replace("\n", " "), style) for words, style in pieces)), end="\n\n")


def _profile(report: Report) -> Iterator[RenderableType]:
    if told := lead(report):
        yield _line((f"{told[0]}. ", "bold"), (told[1], ""))
    for _, chapter, contrast in standing_out(report):
        yield _line((f"{chapter.name}. ", "bold"), (contrast.explanation, ""))
        yield _indented((quoted(contrast.evidence[0].quote), ""))


def _answer(report: Report, notes: list[Note]) -> Iterator[RenderableType]:
    if report.summary and report.summary.readiness:
        yield _line((say(f"readiness.{report.summary.readiness}").upper(), f"bold {_TONES[report.summary.readiness]}"))
        yield _line((report.summary.explanation, ""))
    if first := contents.priorities(report, notes):
        yield _line((f"\n{say('export.priorities')}", "bold"))
        yield from (Padding.indent(_title(note), 3) for note in first)


def _notes(notes: list[Note]) -> Iterator[RenderableType]:
    for note in notes:
        yield _title(note)
        yield _indented((note.mark.explanation, ""))
        label, words = note.way_out
        yield from [_indented((f"{label}: ", "bold"), (words, ""))] * bool(label)


def _title(note: Note) -> Text:
    style = f"bold {_COLOURS[note.mark.name.family]}"
    return _line((f"{note.number}. {note.name} ", style), (quoted(note.mark.quote), ""))


def _strengths(report: Report) -> Iterator[RenderableType]:
    if report.strengths:
        yield _line((say("export.strengths"), "bold green"))
        yield from (_indented((quoted(each.quote), "")) for each in report.strengths)


def _parts(report: Report) -> Iterator[RenderableType]:
    if report.parts:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for heading in (say(f"export.by_{division(report)}"), *(say(f"forms.{form}.name") for form in Form)):
            table.add_column(heading, overflow="fold")
        for part in divisions(report):
            own = narrowed(report, part)
            table.add_row(_line((part.name, "bold")), *(_line(_headline(own, form)) for form in Form))
        yield table


def _verdicts(report: Report) -> Iterator[RenderableType]:
    for form, verdict in report.verdicts.items():
        name = say(f"forms.{form}.name").upper().ljust(14)
        known = verdict.confidence is not None and not report.parts
        sure = f"  {say('export.confidence', share=verdict.confidence)}" if known else ""
        yield _line((name, "bold"), _headline(report, form), (sure, "dim"))
        if verdict.label is not None:
            yield _indented((verdict.explanation, ""))


def _headline(report: Report, form: Form) -> tuple[str, str]:
    style = "dim" if report.verdicts[form].label is None else "bold yellow" if is_doubtful(report, form) else "bold"
    return headline(report, form, report.kind), style


def _line(*pieces: tuple[str, str]) -> Text:
    """Words and their styles. Rich reads no markup in a `Text`."""
    return Text.assemble(*((printable(words), style) for words, style in pieces))


def _indented(*pieces: tuple[str, str]) -> Padding:
    return Padding.indent(_line(*pieces), 3)


def _highlighted(report: Report, notes: list[Note]) -> Text:
    """The text with each mark in brackets and numbered, so that it reads without colour too."""
    plain = Text(printable(report.text.rstrip()))
    for strength in report.strengths:
        plain.stylize("green", strength.start, strength.end)
    brackets = []
    for number, mark, _, _ in notes:
        colour = _COLOURS[mark.name.family]
        plain.stylize(f"underline {colour}", mark.start, mark.end)
        brackets += [(mark.start, "[", colour), (mark.end, f"]{_superscript(number)}", colour)]
    brackets.sort(key=lambda bracket: (bracket[0], bracket[1] == "["))
    first, *rest = plain.divide([position for position, _, _ in brackets])
    for (_, bracket, colour), piece in zip(brackets, rest, strict=True):
        first.append(bracket, colour).append_text(piece)
    return first


def _superscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
