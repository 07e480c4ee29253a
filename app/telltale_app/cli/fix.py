"""Make every safe fix, and list what only the writer can mend."""

import argparse
import difflib
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from telltale import Fix, HabitMark, Report, TelltaleError
from telltale.arguments import add_engine_options, engine_of
from telltale.coach.fixes import applied, safe_fixes
from telltale.documents import PLAIN_SUFFIXES, SUFFIXES, Document
from telltale.report import Mark
from telltale.storage import write_atomically
from telltale.text.ranges import Range, overlapping
from telltale.wording import quoted, say
from telltale_app.cli.check import checked
from telltale_app.cli.options import printable, spare_input

EXAMPLES = """examples:
  telltale fix letter.txt --diff
  telltale fix letter.txt --kind cover_letter > fixed.txt
  telltale fix letter.docx --output tracked.docx"""

_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file, which is never changed, or - for standard input")
    parser.add_argument("--diff", action="store_true", help="print the changes in place of the text")
    parser.add_argument(
        "--output", type=Path, metavar="FILE", help="where to save the text; a .docx has tracked changes"
    )
    add_engine_options(parser)


def run(options: argparse.Namespace) -> int:
    suffix = options.output.suffix.lower() if options.output else ""
    if suffix in {*SUFFIXES} - {*PLAIN_SUFFIXES, ".docx"}:
        raise TelltaleError("usage", f"Fixes cannot be saved as {suffix}. End --output in .txt or .docx.")
    spare_input(options.file, options.output)
    with engine_of(options) as engine:
        document, report = checked(options.file, engine, options)
    fixes = safe_fixes(report)
    deed = "found" if options.diff and not options.output else "made"
    news = [say(f"fix.{deed}.{min(len(fixes), 2)}", count=len(fixes))]
    if suffix == ".docx":
        from telltale.exports.docx import with_tracked_changes

        write_atomically(options.output, with_tracked_changes(document.text, fixes, original=document.original_docx))
        news += [say("fix.tracked")] * bool(fixes)
    elif options.output:
        write_atomically(options.output, _fixed(document, fixes).encode(document.encoding or "utf-8"))
    elif not options.diff:
        _print(_fixed(document, fixes), document)
        news += [say("fix.untracked")] * bool(fixes and document.original_docx)
    if options.diff:
        _print_changes(document, fixes, options.file)
    for line in (" ".join(news), *(each.message for each in report.notices), *_left(report, fixes)):
        print(printable(line), file=sys.stderr)
    return 0


def _fixed(document: Document, fixes: Sequence[Fix]) -> str:
    return applied(document.text, fixes) + "\n" * (document.encoding is None)


def _print(text: str, document: Document) -> None:
    """As bytes, so that a redirected copy has the encoding and the line ends of its original."""
    if sys.stdout.isatty():
        print(printable(text).rstrip(), end="\n\n")
    else:
        sys.stdout.buffer.write(text.encode(document.encoding or "utf-8"))
    sys.stdout.flush()


def _print_changes(document: Document, fixes: Sequence[Fix], name: str) -> None:
    """For a person, each fix in its sentence. For a pipe, a patch."""
    if sys.stdout.isatty():
        from telltale_app.cli.terminal import show_fixes

        show_fixes(document.text, fixes)
        return
    old, new = (_LINE.findall(_fixed(document, made)) for made in ((), fixes))
    lines = difflib.unified_diff(old, new, name, name)
    patch = "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
    sys.stdout.buffer.write(patch.encode(errors="surrogateescape"))
    sys.stdout.flush()


def _left(report: Report, fixes: Sequence[Fix]) -> Iterator[str]:
    """The marks that no fix has mended or cut, each with its line."""
    made, cuts = set(fixes), [Range(fix.start, fix.end) for fix in fixes]

    def is_left(mark: Mark) -> bool:
        span = Range(mark.start, mark.end)
        is_gone = made.intersection(mark.fixes) or any(cut.contains(span) for cut in overlapping(cuts, span))
        return not (is_gone or (isinstance(mark, HabitMark) and mark.praise))

    line, position = 1, 0
    for number, mark in enumerate(filter(is_left, report.marks)):
        line, position = line + report.text.count("\n", position, mark.start), mark.start
        yield from ["", say("fix.left")] * (not number)
        yield f"  {say('fix.line', number=line)}: {say(f'marks.{mark.name}.name')} {quoted(mark.quote)}"
        yield f"    {mark.question or mark.explanation}"
