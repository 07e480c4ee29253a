"""What the commands share: their engine options, and how they report a fault."""

import argparse
import re
import sys
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from telltale import Kind, Report, TelltaleError
from telltale.analysis import parse_kind
from telltale.engines import BACKENDS, open_engine

FAILED = 2

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str | None, epilog: str) -> None:
        # An abbreviated flag that works today would break when a later release adds its neighbour.
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(prog, description=description, epilog=epilog, formatter_class=formatter, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise TelltaleError("usage", f"{message}. See '{self.prog} --help'.")


def add_engine_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--backend", default="builtin", metavar="NAME", help=f"one of: {', '.join(BACKENDS)}")
    parser.add_argument("--model", metavar="NAME_OR_PATH", help="the model, for a backend other than builtin")
    parser.add_argument("--base-url", metavar="URL", help="the server, for a backend that uses one")
    parser.add_argument("--kind", type=parse_kind, help=f"the kind of writing, for fitting advice: {', '.join(Kind)}")
    parser.add_argument("--no-explain", action="store_true", help="ask for no generated prose")


def analyser(options: argparse.Namespace) -> Callable[[str], Report]:
    engine = open_engine(options.backend, options.model, options.base_url)
    return partial(engine.analyze, kind=options.kind, explain=not options.no_explain)


def complain(problem: object) -> None:
    print("telltale:", printable(" ".join(str(problem).splitlines())), file=sys.stderr)


def printable(text: str) -> str:
    """`text`, no longer, with spaces for the control characters that a terminal would obey."""
    return _CONTROL.sub(" ", text)
