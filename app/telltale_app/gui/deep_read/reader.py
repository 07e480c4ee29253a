"""The chosen engine, opened by the first thread that needs it and closed by any."""

from dataclasses import dataclass
from threading import Lock

from telltale.backends.protocol import stopped
from telltale.engines import open_engine
from telltale.engines.engine import Engine
from telltale.models.shelf import Shelf
from telltale.report import Report
from telltale.settings import Choice
from telltale.taxonomy import Kind
from telltale_app.gui.deep_read.task import Tell


@dataclass(frozen=True)
class Interim:
    share: float
    report: Report


class Reader:
    """It keeps a local model loaded between reads."""

    def __init__(self, choice: Choice, key: str | None, shelf: Shelf) -> None:
        self._choice, self._key, self._shelf = choice, key, shelf
        self._lock = Lock()
        self._engine: Engine | None = None
        self._closed = False

    def read(self, text: str, kind: Kind | None, tell: Tell) -> Report:
        return self._open().analyze(text, kind=kind, on_progress=lambda done: tell(Interim(done.share, done.report())))

    def rewrite(self, sentence: str) -> str:
        return self._open().rewrite(sentence)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._engine:
                self._engine.close()

    def _open(self) -> Engine:
        with self._lock:
            if self._closed:
                raise stopped()
            if self._engine is None:
                choice = self._choice
                model = str(self._shelf.resolve(choice.model)) if choice.backend == "llama" else choice.model
                self._engine = open_engine(choice.backend, model, choice.base_url, key=self._key)
            return self._engine
