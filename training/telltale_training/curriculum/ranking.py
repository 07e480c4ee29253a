"""Passages ranked by their number of candidate labels, and cut in half."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from telltale_training.chance import shuffled
from telltale_training.curriculum.counts import candidates, count_traits
from telltale_training.prompting.models import open_source
from telltale_training.running.job import Job
from telltale_training.running.journal import recorded
from telltale_training.running.workspace import COUNTS

Halves = tuple[list[str], list[str]]

_DEGENERATE = 0.75


@dataclass(frozen=True)
class Curriculum:
    candidates: Mapping[str, int | None]
    """By the passage's id. None is for one that could not be counted, which ranks as the most difficult."""
    seed: int

    @property
    def halves(self) -> Halves:
        """The easy ids and the difficult ones. The sort is stable, so ties stay in the seed's order."""
        return halved(sorted(shuffled(self.candidates, self.seed, "ties"), key=self._difficulty))

    @property
    def tied_share(self) -> float:
        """The share of passages that have the commonest number of candidates."""
        return max(Counter(self.candidates.values()).values()) / len(self.candidates)

    def summary(self) -> dict[str, Any]:
        easy, difficult = self.halves
        counted = Counter(number for number in self.candidates.values() if number is not None)
        return {
            "histogram": {str(number): counted[number] for number in range(max(counted, default=0) + 1)},
            "uncounted": len(self.candidates) - counted.total(),
            "degenerate": self.tied_share > _DEGENERATE,
            "easy": easy,
            "difficult": difficult,
        }

    def warnings(self, adapter: str) -> Iterator[str]:
        summary = self.summary()
        if summary["degenerate"]:
            yield (
                f"The {adapter} curriculum is degenerate: {self.tied_share:.0%} of the passages have the same number "
                "of candidates, so the halves are close to random."
            )
        if summary["uncounted"]:
            yield f"The {adapter} curriculum ranks {summary['uncounted']} passages last, as they could not be counted."

    def _difficulty(self, name: str) -> float:
        number = self.candidates[name]
        return math.inf if number is None else number


def rank(job: Job) -> dict[str, Curriculum]:
    """Each adapter's curriculum. For a joint one, a passage's candidates on all forms add up."""
    recipe, train = job.recipe, job.splits.train
    found = {}
    with open_source(recipe.prompting, recipe) as model:
        for form, template in job.prompts.counting.items():
            work, path = partial(count_traits, model, template, form), job.out / COUNTS / f"{form}.jsonl"
            entries = recorded(path, train, work, f"Counting traits: {form}", model.concurrency)
            found[form] = {entry["id"]: candidates(entry["counts"]) for entry in entries}
    return {
        adapter: Curriculum({each.id: _total([found[form][each.id] for form in forms]) for each in train}, recipe.seed)
        for adapter, forms in recipe.adapters.items()
    }


def halved(ids: Sequence[str]) -> Halves:
    middle = math.ceil(len(ids) / 2)
    return list(ids[:middle]), list(ids[middle:])


def _total(numbers: Sequence[int | None]) -> int | None:
    return None if None in numbers else sum(filter(None, numbers))
