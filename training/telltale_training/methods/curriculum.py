"""Easy passages first: how many labels a passage could have is how difficult it is."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from telltale.backends.protocol import BackendError, LanguageModel, Sampling, object_schema
from telltale.engines.llm.prompts import defused
from telltale.errors import TelltaleError
from telltale.taxonomy import Form
from telltale_training.corpus import Passage
from telltale_training.journal import Entry, recorded
from telltale_training.methods.prompting import open_backend
from telltale_training.prompts import counted_letters
from telltale_training.recipe import Method
from telltale_training.run import COUNTS, Run
from telltale_training.seeds import seed_for, shuffled

Halves = tuple[list[str], list[str]]

_DEGENERATE = 0.75
_TOKENS_PER_COUNT = 10
_LONGEST_LIST = 256  # Tokens, with room for some words before it.
_COUNT = re.compile(r"\b([A-Z])[\"'>*\s]*[:=][\"'<*\s]*(\d{1,9})")
"""An entry of a JSON object, or of a list such as `[A:<2>, B:<0>]`."""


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
    recipe, train = run.recipe, run.splits.train
    if recipe.tuning.candidates == "counts":
        found = _counted(run)
    else:
        found = {(form, each.id): len(each.candidates(form)) for form in recipe.forms for each in train}
    return {
        adapter: Curriculum({each.id: sum(found[form, each.id] for form in forms) for each in train}, recipe.seed)
        for adapter, forms in recipe.adapters.items()
    }


def stages(run: Run, method: Method, adapter: str, curricula: Mapping[str, Curriculum]) -> list[Sequence[Passage]]:
    """The passages that each stage of a tuned method trains on."""
    recipe, train = run.recipe, run.splits.train
    if method is Method.FINE_TUNED:
        return [train]
    if method is Method.CURRICULUM:
        first = set(curricula[adapter].halves[0])
    elif recipe.tuning.candidates == "labels":
        first = _same_mix(train, recipe.adapters[adapter], rank(run)[adapter])
    else:
        first = set(_halved(shuffled((passage.id for passage in train), recipe.seed, "halves"))[0])
    return [[each for each in train if each.id in first], [each for each in train if each.id not in first]]


def _same_mix(train: Sequence[Passage], forms: Sequence[Form], curriculum: Curriculum) -> set[str]:
    """A random half with as many of each label as the easy one, which by its labels' ranking is mostly `none`."""
    labels = {passage.id: tuple(passage.labels[form] for form in forms) for passage in train}
    order, wanted = shuffled(labels, curriculum.seed, "halves"), Counter(map(labels.get, curriculum.halves[0]))
    return {name for mix, count in wanted.items() for name in [each for each in order if labels[each] == mix][:count]}


def _counted(run: Run) -> dict[tuple[Form, str], float]:
    found = {}
    with open_backend(run.recipe.prompting, run.recipe) as model:
        for form in run.recipe.forms:
            work, path = partial(_count_traits, run, form, model), run.out / COUNTS / f"{form}.jsonl"
            for entry in recorded(path, run.splits.train, work, f"Counting traits: {form}", model.concurrency):
                found[form, entry["id"]] = sum(n > 0 for n in entry["counts"].values()) if entry["counts"] else math.inf
    return found


def _count_traits(run: Run, form: Form, model: LanguageModel, passage: Passage) -> Entry:
    """A failure is an entry like any other: if it were tried again, the halves could change under a resumed run."""
    letters, prompt = counted_letters(form), run.prompts.counting[form].fill(text=defused(passage.text))
    try:
        if run.prompts.counts_freely:
            answers, seed = run.recipe.answers, seed_for(run.recipe.seed, passage.id, form)
            sampling = Sampling(answers.temperature, answers.top_p, seed)
            (reply,) = model.generate([prompt], max_tokens=_LONGEST_LIST, sampling=sampling)
        else:
            schema = object_schema(dict.fromkeys(letters, range(10)))
            (reply,) = model.generate([prompt], max_tokens=_TOKENS_PER_COUNT * (len(letters) + 1), schema=schema)
    except BackendError:
        raise
    except TelltaleError as error:
        return {"counts": None, "cause": error.message}
    if set(letters) - (counts := dict(_COUNT.findall(reply.text))).keys():
        return {"counts": None, "cause": f"The reply was not counts: {reply.text!r}"}
    return {"counts": {letter: int(counts[letter]) for letter in letters}}


def _halved(ids: Sequence[str]) -> Halves:
    middle = math.ceil(len(ids) / 2)
    return list(ids[:middle]), list(ids[middle:])
