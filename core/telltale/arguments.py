"""What `telltale` and `telltale-train` share: how they parse their arguments, and those that choose an engine."""

import argparse
from contextlib import closing
from typing import Any, NoReturn

from telltale.analysis import parse_kind
from telltale.engines import BACKENDS, open_engine
from telltale.engines.engine import Engine
from telltale.errors import TelltaleError
from telltale.taxonomy import Kind

FAILED, INTERRUPTED = 2, 130
"""Exit statuses."""

_MODEL_HELP = (
    "for llama, a GGUF file or a name from 'telltale models list'; for transformers, a folder or hub id, "
    "with :8bit or :4bit after it to save memory; for openai, the server's name for the model"
)


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, **options: Any) -> None:
        # An abbreviated flag that works today would break when a later release adds its neighbour.
        super().__init__(prog, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False, **options)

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
