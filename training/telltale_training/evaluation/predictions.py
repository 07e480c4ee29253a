"""What one method answered on one form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from telltale.taxonomy import Form
from telltale_training.corpus import Passage
from telltale_training.journal import Entry

Floats = NDArray[np.float64]

_LEAST_CHANCE = 1e-6  # Or one label that a method rules out would make its loss infinite.


@dataclass(frozen=True)
class Predictions:
    method: str
    form: Form
    runs: int
    passages: Sequence[Passage]
    entries: Sequence[Entry]

    @cached_property
    def tables(self) -> Floats:
        """A confusion matrix for each passage, in which its runs share a weight of 1.

        It has a row for each true label, a column for each answer, and one more for no answer.
        """
        columns: list[str | None] = [*self.form.labels, None]
        tables = np.zeros((len(self.passages), len(columns) - 1, len(columns)))
        for table, passage, entry in zip(tables, self.passages, self.entries, strict=True):
            for label in self._labels(entry):
                table[columns.index(passage.labels[self.form]), columns.index(label)] += 1
        return tables / self.runs

    @cached_property
    def members(self) -> dict[str, list[bool]]:
        """Which of the passages each domain has."""
        domains = [passage.domain for passage in self.passages]
        return {domain: [each == domain for each in domains] for domain in dict.fromkeys(domains)}

    @cached_property
    def by_domain(self) -> dict[str, Floats]:
        return {domain: self.tables[own] for domain, own in self.members.items()}

    @cached_property
    def log_losses(self) -> Floats | None:
        """Each passage's, in nats, if the method gave probabilities for all."""
        if not all(entry.get("chances") for entry in self.entries):
            return None
        pairs = zip(self.passages, self.entries, strict=True)
        chances = np.array([entry["chances"][passage.labels[self.form]] for passage, entry in pairs], dtype=np.float64)
        return np.asarray(-np.log(chances.clip(min=_LEAST_CHANCE)))

    @property
    def unparseable(self) -> int:
        return sum(entry.get("labels", []).count(None) for entry in self.entries)

    @property
    def errors(self) -> list[str]:
        return [entry["error"] for entry in self.entries if "error" in entry]

    def rows(self) -> Iterator[dict[str, Any]]:
        for passage, entry in zip(self.passages, self.entries, strict=True):
            for run, label in enumerate(self._labels(entry)):
                yield {
                    "method": self.method,
                    "form": self.form,
                    "id": passage.id,
                    "domain": passage.domain,
                    "run": run + 1,
                    "gold": passage.labels[self.form],
                    "label": label,
                    "reply": entry["replies"][run] if "replies" in entry else None,
                    "error": entry.get("error"),
                }

    def warnings(self) -> Iterator[str]:
        name, texts = f"{self.method} on {self.form}", len(self.passages)
        if self.unparseable:
            yield f"{name}: {self.unparseable} of {texts * self.runs} answers were unparseable, and count as wrong."
        if errors := self.errors:
            yield f"{name}: {len(errors)} of {texts} passages got no answer, and count as wrong. {errors[0]}"
        if cut := sum(entry.get("cut", False) for entry in self.entries):
            yield f"{name}: {cut} of {texts} passages are longer than the model reads, and were judged by their start."

    def _labels(self, entry: Entry) -> Sequence[str | None]:
        return entry.get("labels") or [None] * self.runs
