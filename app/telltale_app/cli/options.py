"""What the commands share: their options, and how they report a fault."""

import argparse
import os
import re
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import NoReturn

from telltale import Kind, TelltaleError
from telltale.analysis import parse_kind
from telltale.engines import BACKENDS, open_engine
from telltale.engines.engine import Engine

FAILED = 2

_MODEL_HELP = (
    "for llama, a GGUF file or a name from 'telltale models list'; for transformers, a folder or hub id, "
    "with :8bit or :4bit after it to save memory; for openai, the server's name for the model"
)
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
    parser.add_argument("--model", metavar="NAME_OR_PATH", help=_MODEL_HELP)
    parser.add_argument("--base-url", metavar="URL", help="the server, for the openai backend (default: OpenAI)")
    parser.add_argument("--context-size", type=int, metavar="TOKENS", help="how much the server's model takes at once")
    parser.add_argument("--manifest", metavar="FILE", help="the prompts that the server's model was trained on")
    parser.add_argument("--alone", action="store_true", help="a model's own verdicts and findings, not the built-in's")
    parser.add_argument("--kind", type=parse_kind, help=f"the kind of writing, for fitting advice: {', '.join(Kind)}")
    parser.add_argument("--no-explain", action="store_true", help="faster: a model's verdicts only, and no prose")


def engine_of(options: argparse.Namespace) -> closing[Engine]:
    more = {name: getattr(options, name) for name in ("alone", "context_size", "manifest")}
    return closing(open_engine(options.backend, options.model, options.base_url, **more))


def spare_input(name: str | Path, output: Path | None) -> None:
    """Refuse an output that is the input under any name."""
    with suppress(OSError):  # One of the two does not exist.
        source = os.fstat(sys.stdin.fileno()) if name == "-" else Path(name).stat()
        if output and os.path.samestat(source, output.stat()):
            raise TelltaleError("usage", f"{output} is the file being checked. Give --output another name.")


def complain(problem: object) -> None:
    print("telltale:", printable(" ".join(str(problem).splitlines())), file=sys.stderr)


def printable(text: str) -> str:
    """`text`, no longer, with spaces for the control characters that a terminal would obey."""
    return _CONTROL.sub(" ", text)
