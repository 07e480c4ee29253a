"""Check every row of a table, and print one JSON report per line."""

import argparse
import json
from dataclasses import replace
from pathlib import Path

from telltale import TelltaleError
from telltale.documents.plain import read_bytes, read_plain
from telltale_app.cli.options import FAILED, add_engine_options, analyser, complain

EXAMPLES = """examples:
  telltale batch reviews.jsonl --kind review > reports.jsonl"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="rows with an id and a text")
    add_engine_options(parser)


def run(options: argparse.Namespace) -> int:
    analyse, status = analyser(options), 0
    for line in read_plain(read_bytes(options.file), str(options.file)).text.strip().split("\n"):
        row = json.loads(line)
        try:
            print(json.dumps(replace(analyse(row["text"]), id=row["id"]).to_dict()))
        except TelltaleError as error:
            print(json.dumps({"id": row["id"], "error": {"code": error.code, "message": error.message}}))
            complain(f"{row['id']}: {error}")
            status = FAILED
    return status
