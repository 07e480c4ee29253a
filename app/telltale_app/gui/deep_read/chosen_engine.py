"""The chosen engine, opened by the first thread that needs it and closed by any."""

from dataclasses import asdict
from threading import Lock

from telltale.backends.protocol import stopped
from telltale.engines import open_engine
from telltale.engines.engine import Engine
from telltale.models.store import ModelStore
from telltale.report import Report
from telltale.settings import Choice
from telltale_app.gui.state.live_check import Interim, LiveCheck, Subject
from telltale_app.gui.task import Tell

_SAMPLE = (
    "I guess the walk was worth it. We followed the river for two hours, ate our lunch on the old bridge, "
    "and caught the last bus home."
)


class ChosenEngine:
    """It keeps a local model loaded between reads."""

    def __init__(
        self, choice: Choice, key: str | None, store: ModelStore, live: LiveCheck, *, alone: bool = False
    ) -> None:
        self._alone = alone
        self._choice, self._key, self._store, self._live = choice, key, store, live
        self._lock = Lock()
        self._engine: Engine | None = None
        self._closed = False

    def read(self, subject: Subject, tell: Tell) -> Report:
        return subject.read_by(self._open(), lambda done: tell(Interim(done.share, done.report())))

    def try_out(self) -> None:
        """A real read, of a sentence of our own. A server that says hello may still not answer in the forms needed."""
        self._open().analyze(_SAMPLE)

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
                chosen = asdict(self._choice)
                if self._choice.backend == "llama":
                    chosen["model"] = str(self._store.resolve(self._choice.model))
                self._engine = open_engine(**chosen, alone=self._alone, key=self._key, builtin=self._live.engine())
            return self._engine
