"""A run from top to bottom. Every step keeps its work in the output folder, and skips what it finds there."""

import json
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from typing import Any

from transformers.utils import logging

from telltale.storage import write_atomically
from telltale_training.analyses import analyses, describe_all, explain_errors
from telltale_training.evaluation.predictions import Predictions
from telltale_training.evaluation.scores import comparisons, scores
from telltale_training.export.publish import export
from telltale_training.methods import answer_all, train_all
from telltale_training.methods.curriculum import rank
from telltale_training.preflight import check
from telltale_training.progress import leads, tell
from telltale_training.recipe import SHOTS
from telltale_training.report import render
from telltale_training.run import Run, claimed

_VERSION = 1
_LIBRARIES = ("telltale-narrator", "torch", "transformers", "peft", "accelerate")


def launch(run: Run, *, force: bool = False) -> dict[str, Any] | None:
    """The results. Any process but the first only helps to train, and has none."""
    logging.disable_progress_bar()
    warnings.filterwarnings("ignore", module="bitsandbytes|peft")  # They remark on every layer at every step.
    if not leads():
        train_all(run, {})
        return None
    with claimed(run):
        check(run, force=force)
        return _carry_out(run)


def _carry_out(run: Run) -> dict[str, Any]:
    recipe = run.recipe
    results: dict[str, Any] = {"version": _VERSION, **_setup(run)}
    results |= {"analyses": {}, "explanations": [], "exports": [], "warnings": []}

    def warn(messages: Iterable[str]) -> None:
        for message in messages:
            results["warnings"].append(message)
            tell(f"Warning: {message}")

    warn(run.splits.warnings)
    curricula = rank(run) if recipe.has_curriculum else {}
    results["curricula"] = {adapter: curriculum.summary() for adapter, curriculum in curricula.items()}
    for adapter, curriculum in curricula.items():
        histogram = ", ".join(f"{count} have {number}" for number, count in curriculum.summary()["histogram"].items())
        tell(f"Candidates for {adapter}, of {len(curriculum.candidates)} passages: {histogram}")
        warn(curriculum.warnings(adapter))

    results["training"] = train_all(run, curricula)

    answered = answer_all(run)
    warn(message for each in answered for message in each.warnings())
    lines = (json.dumps(row) + "\n" for each in answered for row in each.rows())
    write_atomically(run.out / "predictions.jsonl", "".join(lines).encode())
    results |= _evaluation(answered, recipe.seed)
    _save(run, results)  # A fault in what follows must not cost the scores.

    if recipe.analysis.enabled:
        described = describe_all(run)
        if errors := [entry["error"] for entry in described if "error" in entry]:
            warn([f"The analyses leave out {len(errors)} passages that could not be described. {errors[0]}"])
        results["analyses"] = analyses(described, answered)
        _save(run, results)

    if recipe.explanations and recipe.among(SHOTS):
        results["explanations"] = list(explain_errors(run, answered))
        _save(run, results)

    for method in recipe.exported:
        for adapter in recipe.adapters:
            made, faults = export(run, method, adapter, results)
            results["exports"].append(made)
            warn(faults)
            _save(run, results)
    return results


def _setup(run: Run) -> dict[str, Any]:
    splits = run.splits
    return {
        "recipe": run.recipe.model_dump(mode="json"),
        "libraries": {name: version(name) for name in _LIBRARIES},
        "data": {
            "domains": sorted({passage.domain for passage in splits.train}),
            "train": len(splits.train),
            "validation": len(splits.validation),
            "test": dict(Counter(passage.domain for passage in splits.test)),
        },
    }


def _evaluation(answered: Sequence[Predictions], seed: int) -> dict[str, Any]:
    by_form = {form: [each for each in answered if each.form is form] for form in (each.form for each in answered)}
    return {
        "scores": {form: {each.method: scores(each, seed) for each in own} for form, own in by_form.items()},
        "comparisons": {form: comparisons(own, seed) for form, own in by_form.items()},
    }


def _save(run: Run, results: Mapping[str, Any]) -> None:
    write_atomically(run.out / "results.json", json.dumps(results, indent=1, allow_nan=False).encode())
    write_atomically(run.out / "report.html", render("report.html", results=results).encode())
