"""The `telltale` command. Only opening the window imports Qt."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from telltale import TelltaleError
from telltale.arguments import FAILED, INTERRUPTED, Parser
from telltale_app.cli import batch, check, fix, models
from telltale_app.cli.options import complain

_COMMANDS = {"check": check, "fix": fix, "batch": batch, "models": models}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        if arguments and arguments[0] in _COMMANDS:
            command = _COMMANDS[arguments[0]]
            parser = Parser(f"telltale {arguments[0]}", description=command.__doc__, epilog=command.EXAMPLES)
            command.add_arguments(parser)
            status: int = command.run(parser.parse_intermixed_args(arguments[1:]))
            return status
        return _open_window(_window_parser().parse_args(arguments).file)
    except TelltaleError as error:
        complain(error)
        return FAILED
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # As in `telltale batch FILE | head`. Python would fail again on flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _window_parser() -> argparse.ArgumentParser:
    commands = "\n".join(f"  telltale {name:8}{command.__doc__}" for name, command in _COMMANDS.items())
    parser = Parser(
        "telltale",
        description="See how reliable your first-person writing sounds. With no command, opens the window.",
        epilog=f"commands (each takes --help):\n{commands}",
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a file to open in the window")
    parser.add_argument("--version", action="version", version=version("telltale-narrator"))
    return parser


def _open_window(file: Path | None) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise TelltaleError("no_display", "There is no display for the window. In a terminal, use: telltale check FILE")
    try:
        from telltale_app.gui.application import run
    except ImportError as error:
        raise TelltaleError("no_qt", f"The window needs a library that is missing: {error}") from error
    return run(file)
