"""Texts become Reports by way of a language model."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, islice

from telltale.backends.protocol import BackendError, LanguageModel, stopped
from telltale.engines.builtin.engine import BuiltinEngine
from telltale.engines.comparison import compare
from telltale.engines.engine import Engine
from telltale.engines.llm import grounding
from telltale.engines.llm.alone import LoneRead, run_stages
from telltale.engines.llm.combined import CombinedRead
from telltale.engines.llm.prompter import Prompter
from telltale.engines.section import Options, SectionResult
from telltale.errors import TelltaleError
from telltale.facts.contradictions import Contradiction
from telltale.limits import check_text
from telltale.report import Backend, Report
from telltale.taxonomy import Kind
from telltale.text.parsed import ParsedText, Section
from telltale.text.ranges import batches, hull

_MOST_CANDIDATES = 60

DeepRead = CombinedRead | LoneRead
Outcomes = Sequence[Report | TelltaleError]


class LLMEngine(Engine):
    """The model adds to the built-in result, unless it is trained, or is asked `alone` or for verdicts only."""

    def __init__(
        self, backend: str, model: LanguageModel, *, builtin: BuiltinEngine | None = None, alone: bool = False
    ) -> None:
        self._backend = backend
        self._model = model
        self._builtin = builtin
        self._alone = alone
        self._prompter: Prompter | None = None
        self._preparing = threading.Lock()
        self._closed = False

    @property
    def backend(self) -> Backend:
        return Backend(self._backend, self._model.name)

    def detect_kind(self, sections: Sequence[Section]) -> Kind | None:
        return self._prepared()[1].detect_kind(sections)

    def read(self, sections: Sequence[Section], options: Options) -> Iterator[tuple[float, Sequence[SectionResult]]]:
        reads = self._reads(sections, options)
        for number, read in enumerate(reads):
            for done in read.stages():
                if (share := (number + done) / len(reads)) < 1:
                    yield share, [replace(each.result, caveats=frozenset({"unfinished"})) for each in reads]
        yield 1, _finished(reads)

    def confirm(self, parsed: ParsedText, results: Sequence[SectionResult]) -> Sequence[Contradiction]:
        prompter, doubtful = self._prepared()[0], [each for each in compare(parsed, results) if each.doubt]
        return [
            replace(each, confidence=None, source="llm")
            for each in doubtful[:_MOST_CANDIDATES]
            if prompter.tells_conflicts and prompter.confirms(*_statements(parsed, each))
        ]

    def analyze_all(
        self, texts: Iterable[str], *, kind: Kind | None = None, explain: bool = True
    ) -> Iterator[Report | TelltaleError]:
        unread = iter(texts)
        pool = ThreadPoolExecutor(self._model.concurrency)
        under_way: deque[Future[Outcomes]] = deque()
        try:
            while batch := list(islice(unread, self._model.batch_size)):
                under_way.append(pool.submit(self._outcomes, batch, kind, explain))
                if len(under_way) == self._model.concurrency:
                    yield from under_way.popleft().result()
            while under_way:
                yield from under_way.popleft().result()
        except KeyboardInterrupt:
            self.close()  # Python waits for the pool's threads before it exits.
            raise
        finally:
            pool.shutdown(wait=False)

    def rewrite(self, sentence: str) -> str:
        original = " ".join(check_text(sentence).encode(errors="replace").decode().split())
        return grounding.faithful(self._prepared()[0].rewrite(original), original)

    def close(self) -> None:
        self._closed = True
        self._model.close()

    def _outcomes(self, texts: Sequence[str], kind: Kind | None, explain: bool) -> Outcomes:
        """Texts read together. If one is at fault, each is tried alone, from what the model has answered so far."""
        size = self._model.batch_size
        try:
            parsed = [self.parse(text, kind) for text in texts]
            by_text = [self._reads(each.sections, Options(each.kind, explain)) for each in parsed]
            reads = [read for own in by_text for read in own]
            lone = [read for read in reads if isinstance(read, LoneRead)]  # Only these ask the same of every text.
            staged = map(run_stages, batches(lone, size))
            deque(chain(*(staged if lone else (read.stages() for read in reads))), maxlen=0)
            return [self._report(each, _finished(own), explain) for each, own in zip(parsed, by_text, strict=True)]
        except BackendError:
            raise
        except TelltaleError as error:
            return [self._outcome(text, kind, explain) for text in texts] if len(texts) > 1 else [error]

    def _reads(self, sections: Sequence[Section], options: Options) -> list[DeepRead]:
        prompter, builtin = self._prepared()
        alone = self._alone or prompter.is_trained or not options.explain
        reads: list[DeepRead] = []
        for section in sections:
            self._check_open()
            first = builtin.result(section, options)
            reads.append(LoneRead(first, prompter, options.explain) if alone else CombinedRead(first, prompter))
        return reads

    def _prepared(self) -> tuple[Prompter, BuiltinEngine]:
        with self._preparing:
            self._check_open()
            self._prompter = self._prompter or Prompter(self._model)
            self._builtin = self._builtin or BuiltinEngine.load()
            return self._prompter, self._builtin

    def _check_open(self) -> None:
        if self._closed:
            raise stopped()


def _finished(reads: Sequence[DeepRead]) -> list[SectionResult]:
    return [replace(each.result, caveats=each.result.caveats | each.caveats) for each in reads]


def _statements(parsed: ParsedText, contradiction: Contradiction) -> tuple[str, str]:
    """The whole sentence of each half. One that holds both is cut between them."""
    sections, spans = [parsed.places[half.section].section for half in contradiction.halves], []
    for section, half in zip(sections, contradiction.halves, strict=True):
        spans.append(hull([half.range, *(each.range for each in section.sentences if each.range.overlaps(half.range))]))
    (first, second), (one, other) = contradiction.halves, spans
    if first.section == second.section and one == other:
        one, other = one._replace(end=second.range.start), other._replace(start=second.range.start)
    return one.of(sections[0].prose), other.of(sections[1].prose)
