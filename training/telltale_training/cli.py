"""The `telltale-train` command. The recipe and the data are checked before torch takes seconds to import."""

import argparse
import logging
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, get_args

from telltale.arguments import FAILED, INTERRUPTED, Parser, add_engine_options, engine_of
from telltale.errors import TelltaleError
from telltale.extras import install_command
from telltale.models.catalogue import SHIPPED_ADAPTER
from telltale_training.corpus import STARTER, read_passages
from telltale_training.evaluation.reports import UNREAD, score_reports
from telltale_training.progress import bar, one_line, tell
from telltale_training.prompts import read_prompts
from telltale_training.recipe import Quantisation, bundled, find_recipe, read_recipe
from telltale_training.run import Run
from telltale_training.splits import split

_NEEDED = ("accelerate", "llguidance", "peft", "psutil", "torch", "tqdm", "transformers")
_QUIET = {"TRANSFORMERS_VERBOSITY": "error", "TOKENIZERS_PARALLELISM": "false"}

_EXAMPLES = """examples:
  telltale-train run smoke --out runs/smoke
  telltale-train run llama3.1-8b --data train.jsonl --test test.jsonl --out runs/llama --dry-run
  telltale-train run mistral-7b --data tuna.csv --set data.columns.text=Narrative --out runs/mistral
  telltale-train score dev.jsonl --backend llama
  telltale-train export telltale-lora
  telltale-train recipes granite-4.1-3b > mine.toml"""


def main(arguments: Sequence[str] | None = None) -> int:
    os.environ.update({**_QUIET, **os.environ, "HF_HUB_DISABLE_TELEMETRY": "1"})
    logging.getLogger("bitsandbytes").setLevel(logging.ERROR)  # It logs a remark on every layer at every step.
    try:
        options = _parser().parse_args(arguments)
        options.command(options)
    except (OSError, TelltaleError) as error:
        print("telltale-train:", one_line(error), file=sys.stderr)
        return FAILED
    except KeyboardInterrupt:
        print("\nStopped. The same command resumes a run.", file=sys.stderr)
        return INTERRUPTED
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = Parser("telltale-train", description="Train, test and export models that judge narrators.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    run = commands.add_parser("run", help="run a recipe, or resume it")
    run.set_defaults(command=_run)
    run.add_argument("recipe", metavar="RECIPE", help="a TOML file, or a name from 'telltale-train recipes'")
    paths: dict[str, Any] = {"type": Path, "action": "append", "metavar": "PATH"}
    run.add_argument("--data", **paths, help="a .jsonl or .csv file, or a folder (default: the starter set)")
    run.add_argument("--test", **paths, help="passages to test on (default: held out from --data)")
    run.add_argument("--out", type=Path, metavar="DIR", required=True, help="the folder for results and models")
    run.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change one of the settings")
    run.add_argument("--prompts", type=Path, metavar="DIR", help="prompts in the layout of the paper's authors")
    run.add_argument("--dry-run", action="store_true", help="check everything, estimate time and memory, and stop")
    run.add_argument("--force", action="store_true", help="start even if memory or disk space looks short")

    score = commands.add_parser("score", help="score one of the editor's engines against labelled passages")
    score.set_defaults(command=_score)
    score.add_argument("gold", type=Path, nargs="+", metavar="GOLD", help="a labelled file, or a folder of them")
    add_engine_options(score)
    for each in (run, score):
        each.add_argument("--books", type=Path, metavar="DIR", help="the books that passages with no text are cut from")

    export = commands.add_parser("export", help="add an adapter to the llama backend's models, as GGUF")
    export.set_defaults(command=_export)
    export.add_argument("adapter", metavar="ADAPTER", help=f"a stage's folder from a run, or {SHIPPED_ADAPTER.name}")
    export.add_argument("--name", help="what to call the model (default: the folder's name)")
    export.add_argument("--gguf", choices=get_args(Quantisation), default="Q8_0", help="its kind (default: Q8_0)")
    for each in (run, export):
        each.add_argument("--llama-cpp", type=Path, metavar="DIR", help="a llama.cpp folder to take the converter from")

    recipes = commands.add_parser("recipes", help="list the bundled recipes, or print one")
    recipes.set_defaults(command=_recipes)
    recipes.add_argument("name", nargs="?", metavar="NAME")
    for each in (parser, *commands.choices.values()):
        each.epilog = _EXAMPLES
    return parser


def _recipes(options: argparse.Namespace) -> None:
    if options.name:
        print(find_recipe(options.name).read_text(encoding="utf-8"), end="")
        return
    for name, path in bundled().items():
        print(f"{name:18}{path.read_text(encoding='utf-8').splitlines()[0].lstrip('# ')}")


def _run(options: argparse.Namespace) -> None:
    _require("train", *_NEEDED)
    recipe = read_recipe(options.recipe, options.set)
    data, test = (
        read_passages(*paths, books=options.books, data=recipe.data, forms=recipe.forms)
        for paths in (options.data or [STARTER], options.test or [])
    )
    splits = split(recipe, data, test)
    prompts = read_prompts(recipe, splits.train, options.prompts)
    run = Run(recipe, splits, prompts, options.out, options.llama_cpp)

    from telltale_training.pipeline import launch
    from telltale_training.preflight import dry_run

    if options.dry_run:
        print(*dry_run(run), sep="\n")
    elif results := launch(run, force=options.force):
        print(*_summary(results, run.out), sep="\n")


def _score(options: argparse.Namespace) -> None:
    passages, reports = read_passages(*options.gold, books=options.books), []
    with engine_of(options) as engine, bar("Reading", len(passages)) as progress:
        outcomes = engine.analyze_all(
            (each.text for each in passages), kind=options.kind, explain=not options.no_explain
        )
        for passage, outcome in zip(passages, outcomes, strict=True):
            if isinstance(outcome, TelltaleError):
                tell(f"Warning: {passage.place} got no report, and counts as reliable and unmarked. {outcome}")
            reports.append(UNREAD if isinstance(outcome, TelltaleError) else outcome.to_dict())
            progress.update()
    for name, (value, *ends) in score_reports(passages, reports).items():
        print(f"{name:50} {value:6.2f}" + ("  ({:.2f} to {:.2f})".format(*ends) if ends else ""))


def _export(options: argparse.Namespace) -> None:
    _require("train,llama", *_NEEDED, "llama_cpp")
    from telltale_training.export.publish import add_as_gguf

    folder = SHIPPED_ADAPTER if options.adapter == SHIPPED_ADAPTER.name else Path(options.adapter).resolve()
    model = add_as_gguf(folder, options.name or folder.name, options.gguf, options.llama_cpp)
    print(one_line(f"Made {model.path}. To use it: telltale check FILE --backend llama --model {model.name}"))


def _require(extras: str, *libraries: str) -> None:
    if not all(map(find_spec, libraries)):
        raise TelltaleError("missing_extra", f"The training tools need more. Run: {install_command(extras)}")


def _summary(results: Mapping[str, Any], out: Path) -> Iterator[str]:
    if results["scores"]:
        yield "Macro-F1, as the mean of the domains, with its 95% interval:"
    for form, methods in results["scores"].items():
        for method, scores in methods.items():
            low, high = scores["mean"]["interval"]
            yield f"  {form:19}{method:15}{scores['mean']['bootstrap']['mean']:5.1f}  ({low:.1f} to {high:.1f})"
    for file in (file for export in results["exports"] for file in export["files"].values()):
        added = f", added to your models as {file['added_as']}" if file["added_as"] else ""
        yield one_line(f"Model: {out / file['path']}{added}")
    yield one_line(f"Report: {out / 'report.html'}")
