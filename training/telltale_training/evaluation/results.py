"""The contents of results.json."""

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any

from telltale_training.corpus import Passage
from telltale_training.evaluation.outcome import Outcome
from telltale_training.evaluation.scores import scores
from telltale_training.evaluation.significance import comparisons
from telltale_training.running.job import Job

VERSION = 1

_FEWEST_TEXTS = 10
_LIBRARIES = ("telltale-narrator", "torch", "transformers", "peft", "accelerate")


def doubts(test: Sequence[Passage]) -> Iterator[str]:
    if small := [domain for domain, texts in Counter(each.domain for each in test).items() if texts < _FEWEST_TEXTS]:
        yield f"With fewer than {_FEWEST_TEXTS} test passages, even the intervals mean little: {', '.join(small)}."


def evaluate(job: Job, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    recipe, splits = job.recipe, job.splits
    by_form = {form: [outcome for outcome in outcomes if outcome.form is form] for form in recipe.forms}
    return {
        "version": VERSION,
        "recipe": recipe.model_dump(mode="json"),
        "libraries": {name: version(name) for name in _LIBRARIES},
        "data": {
            "train": len(splits.train),
            "validation": len(splits.validation),
            "test": dict(Counter(passage.domain for passage in splits.test)),
        },
        "scores": {form: {each.method: scores(each, recipe.seed) for each in own} for form, own in by_form.items()},
        "comparisons": {form: comparisons(own, recipe.seed) for form, own in by_form.items()},
    }
