"""Texts become Reports by way of a language model."""

import threading
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice

from telltale.backends.protocol import BackendError, LanguageModel, stopped
from telltale.engines.assembly import SectionResult, assemble
from telltale.engines.builtin.engine import BuiltinEngine
from telltale.engines.engine import Engine, OnProgress, Progress
from telltale.engines.llm import rewriting
from telltale.engines.llm.reader import Reader
from telltale.engines.llm.reading import STAGES, Reading, read
from telltale.engines.llm.source import Source
from telltale.engines.notices import notice
from telltale.errors import TelltaleError
from telltale.limits import check_text
from telltale.report import Backend, Report
from telltale.taxonomy import Kind
from telltale.text.outline import outline

Outcomes = Sequence[Report | TelltaleError]


class LLMEngine(Engine):
    def __init__(self, backend: str, model: LanguageModel, *, builtin: BuiltinEngine | None = None) -> None:
        self._backend = backend
        self._model = model
        self._builtin = builtin
        self._reader: Reader | None = None
        self._preparing = threading.Lock()
        self._closed = False

    def analyze(
        self, text: str, *, kind: Kind | None = None, explain: bool = True, on_progress: OnProgress | None = None
    ) -> Report:
        readings = self._readings(text, kind, explain)
        for number, reading in enumerate(readings):
            for stage in read([reading], self._prepared()[0]):
                share = (number + stage / STAGES) / len(readings)
                if on_progress and share < 1:
                    so_far = [each.result for each in readings]
                    on_progress(Progress(share, partial(self._report, text, kind, so_far, ["unfinished"])))
        return self._finished(text, kind, readings)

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
        check_text(sentence)
        return rewriting.rewrite(self._prepared()[0], sentence)

    def close(self) -> None:
        self._closed = True
        self._model.close()

    def _outcomes(self, texts: Sequence[str], kind: Kind | None, explain: bool) -> Outcomes:
        """Texts read together. If one is at fault, each is tried alone, from what the model has answered so far."""
        size = self._model.batch_size
        try:
            by_text = [self._readings(text, kind, explain) for text in texts]
            readings = [reading for own in by_text for reading in own]
            for start in range(0, len(readings), size):
                deque(read(readings[start : start + size], self._prepared()[0]), maxlen=0)
        except BackendError:
            raise
        except TelltaleError as error:
            return [self._outcome(text, kind, explain) for text in texts] if len(texts) > 1 else [error]
        return [self._finished(text, kind, own) for text, own in zip(texts, by_text, strict=True)]

    def _readings(self, text: str, kind: Kind | None, explain: bool) -> list[Reading]:
        check_text(text)
        reader, builtin = self._prepared()
        source, readings = Source(text, kind, builtin), []
        for first in builtin.judge(text, outline(source.prose, kind), kind):
            self._check_open()
            readings.append(Reading(source, first, reader, explain))
        return readings

    def _prepared(self) -> tuple[Reader, BuiltinEngine]:
        with self._preparing:
            self._check_open()
            self._reader = self._reader or Reader.of(self._model)
            self._builtin = self._builtin or BuiltinEngine.load()
            return self._reader, self._builtin

    def _check_open(self) -> None:
        if self._closed:
            raise stopped()

    def _finished(self, text: str, kind: Kind | None, readings: Sequence[Reading]) -> Report:
        caveats = {code for reading in readings for code in reading.caveats}
        speakers = Counter(reading.result.section.speaker for reading in readings for _ in reading.passages)
        if any(windows > 1 for windows in speakers.values()):
            caveats.add("not_compared")
        return self._report(text, kind, [reading.result for reading in readings], sorted(caveats))

    def _report(self, text: str, kind: Kind | None, results: Sequence[SectionResult], caveats: Sequence[str]) -> Report:
        report = assemble(text, Backend(self._backend, self._model.name), results, kind)
        return replace(report, notices=(*report.notices, *map(notice, caveats)))
