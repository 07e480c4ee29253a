"""Check files, and show each with its tics and verdicts."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

from telltale import TelltaleError
from telltale.documents import Document, open_document
from telltale.documents.plain import read_plain
from telltale.limits import MAX_FILE_BYTES
from telltale_app.cli.options import FAILED, add_engine_options, analyser, complain
from telltale_app.cli.terminal import show

EXAMPLES = """examples:
  telltale check letter.txt --kind cover_letter
  echo "Good soup, I guess." | telltale check - --format json"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a file, or - for standard input")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="json is one report per line")
    add_engine_options(parser)


def run(options: argparse.Namespace) -> int:
    analyse, status = analyser(options), 0
    for name in options.files:
        try:
            document = _read(name)
            report = analyse(document.text)
        except TelltaleError as error:
            complain(error if error.message.startswith(str(Path(name))) else f"{name}: {error}")
            status = FAILED
            continue
        report = replace(report, id=name, notices=(*report.notices, *document.notices))
        if options.format == "json":
            print(json.dumps(report.to_dict()))
        else:
            show(report, options.kind)
    return status


def _read(name: str) -> Document:
    return read_plain(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), name) if name == "-" else open_document(Path(name))
