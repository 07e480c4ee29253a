"""An engine's reports against labelled passages: verdicts, confidence, evidence and marks."""

import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from typing import Any, TypeVar

import numpy as np

from telltale.taxonomy import Form, Label
from telltale.text.ranges import Range
from telltale_training.corpus import Passage
from telltale_training.evaluation.predictions import Floats, Predictions
from telltale_training.evaluation.scores import domain_mean, f1, interval, label_f1

Name = TypeVar("Name", bound=str)
Reports = Sequence[Mapping[str, Any]]
Figures = Iterator[tuple[str, Floats]]
"""Each figure's name, and its value under each weighting of the passages."""

UNREAD = {"verdicts": {form: {"label": None, "confidence": None, "probabilities": None} for form in Form}}
"""In place of the report on a passage that the engine refused."""

_RESAMPLES = 1000
_SPREAD_RESAMPLES = 200
_CONFIDENCE_BINS = 5


@np.errstate(invalid="ignore", divide="ignore")
def score_reports(passages: Sequence[Passage], reports: Reports) -> dict[str, tuple[float, ...]]:
    """Each figure that these passages allow, and the ends of its 95% interval. `reports` are as in JSON."""
    rng, size = random.Random(0), len(passages)
    draws = [range(size), *(rng.choices(range(size), k=size) for _ in range(_RESAMPLES))]
    weights = np.array([np.bincount(each, minlength=size) for each in draws], dtype=np.float64)
    found: dict[str, Floats] = {}
    for number, form in enumerate(Form):
        found |= _verdicts(form, passages, [report["verdicts"][form] for report in reports], weights)
        own = found[f"{form}.domain_mean"][1 + number * _SPREAD_RESAMPLES :][:_SPREAD_RESAMPLES]
        if len(own := own[np.isfinite(own)]) > 1:
            found[f"{form}.domain_mean.sd"] = own.std(ddof=1, keepdims=True)
    shown = [_evidence(passage, report) for passage, report in zip(passages, reports, strict=True)]
    found["evidence"] = 100 * (weights @ list(map(sum, shown))) / np.maximum(weights @ list(map(len, shown)), 1)
    found |= _marks("spans", [each.tics for each in passages], _listed(reports, "findings", "tic"), weights)
    if any(labelled := [each.habits is not None for each in passages]):
        gold = [each.habits or () for each in passages]
        found |= _marks("habits", gold, _listed(reports, "habits", "habit"), weights * labelled)
    return {name: (float(own[0]), *interval(own[1:])) for name, own in found.items() if np.isfinite(own[0])}


def matched(found: Sequence[tuple[Name, Range]], labelled: Sequence[tuple[Name, Range]]) -> list[bool]:
    """For each found span in turn, whether it is the first to hit some labelled span of its name."""
    unclaimed, hits = list(labelled), []
    for name, span in found:
        claimed = next((each for each in unclaimed if each[0] == name and _covers(span, each[1])), None)
        hits.append(claimed is not None)
        if claimed:
            unclaimed.remove(claimed)
    return hits


def _verdicts(form: Form, passages: Sequence[Passage], verdicts: Reports, weights: Floats) -> Figures:
    """A verdict that was withheld counts as `none`."""
    predictions = Predictions("", form, 1, passages, [{"labels": [each["label"] or Label.NONE]} for each in verdicts])
    tables, total = predictions.tables, np.tensordot(weights, predictions.tables, axes=1)
    by_label = np.where(total.sum(axis=-1) > 0, label_f1(total), np.nan)
    yield f"{form}.domain_mean", domain_mean(predictions, weights)
    yield f"{form}.pooled", np.nanmean(by_label, axis=-1)
    yield from ((f"{form}.{label}", own) for label, own in zip(form.labels, by_label.T, strict=True))
    if any(sure := [each["confidence"] is not None for each in verdicts]):
        confidence = np.array([each["confidence"] or 0 for each in verdicts])
        bins = np.eye(_CONFIDENCE_BINS)[np.minimum(confidence * _CONFIDENCE_BINS, _CONFIDENCE_BINS - 1).astype(int)]
        gaps = (weights * sure * (confidence - np.trace(tables, axis1=1, axis2=2))) @ bins
        yield f"{form}.calibration_error", np.abs(gaps).sum(axis=-1) / (weights @ sure)
        gold = tables.sum(axis=-1)
        chances = [[(each["probabilities"] or {}).get(label, 0) for label in form.labels] for each in verdicts]
        guessing = 1 - np.square(weights @ gold / len(gold)).sum(axis=-1)
        yield f"{form}.brier_skill", 1 - weights @ np.square(gold - chances).sum(axis=-1) / len(gold) / guessing


def _evidence(passage: Passage, report: Mapping[str, Any]) -> list[bool]:
    """For each right verdict that has labelled evidence, whether its first quotation is some of that."""
    return [
        any(_covers(Range(first["start"], first["end"]), span) for first in verdict["evidence"][:1] for span in spans)
        for form, spans in passage.evidence.items()
        if (verdict := report["verdicts"][form])["label"] == passage.labels[form]
    ]


def _listed(reports: Reports, field: str, name: str) -> list[list[tuple[str, Range]]]:
    return [[(each[name], Range(each["start"], each["end"])) for each in report.get(field, [])] for report in reports]


def _marks(
    title: str, gold: Sequence[Sequence[tuple[str, Range]]], found: list[list[tuple[str, Range]]], weights: Floats
) -> Figures:
    def tally(name: str | None) -> Floats:
        """The hits, the marks found and those labelled: of this name, or of all."""
        counts = [[sum(name in (None, each[0]) for each in own) for own in marks] for marks in (hit, found, gold)]
        return np.asarray(np.array(counts) @ weights.T)

    hit = [list(compress(own, matched(own, labelled))) for own, labelled in zip(found, gold, strict=True)]
    hits, marked, labelled = tally(None)
    yield title, np.nan_to_num(f1(hits, marked, labelled))
    yield f"{title}.precision", 100 * hits / np.maximum(marked, 1)
    yield f"{title}.recall", 100 * hits / np.maximum(labelled, 1)
    yield from ((f"{title}.{name}", f1(*tally(name))) for name in sorted({name for own in gold for name, _ in own}))


def _covers(found: Range, labelled: Range) -> bool:
    """Overlap is enough, unless the found span is so long that it could hardly miss."""
    return found.overlaps(labelled) and found.end - found.start <= 3 * (labelled.end - labelled.start) + 30
