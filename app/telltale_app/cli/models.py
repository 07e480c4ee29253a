"""List, download, add and remove the GGUF models of the llama backend."""

import argparse
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from telltale import TelltaleError
from telltale.models.catalogue import readable_size
from telltale.models.download import Transfer
from telltale.models.store import ModelStore, StoredModel
from telltale_app.cli.options import printable

EXAMPLES = """examples:
  telltale models list
  telltale models download                  the default model; run it again to resume
  telltale models add ~/mine.gguf --name mine
  telltale check letter.txt --backend llama --model mine
  telltale models remove mine               a file that you added is not deleted"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("list", "download", "add", "remove"), default="list")
    parser.add_argument("model", nargs="?", metavar="NAME_OR_FILE", help="a model's name, or the file to add")
    parser.add_argument("--name", help="what to call an added file")


def run(options: argparse.Namespace) -> int:
    store = ModelStore()
    match options.action, options.model, options.name:
        case "list", None, None:
            _list(store)
        case "download", name, None:
            _say_ready(_download(store, store.entries[0].name if name is None else name))
        case "add", str(file), name:
            _say_ready(store.add(Path(file), name))
        case "remove", str(name), None:
            model = store.remove(name)
            print(printable(f"Removed {name}." + ("" if model.entry else f" Your file {model.path} was not deleted.")))
        case _:
            raise TelltaleError(
                "usage", "Use: telltale models list | download [NAME] | add FILE [--name NAME] | remove NAME"
            )
    return 0


def _list(store: ModelStore) -> None:
    table = Table(box=None, pad_edge=False)
    for heading in ("Name", "State", "Size", "Memory", "Licence", "Accuracy"):
        table.add_column(heading, overflow="fold")
    for model in store.models():
        cells = [model.name, model.status, readable_size(model.size)]
        if entry := model.entry:
            cells += [f"~{readable_size(entry.memory)}", entry.licence, "measured" if entry.measured else "unmeasured"]
        table.add_row(*(Text(printable(cell)) for cell in cells))
    Console().print(table)
    print(printable(f"\nThe default is {store.entries[0].name}. Downloads go to {store.folder}"))


def _download(store: ModelStore, name: str) -> StoredModel:
    columns = TextColumn("{task.description}"), BarColumn(), DownloadColumn(), TimeRemainingColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Connecting", total=None)

        def show(transfer: Transfer) -> None:
            step = "Checking" if transfer.checking else "Downloading"
            progress.update(task, description=step, completed=transfer.done, total=transfer.total)

        return store.download(name, show)


def _say_ready(model: StoredModel) -> None:
    print(printable(f"{model.name} is ready, at {model.path}"))
