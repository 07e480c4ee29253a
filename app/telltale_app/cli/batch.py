"""Check every row of a table, and print one report per row."""

import argparse
import codecs
import csv
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, tee
from pathlib import Path
from typing import BinaryIO

from telltale import Report, TelltaleError
from telltale.arguments import FAILED, add_engine_options, engine_of
from telltale.engines.engine import Engine
from telltale.errors import writing
from telltale.exports.csv import COLUMNS, to_row
from telltale.tables import Row, read_rows
from telltale_app.cli.options import complain, spare_input

EXAMPLES = """examples:
  telltale batch reviews.jsonl --kind review > reports.jsonl
  telltale batch survey.xlsx --text-column Comment --output results.csv"""

Result = Report | TelltaleError
Writer = Callable[[Row, Result], object]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a .jsonl, .csv, .tsv or .xlsx file, with a text per row"
    )
    parser.add_argument("--text-column", default="text", metavar="NAME", help="the column to check (default: text)")
    parser.add_argument("--format", choices=_WRITERS, help="json (the default) is one report per line")
    parser.add_argument(
        "--output", type=Path, metavar="FILE", help="where to save the results; a .csv gets that format"
    )
    add_engine_options(parser)


def run(options: argparse.Namespace) -> int:
    suffix = options.output.suffix.lower() if options.output else ""
    if suffix == ".xlsx":
        raise TelltaleError("usage", "Results cannot be saved as .xlsx. End --output in .csv, which Excel opens.")
    spare_input(options.file, options.output)
    rows = read_rows(options.file, options.text_column)
    first = next(rows)  # A bad file is refused before a model takes time to load.
    failures = 0
    with engine_of(options) as engine, _opened(options.output) as out:
        write = _WRITERS[options.format or ("csv" if suffix == ".csv" else "json")](out)
        for row, result in _counted(_results(engine, chain([first], rows), options)):
            write(row, result)
            out.flush()
            if isinstance(result, TelltaleError):
                complain(f"row {row.id}: {result}")
                failures += 1
    return FAILED if failures else 0


@contextmanager
def _opened(output: Path | None) -> Iterator[BinaryIO]:
    """Written as the rows come, so that a run which is stopped keeps what it has done."""
    if output is None:
        yield sys.stdout.buffer
        return
    with writing(output), output.open("wb") as file:
        yield file


def _results(engine: Engine, rows: Iterable[Row], options: argparse.Namespace) -> Iterator[tuple[Row, Result]]:
    ahead, behind = tee(rows)
    texts = (row.text for row in ahead if row.error is None)
    reports = engine.analyze_all(texts, kind=options.kind, explain=not options.no_explain)
    return ((row, row.error or next(reports)) for row in behind)


def _counted(results: Iterable[tuple[Row, Result]]) -> Iterator[tuple[Row, Result]]:
    """Show a count on a terminal while the engine works, and wipe it while the caller prints."""
    if not sys.stderr.isatty():
        yield from results
        return
    line = ""
    for count, result in enumerate(results, 1):
        print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
        yield result
        line = f"Rows checked: {count:,}"
        print(line, end="\r", file=sys.stderr, flush=True)
    print(file=sys.stderr)


def _json_writer(out: BinaryIO) -> Writer:
    def write(row: Row, result: Result) -> None:
        if isinstance(result, TelltaleError):
            fields = {"id": row.id, "error": {"code": result.code, "message": result.message}}
        else:
            fields = replace(result, id=row.id).to_dict()
        out.write(f"{json.dumps(fields)}\n".encode())

    return write


def _csv_writer(out: BinaryIO) -> Writer:
    # Written as bytes, so that Windows changes no line end in a text. Without the mark, Excel does not assume UTF-8.
    table = csv.DictWriter(codecs.getwriter("utf-8-sig")(out, "backslashreplace"), COLUMNS)
    table.writeheader()
    return lambda row, result: table.writerow(to_row(row.id, row.text, result))


_WRITERS = {"json": _json_writer, "csv": _csv_writer}
