"""The paper's four analyses: whether a property of a passage goes with right answers."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from telltale.backends.protocol import LanguageModel
from telltale.engines.llm.prompts import Template, defused
from telltale.errors import TelltaleError
from telltale_training.corpus import Passage
from telltale_training.evaluation.outcome import Outcome
from telltale_training.prompting.models import open_source
from telltale_training.prompting.prompts import bundled_prompts
from telltale_training.running.job import Job
from telltale_training.running.journal import Entry, recorded
from telltale_training.running.workspace import PROPERTIES

VALUES: Mapping[str, Sequence[str] | Sequence[int]] = {
    "gender": ("female", "male", "other"),
    "style": ("conversational", "descriptive"),
    "sentiment": ("positive", "negative", "neutral"),
    "characters": range(1, 21),
}

_REPLY_TOKENS = 24


def describe_all(job: Job) -> list[Entry]:
    """The properties of each test passage, as a language model sees them."""
    with open_source(job.recipe.analysis, job.recipe) as model:
        path, work = job.out / PROPERTIES / "passages.jsonl", partial(_describe, model, bundled_prompts("properties"))
        return recorded(path, job.splits.test, work, "Describing the test passages", model.concurrency)


def analyses(described: Sequence[Entry], outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """For each value of each property: how many texts have it, and what percentage of the answers on them is right."""
    return {
        name: {
            str(value): _group(members, outcomes)
            for value in values
            if any(members := [entry.get(name) == value for entry in described])
        }
        for name, values in VALUES.items()
    }


def _group(members: list[bool], outcomes: Sequence[Outcome]) -> dict[str, Any]:
    correct: dict[str, dict[str, float]] = {}
    for outcome in outcomes:
        share = np.trace(outcome.tables[members].mean(axis=0))
        correct.setdefault(outcome.form, {})[outcome.method] = 100 * float(share)
    return {"texts": sum(members), "correct": correct}


def _describe(model: LanguageModel, prompts: Mapping[str, Any], passage: Passage) -> Entry:
    entry = {}
    for name, values in VALUES.items():
        template = Template(prompts["system"], f"{prompts['opening']}\n\n{prompts['questions'][name]}")
        field = {"type": "string" if isinstance(values[0], str) else "integer", "enum": list(values)}
        schema = {"type": "object", "properties": {"answer": field}, "required": ["answer"]}
        (reply,) = model.generate(
            [template.fill(text=defused(passage.text))],
            max_tokens=_REPLY_TOKENS,
            schema=schema | {"additionalProperties": False},
        )
        try:
            entry[name] = values[values.index(json.loads(reply.text)["answer"])]
        except (KeyError, RecursionError, TypeError, ValueError):
            raise TelltaleError("malformed_reply", f"{model.name} gave no usable answer on {name}.") from None
    return entry
