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
from telltale_training.evaluation.predictions import Predictions
from telltale_training.journal import Entry, recorded
from telltale_training.methods.prompting import open_backend
from telltale_training.prompts import object_schema, prompt_file
from telltale_training.run import PROPERTIES, Run

VALUES: Mapping[str, Sequence[str] | Sequence[int]] = {
    "gender": ("female", "male", "other"),
    "style": ("conversational", "descriptive"),
    "sentiment": ("positive", "negative", "neutral"),
    "characters": range(1, 21),
}

_REPLY_TOKENS = 24


def describe_all(run: Run) -> list[Entry]:
    """The properties of each test passage, as a language model sees them."""
    with open_backend(run.recipe.analysis, run.recipe) as model:
        path, work = run.out / PROPERTIES / "passages.jsonl", partial(_describe, model, prompt_file("properties"))
        return recorded(path, run.splits.test, work, "Describing the test passages", model.concurrency)


def analyses(described: Sequence[Entry], answered: Sequence[Predictions]) -> dict[str, Any]:
    """For each value of each property: how many texts have it, and what percentage of the answers on them is right."""
    return {
        name: {
            str(value): _group(members, answered)
            for value in values
            if any(members := [entry.get(name) == value for entry in described])
        }
        for name, values in VALUES.items()
    }


def _group(members: list[bool], answered: Sequence[Predictions]) -> dict[str, Any]:
    correct: dict[str, dict[str, float]] = {}
    for each in answered:
        share = np.trace(each.tables[members].mean(axis=0))
        correct.setdefault(each.form, {})[each.method] = 100 * float(share)
    return {"texts": sum(members), "correct": correct}


def _describe(model: LanguageModel, prompts: Mapping[str, Any], passage: Passage) -> Entry:
    entry = {}
    for name, values in VALUES.items():
        template = Template(prompts["system"], f"{prompts['opening']}\n\n{prompts['questions'][name]}")
        prompt, schema = template.fill(text=defused(passage.text)), object_schema({"answer": values})
        (reply,) = model.generate([prompt], max_tokens=_REPLY_TOKENS, schema=schema)
        try:
            entry[name] = values[values.index(json.loads(reply.text)["answer"])]
        except (KeyError, RecursionError, TypeError, ValueError):
            raise TelltaleError("malformed_reply", f"{model.name} gave no usable answer on {name}.") from None
    return entry
