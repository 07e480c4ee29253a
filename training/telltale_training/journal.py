"""Work done a passage at a time, and written down as it goes, so that a run that was killed loses almost nothing."""

import hashlib
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from telltale.backends.protocol import BackendError
from telltale.errors import TelltaleError
from telltale_training.corpus import Passage
from telltale_training.progress import bar

Entry = dict[str, Any]
Work = Callable[[Passage], Entry]


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def recorded(path: Path, passages: Sequence[Passage], work: Work, title: str, threads: int = 1) -> list[Entry]:
    """Each passage's entry, from the file if it is there. A failure is an `error`, and is tried again next time."""
    known = {(entry["id"], entry.get("text")): entry for entry in _recover(path)}
    entries = {each.id: known.get((each.id, digest(each.text))) or known.get((each.id, None), {}) for each in passages}
    if missing := [passage for passage in passages if not entries[passage.id]]:
        path.parent.mkdir(parents=True, exist_ok=True)
        pool = ThreadPoolExecutor(threads)
        try:
            with path.open("a") as file, bar(title, len(passages), len(passages) - len(missing)) as progress:
                for passage, entry in zip(missing, pool.map(partial(_attempt, work), missing), strict=True):
                    line = json.dumps({"id": passage.id, "text": digest(passage.text), **entry})
                    entries[passage.id] = json.loads(line)
                    if "error" not in entry:
                        print(line, file=file, flush=True)
                    progress.update()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    return list(entries.values())


def _attempt(work: Work, passage: Passage) -> Entry:
    try:
        return work(passage)
    except BackendError:
        raise
    except TelltaleError as error:
        return {"error": error.message}


def _recover(path: Path) -> list[Entry]:
    """The entries so far. Half a line, left by a kill, is cut off."""
    if not path.exists():
        return []
    with path.open("r+b") as file:
        whole = file.read().rpartition(b"\n")[0]
        file.truncate(len(whole) + bool(whole))
    try:
        return [{"id": entry["id"], **entry} for entry in map(json.loads, whole.splitlines())]
    except (KeyError, TypeError, ValueError) as error:
        raise TelltaleError("damaged", f"{path} is damaged. Delete it, and its work will be done again.") from error
