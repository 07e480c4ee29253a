"""The `telltale-train` command. The recipe and the data are checked before torch takes seconds to import."""

import argparse
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn

from telltale.errors import TelltaleError
from telltale.extras import install_command

_FAILED = 2
_INTERRUPTED = 130
_NEEDED = ("accelerate", "llguidance", "peft", "psutil", "torch", "tqdm", "transformers")
_QUIET = {"TRANSFORMERS_VERBOSITY": "error", "TOKENIZERS_PARALLELISM": "false"}

_EXAMPLES = """examples:
  telltale-train run smoke --out runs/smoke
  telltale-train run llama3.1-8b --data train.jsonl --test test.jsonl --out runs/llama --dry-run
  telltale-train run mistral-7b --data tuna.csv --set data.columns.text=Narrative --out runs/mistral
  telltale-train recipes granite-4.1-3b > mine.toml"""


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(epilog=_EXAMPLES, formatter_class=formatter, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise TelltaleError("usage", f"{message}. See '{self.prog} --help'.")


def main(arguments: Sequence[str] | None = None) -> int:
    os.environ.update({**_QUIET, **os.environ, "HF_HUB_DISABLE_TELEMETRY": "1"})
    try:
        options = _parser().parse_args(arguments)
        options.command(options)
    except (OSError, TelltaleError) as error:
        print("telltale-train:", _line(error), file=sys.stderr)
        return _FAILED
    except KeyboardInterrupt:
        print("\nStopped. The same command resumes the run.", file=sys.stderr)
        return _INTERRUPTED
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="telltale-train", description="Train, test and export models that judge narrators.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    run = commands.add_parser("run", help="run a recipe, or resume it")
    run.set_defaults(command=_run)
    run.add_argument("recipe", metavar="RECIPE", help="a TOML file, or a name from 'telltale-train recipes'")
    run.add_argument("--data", type=Path, metavar="FILE", help="labelled .jsonl or .csv (default: the starter set)")
    run.add_argument("--test", type=Path, metavar="FILE", help="passages to test on (default: held out from --data)")
    run.add_argument("--out", type=Path, metavar="DIR", required=True, help="the folder for results and models")
    run.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change one of the settings")
    run.add_argument("--prompts", type=Path, metavar="DIR", help="prompts in the layout of the paper's authors")
    run.add_argument("--llama-cpp", type=Path, metavar="DIR", help="a llama.cpp folder to take the converter from")
    run.add_argument("--dry-run", action="store_true", help="check everything, estimate time and memory, and stop")
    run.add_argument("--force", action="store_true", help="start even if memory or disk space looks short")

    recipes = commands.add_parser("recipes", help="list the bundled recipes, or print one")
    recipes.set_defaults(command=_recipes)
    recipes.add_argument("name", nargs="?", metavar="NAME")
    return parser


def _recipes(options: argparse.Namespace) -> None:
    from telltale_training.recipe import bundled, find_recipe

    if options.name:
        print(find_recipe(options.name).read_text(encoding="utf-8"), end="")
        return
    for name, path in bundled().items():
        print(f"{name:18}{path.read_text(encoding='utf-8').splitlines()[0].lstrip('# ')}")


def _run(options: argparse.Namespace) -> None:
    if not all(map(find_spec, _NEEDED)):
        raise TelltaleError("missing_extra", f"The training tools need more. Run: {install_command('train')}")
    from telltale_training.data.splits import STARTER, read_splits
    from telltale_training.prompting.prompts import read_prompts
    from telltale_training.recipe import read_recipe
    from telltale_training.running.job import Job

    recipe = read_recipe(options.recipe, options.set)
    splits = read_splits(recipe, options.data or STARTER, options.test)
    job = Job(recipe, splits, read_prompts(recipe, splits.train, options.prompts), options.out, options.llama_cpp)

    from telltale_training.running.launch import dry_run, launch

    if options.dry_run:
        print(*dry_run(job), sep="\n")
    elif results := launch(job, force=options.force):
        print(*_summary(results, job.out), sep="\n")


def _summary(results: Mapping[str, Any], out: Path) -> Iterator[str]:
    yield "Macro-F1, as the mean of the domains, with its 95% interval:"
    for form, methods in results["scores"].items():
        for method, scores in methods.items():
            low, high = scores["mean"]["interval"]
            yield f"  {form:19}{method:15}{scores['mean']['bootstrap']['mean']:5.1f}  ({low:.1f} to {high:.1f})"
    for file in (file for export in results["exports"] for file in export["files"].values()):
        added = f", added to your models as {file['added_as']}" if file["added_as"] else ""
        yield _line(f"Model: {out / file['path']}{added}")
    yield _line(f"Report: {out / 'report.html'}")


def _line(message: object) -> str:
    return "".join(each if each.isprintable() else " " for each in str(message))
