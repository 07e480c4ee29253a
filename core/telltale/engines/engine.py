"""The one way from a text to its Report: parse it, read each section, and put the whole together."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from telltale.backends.protocol import BackendError
from telltale.engines.section import Options, SectionResult
from telltale.engines.whole_text import assemble
from telltale.errors import TelltaleError
from telltale.facts.contradictions import Contradiction
from telltale.limits import check_text
from telltale.report import Backend, Report
from telltale.taxonomy import Kind, Tic
from telltale.text.parsed import ParsedText, Section, parse
from telltale.text.prose import Stretch


@dataclass(frozen=True)
class Progress:
    share: float
    """How much of the work is done, from 0 to 1."""
    report: Callable[[], Report]
    """Builds the report on what has been read so far."""


OnProgress = Callable[[Progress], None]
"""It may raise, to abandon the analysis."""


class Engine(ABC):
    """Engines differ only in how they read a section."""

    @property
    @abstractmethod
    def backend(self) -> Backend: ...

    @abstractmethod
    def read(self, sections: Sequence[Section], options: Options) -> Iterator[tuple[float, Sequence[SectionResult]]]:
        """The share of the work that is done, with the results so far, as often as there is news."""

    def detect_kind(self, sections: Sequence[Section]) -> Kind | None:
        return None

    def confirm(self, parsed: ParsedText, results: Sequence[SectionResult]) -> Sequence[Contradiction]:
        """Those of the ledger's doubtful contradictions that the engine can vouch for."""
        return ()

    def parse(self, text: str, kind: Kind | None, stretches: Sequence[Stretch] = ()) -> ParsedText:
        """With the kind that is given, or else the one that its layout or its words show."""
        parsed = parse(check_text(text), kind, stretches)
        return parsed if parsed.kind else replace(parsed, kind=self.detect_kind(parsed.sections))

    def analyze(
        self,
        text: str,
        *,
        kind: Kind | None = None,
        explain: bool = True,
        stretches: Sequence[Stretch] = (),
        own_phrases: Sequence[tuple[str, Tic]] = (),
        on_progress: OnProgress | None = None,
    ) -> Report:
        parsed = self.parse(text, kind, stretches)
        results: Sequence[SectionResult] = ()
        for share, results in self.read(parsed.sections, Options(parsed.kind, explain, tuple(own_phrases))):
            if on_progress and share < 1:
                on_progress(Progress(share, partial(assemble, parsed, results, self.backend)))
        return self._report(parsed, results, explain)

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

    def _report(self, parsed: ParsedText, results: Sequence[SectionResult], explain: bool) -> Report:
        return assemble(parsed, results, self.backend, self.confirm(parsed, results) if explain else ())

    def _outcome(self, text: str, kind: Kind | None, explain: bool) -> Report | TelltaleError:
        try:
            return self.analyze(text, kind=kind, explain=explain)
        except BackendError:
            raise
        except TelltaleError as error:
            return error
