"""The paper's analyses: whether a property of a passage goes with right answers, and why a model erred."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from telltale.backends.protocol import LanguageModel, Prompt, object_schema
from telltale.engines.llm.prompts import Template, defused
from telltale.errors import TelltaleError
from telltale_training.corpus import Passage
from telltale_training.evaluation.predictions import Predictions
from telltale_training.journal import Entry, recorded
from telltale_training.methods.prompting import open_backend
from telltale_training.prompts import prompt_file
from telltale_training.recipe import SHOTS
from telltale_training.run import PROPERTIES, Run
from telltale_training.seeds import shuffled

VALUES: Mapping[str, Sequence[str] | Sequence[int]] = {
    "gender": ("female", "male", "other"),
    "style": ("conversational", "descriptive"),
    "sentiment": ("positive", "negative", "neutral"),
    "characters": range(1, 21),
}

_REPLY_TOKENS = 24
_EXPLANATION_TOKENS = 200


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


def explain_errors(run: Run, answered: Sequence[Predictions]) -> Iterator[dict[str, Any]]:
    """The untuned model's reasons for a sample of its wrong answers, as in the paper's appendix E.1."""
    recipe = run.recipe
    with open_backend(recipe.prompting, recipe) as model:
        for each in (each for each in answered if each.method in SHOTS):
            wrong = {row["id"]: row for row in each.rows() if row["label"] not in (None, row["gold"])}
            sample = [passage for passage in shuffled(each.passages, recipe.seed, "errors") if passage.id in wrong]
            path, work = run.out / each.method / f"{each.form}-explained.jsonl", partial(_explain, run, model, wrong)
            title = f"Explaining {each.method}: {each.form}"
            for entry in recorded(path, sample[: recipe.explanations], work, title, model.concurrency):
                row = {key: wrong[entry["id"]][key] for key in ("method", "form", "id", "gold", "label")}
                yield row | {"explanation": entry.get("explanation"), "error": entry.get("error")}


def _explain(run: Run, model: LanguageModel, wrong: Mapping[str, Mapping[str, Any]], passage: Passage) -> Entry:
    method, form, label = (wrong[passage.id][key] for key in ("method", "form", "label"))
    letter = next(letter for letter, each in run.prompts.asking[method].forms[form].labels.items() if each == label)
    asked, request = run.question(method, form, passage).prompt, prompt_file("labels")["explaining"]
    prompt = Prompt(asked.system, f"{asked.user} <{letter}>\n\n{request}")
    return {"explanation": model.generate([prompt], max_tokens=_EXPLANATION_TOKENS)[0].text.strip()}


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
