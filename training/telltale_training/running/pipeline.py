"""A run from top to bottom. Every step keeps its work in the output folder, and skips what it finds there."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from telltale.storage import write_atomically
from telltale_training.curriculum.ranking import rank
from telltale_training.evaluation.properties import analyses, describe_all
from telltale_training.evaluation.results import doubts, evaluate
from telltale_training.export.publish import export
from telltale_training.methods import Method
from telltale_training.report.page import render
from telltale_training.running.answering import answer_all
from telltale_training.running.job import Job
from telltale_training.running.progress import tell
from telltale_training.running.training import train_all, training_summary


def run(job: Job) -> dict[str, Any]:
    recipe = job.recipe
    warnings: list[str] = []

    def warn(messages: Iterable[str]) -> None:
        for message in messages:
            warnings.append(message)
            tell(f"Warning: {message}")

    warn([*job.splits.warnings, *doubts(job.splits.test)])
    curricula = rank(job) if Method.CURRICULUM in recipe.methods else {}
    for adapter, curriculum in curricula.items():
        histogram = ", ".join(f"{count} have {number}" for number, count in curriculum.summary()["histogram"].items())
        tell(f"Candidates for {adapter}, of {len(curriculum.candidates)} passages: {histogram}")
        warn(curriculum.warnings(adapter))

    train_all(job, curricula)

    outcomes = answer_all(job)
    warn(message for outcome in outcomes for message in outcome.warnings())
    predictions = (json.dumps(each) + "\n" for outcome in outcomes for each in outcome.predictions())
    write_atomically(job.out / "predictions.jsonl", "".join(predictions).encode())
    results: dict[str, Any] = evaluate(job, outcomes) | {
        "curricula": {adapter: curriculum.summary() for adapter, curriculum in curricula.items()},
        "training": training_summary(job),
        "analyses": {},
        "exports": [],
        "warnings": warnings,
    }
    _save(job, results)  # A fault in what follows must not cost the scores.

    if recipe.analysis.enabled:
        described = describe_all(job)
        if errors := [entry["error"] for entry in described if "error" in entry]:
            warn([f"The analyses leave out {len(errors)} passages that could not be described. {errors[0]}"])
        results["analyses"] = analyses(described, outcomes)
        _save(job, results)

    for method in recipe.exported:
        for adapter in recipe.adapters:
            made, faults = export(job, method, adapter, results)
            results["exports"].append(made)
            warn(faults)
            _save(job, results)
    return results


def _save(job: Job, results: Mapping[str, Any]) -> None:
    write_atomically(job.out / "results.json", json.dumps(results, indent=1, allow_nan=False).encode())
    write_atomically(job.out / "report.html", render("report.html", results=results).encode())
