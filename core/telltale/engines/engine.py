"""What every engine can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from telltale.backends.protocol import BackendError
from telltale.errors import TelltaleError
from telltale.report import Report
from telltale.taxonomy import Kind


@dataclass(frozen=True)
class Progress:
    share: float
    """How much of the work is done, from 0 to 1."""
    report: Callable[[], Report]
    """Builds the report on what has been read so far."""


OnProgress = Callable[[Progress], None]
"""It may raise, to abandon the analysis."""


class Engine(ABC):
    @abstractmethod
    def analyze(
        self, text: str, *, kind: Kind | None = None, explain: bool = True, on_progress: OnProgress | None = None
    ) -> Report: ...

    def analyze_all(
        self, texts: Iterable[str], *, kind: Kind | None = None, explain: bool = True
    ) -> Iterator[Report | TelltaleError]:
        """One result per text, in order, reading only a little ahead. Raises only if no later text could succeed."""
        for text in texts:
            yield self._outcome(text, kind, explain)

    def rewrite(self, sentence: str) -> str:
        """The sentence without its tics, and with its facts."""
        raise TelltaleError("no_rewrite", "Only a language model can rewrite a sentence. Choose another engine.")

    def close(self) -> None:  # noqa: B027 (most engines hold nothing to release)
        """End any work at once and release what the engine holds, for good. Another thread may call this."""

    def _outcome(self, text: str, kind: Kind | None, explain: bool) -> Report | TelltaleError:
        try:
            return self.analyze(text, kind=kind, explain=explain)
        except BackendError:
            raise
        except TelltaleError as error:
            return error
