"""Check files, and say whether each is ready, with its marks and verdicts."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

from telltale import Report, TelltaleError
from telltale.arguments import FAILED, add_engine_options, engine_of
from telltale.documents import SUFFIXES, Document, open_document, read_document
from telltale.documents.faults import naming
from telltale.engines.engine import Engine
from telltale.storage import write_atomically
from telltale_app.cli.options import complain, spare_input

EXAMPLES = f"""files: {" ".join(SUFFIXES)}

examples:
  telltale check letter.docx --kind cover_letter
  telltale check novel.epub --kind fiction --format html --output report.html
  echo "Good soup, I guess." | telltale check - --format json"""

_PRINTED = ("text", "json")
_SAVED = ("html", "docx")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a file, or - for standard input")
    parser.add_argument("--format", choices=(*_PRINTED, *_SAVED), default="text", help="json is one report per line")
    parser.add_argument("--output", type=Path, metavar="FILE", help="where to save an html or docx report")
    add_engine_options(parser)


def run(options: argparse.Namespace) -> int:
    _check_output(options)
    status = 0
    with engine_of(options) as engine:
        for name in options.files:
            try:
                _put_out(*checked(name, engine, options), options)
            except TelltaleError as error:
                complain(error)
                status = FAILED
    return status


def _check_output(options: argparse.Namespace) -> None:
    if (options.format in _SAVED) != (options.output is not None):
        raise TelltaleError("usage", "--output FILE and --format html or --format docx go together.")
    if options.output is None:
        return
    if len(options.files) > 1:
        raise TelltaleError("usage", "--output saves the report on one file. Check the files one at a time.")
    spare_input(options.files[0], options.output)


def checked(name: str, engine: Engine, options: argparse.Namespace) -> tuple[Document, Report]:
    document = _read(name)
    with naming(name):
        report = engine.analyze(
            document.text, kind=options.kind, explain=not options.no_explain, stretches=document.stretches
        )
    return document, replace(report, id=name, notices=(*report.notices, *document.notices))


def _read(name: str) -> Document:
    if name != "-":
        return open_document(Path(name))
    with naming(name):
        return read_document(sys.stdin.buffer)


def _put_out(document: Document, report: Report, options: argparse.Namespace) -> None:
    # Each format has its own library, and this module is loaded whenever the window opens.
    match options.format:
        case "json":
            print(json.dumps(report.to_dict()), flush=True)
        case "text":
            from telltale_app.cli.terminal import show

            show(report)
        case "html":
            from telltale.exports.html import to_html

            title = "Standard input" if report.id == "-" else Path(str(report.id)).name
            write_atomically(options.output, to_html(report, title=title))
        case "docx":
            from telltale.exports.docx import with_comments

            write_atomically(options.output, with_comments(report, original=document.original_docx))
