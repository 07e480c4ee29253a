"""Easy passages first: how many labels a passage could have is how difficult it is."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from telltale.backends.protocol import BackendError, LanguageModel
from telltale.engines.llm.prompts import defused
from telltale.errors import TelltaleError
from telltale.taxonomy import Form
from telltale_training.corpus import Passage
from telltale_training.journal import Entry, recorded
from telltale_training.methods.prompting import open_backend
from telltale_training.prompts import counted_letters, object_schema
from telltale_training.recipe import Method
from telltale_training.run import COUNTS, Run
from telltale_training.seeds import shuffled

Halves = tuple[list[str], list[str]]

_DEGENERATE = 0.75
_TOKENS_PER_COUNT = 10


@dataclass(frozen=True)
class Curriculum:
    candidates: Mapping[str, float]
    """By the passage's id. One that could not be counted has infinitely many, and so ranks as the most difficult."""
    seed: int

    @property
    def halves(self) -> Halves:
        """The easy ids and the difficult ones. The sort is stable, so ties stay in the seed's order."""
        return _halved(sorted(shuffled(self.candidates, self.seed, "ties"), key=self.candidates.__getitem__))

    @property
    def tied_share(self) -> float:
        """The share of passages that have the commonest number of candidates."""
        return max(Counter(self.candidates.values()).values()) / len(self.candidates)

    def summary(self) -> dict[str, Any]:
        counted = Counter(map(int, filter(math.isfinite, self.candidates.values())))
        return {
            "histogram": {str(number): counted[number] for number in range(max(counted, default=0) + 1)},
            "uncounted": len(self.candidates) - counted.total(),
            "degenerate": self.tied_share > _DEGENERATE,
            **dict(zip(("easy", "difficult"), self.halves, strict=True)),
        }

    def warnings(self, adapter: str) -> Iterator[str]:
        if self.tied_share > _DEGENERATE:
            yield (
                f"The {adapter} curriculum is degenerate: {self.tied_share:.0%} of the passages have the same number "
                "of candidates, so the halves are close to random."
            )
        if uncounted := self.summary()["uncounted"]:
            yield f"The {adapter} curriculum ranks {uncounted} passages last, as they could not be counted."


def rank(run: Run) -> dict[str, Curriculum]:
    """Each adapter's curriculum. For a joint one, a passage's candidates on all forms add up."""
    recipe, train, found = run.recipe, run.splits.train, {}
    with open_backend(recipe.prompting, recipe) as model:
        for form in recipe.forms:
            work, path = partial(_count_traits, run, form, model), run.out / COUNTS / f"{form}.jsonl"
            for entry in recorded(path, train, work, f"Counting traits: {form}", model.concurrency):
                found[form, entry["id"]] = sum(n > 0 for n in entry["counts"].values()) if entry["counts"] else math.inf
    return {
        adapter: Curriculum({each.id: sum(found[form, each.id] for form in forms) for each in train}, recipe.seed)
        for adapter, forms in recipe.adapters.items()
    }


def stages(run: Run, method: Method, curriculum: Curriculum | None) -> list[Sequence[Passage]]:
    """The passages that each stage of a tuned method trains on."""
    train = run.splits.train
    if method is Method.FINE_TUNED:
        return [train]
    if method is Method.CURRICULUM and curriculum:
        halves = curriculum.halves
    else:
        halves = _halved(shuffled((passage.id for passage in train), run.recipe.seed, "halves"))
    return [[passage for passage in train if passage.id in half] for half in map(set, halves)]


def _count_traits(run: Run, form: Form, model: LanguageModel, passage: Passage) -> Entry:
    """A failure is an entry like any other: if it were tried again, the halves could change under a resumed run."""
    letters, prompt = counted_letters(form), run.prompts.counting[form].fill(text=defused(passage.text))
    schema = object_schema(dict.fromkeys(letters, range(10)))
    try:
        (reply,) = model.generate([prompt], max_tokens=_TOKENS_PER_COUNT * (len(letters) + 1), schema=schema)
        return {"counts": {letter: int(json.loads(reply.text)[letter]) for letter in letters}}
    except BackendError:
        raise
    except TelltaleError as error:
        return {"counts": None, "cause": error.message}
    except (KeyError, OverflowError, RecursionError, TypeError, ValueError):  # A server may stray from the schema.
        return {"counts": None, "cause": f"The reply was not counts: {reply.text!r}"}


def _halved(ids: Sequence[str]) -> Halves:
    middle = math.ceil(len(ids) / 2)
    return list(ids[:middle]), list(ids[middle:])
