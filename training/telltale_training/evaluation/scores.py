"""Macro-F1 with the paper's spread and with an interval, and tests of the gaps between methods."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator, default_rng

from telltale_training.evaluation.predictions import Floats, Predictions

_PAPER_DRAWS = 1000
_RESAMPLES = 2000
_PERMUTATIONS = 10_000
_FEWEST_CASES = 5
_ROUNDING = 1e-9


def scores(predictions: Predictions, seed: int) -> dict[str, Any]:
    rng, domains, resampled = default_rng(seed), dict[str, Any](), []
    for domain, tables in predictions.by_domain.items():
        total = tables.sum(axis=0)
        resampled.append(_macro_f1(np.tensordot(_resample(len(tables), rng), tables, axes=1), tables))
        domains[domain] = {
            "macro_f1": float(_macro_f1(total, tables)),
            "interval": interval(resampled[-1]),
            "bootstrap": _spread(_macro_f1(_draw_answers(total, rng), tables)),
            "confusion": _confusion(predictions, total),
        }
    spreads = [each["bootstrap"] for each in domains.values()]
    return {
        "answers": len(predictions.passages) * predictions.runs,
        "unparseable": predictions.unparseable,
        "failed": len(predictions.errors) * predictions.runs,
        "domains": domains,
        "mean": {
            "macro_f1": np.mean([each["macro_f1"] for each in domains.values()]),
            "interval": interval(np.mean(resampled, axis=0)),
            # The paper's combined figures are the means of its domains' figures, their spreads included.
            "bootstrap": {key: np.mean([each[key] for each in spreads]) for key in ("mean", "sd")},
        },
        "labels": _class_wise(predictions, rng),
        "confusion": _confusion(predictions, predictions.tables.sum(axis=0)),
        **_overall(predictions, rng),
    }


def comparisons(methods: Sequence[Predictions], seed: int) -> list[dict[str, Any]]:
    """Paired permutation tests of every pair of the methods on one form, in each domain and on their mean."""
    pairs = [_compare(first, second, default_rng(seed)) for first, second in combinations(methods, 2)]
    for family in zip(*([pair["mean"], *pair["domains"].values()] for pair in pairs), strict=True):
        for test, adjusted in zip(family, holm([test["p"] for test in family]), strict=True):
            test["p_holm"] = adjusted
    return pairs


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected for their number: among 45 pairs, two would pass at 0.05 by luck."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return [float(each) for each in np.minimum(adjusted, 1)[np.argsort(order)]]


@np.errstate(invalid="ignore")
def domain_mean(predictions: Predictions, weights: Floats) -> Floats:
    """The domains' mean macro-F1 under each weighting of the passages, or NaN if no domain counts.

    So that no one passage swings it, a label counts where it has five cases, and a domain where two labels count.
    """
    totals = np.array([np.tensordot(weights * own, predictions.tables, axes=1) for own in predictions.members.values()])
    counted = totals.sum(axis=-1) > _FEWEST_CASES - _ROUNDING
    labels = counted.sum(axis=-1)
    macro = np.sum(label_f1(totals), axis=-1, where=counted) / labels
    return np.asarray(np.sum(macro, axis=0, where=labels > 1) / (labels > 1).sum(axis=0))


@np.errstate(invalid="ignore")
def f1(hits: Floats, answered: Floats, gold: Floats) -> Floats:
    """In percent. It is NaN for what is neither true nor answered."""
    return 200 * hits / (answered + gold)


def label_f1(tables: Floats) -> Floats:
    return f1(*_margins(tables))


def interval(values: Floats) -> list[float]:
    """The middle 95% of the values that there are."""
    return np.percentile(known, [2.5, 97.5]).tolist() if len(known := values[np.isfinite(values)]) else []


def _macro_f1(tables: Floats, per_passage: Floats) -> Floats:
    """Over the labels that some passage has. One that a domain lacks would score 0 or nothing, by luck alone."""
    return np.asarray(np.nanmean(label_f1(tables)[..., per_passage.sum(axis=(0, 2)) > 0], axis=-1))


def _margins(tables: Floats) -> tuple[Floats, Floats, Floats]:
    """For each label: the right answers, all answers, and the true cases."""
    return np.diagonal(tables, axis1=-2, axis2=-1), tables.sum(axis=-2)[..., :-1], tables.sum(axis=-1)


def _draw_answers(total: Floats, rng: Generator) -> Floats:
    """The paper's bootstrap: answers from all runs, with replacement. Its spread ignores how few the texts are."""
    drawn = rng.multinomial(_PAPER_DRAWS, total.ravel() / total.sum(), size=_RESAMPLES)
    return drawn.reshape(_RESAMPLES, *total.shape).astype(np.float64)


def _resample(texts: int, rng: Generator) -> Floats:
    """How often each text, with all its runs, is in each sample of as many texts as there are."""
    return rng.multinomial(texts, np.full(texts, 1 / texts), size=_RESAMPLES).astype(np.float64)


def _class_wise(predictions: Predictions, rng: Generator) -> dict[str, Any]:
    """Over all domains together."""
    tables, total = predictions.tables, predictions.tables.sum(axis=0)
    hits, answered, gold = _margins(total)
    drawn = label_f1(_draw_answers(total, rng))
    resampled = label_f1(np.tensordot(_resample(len(tables), rng), tables, axes=1))
    return {
        label: {
            "texts": round(gold[number]),
            "precision": 100 * hits[number] / answered[number] if answered[number] else None,
            "recall": 100 * hits[number] / gold[number],
            "f1": label_f1(total)[number],
            "interval": interval(resampled[:, number]),
            "bootstrap": _spread(drawn[:, number]),
        }
        for number, label in enumerate(predictions.form.labels)
        if gold[number]
    }


def _overall(predictions: Predictions, rng: Generator) -> dict[str, Any]:
    """Each is None where it cannot be had."""
    texts, losses = len(predictions.passages), predictions.log_losses
    weights = np.vstack([np.ones(texts), _resample(texts, rng)])
    figures = {
        "domain_mean": domain_mean(predictions, weights),
        "log_loss": np.array([np.nan]) if losses is None else weights @ losses / texts,
    }
    return {
        name: {"value": own[0], "interval": interval(own[1:])} if np.isfinite(own[0]) else None
        for name, own in figures.items()
    }


def _confusion(predictions: Predictions, total: Floats) -> dict[str, dict[str, int]]:
    """Answers by true label."""
    labels, counts = predictions.form.labels, np.rint(total * predictions.runs).astype(int).tolist()
    return {gold: dict(zip([*labels, "no_answer"], row, strict=True)) for gold, row in zip(labels, counts, strict=True)}


def _spread(values: Floats) -> dict[str, float]:
    return {"mean": float(np.nanmean(values)), "sd": float(np.nanstd(values))}


def _compare(first: Predictions, second: Predictions, rng: Generator) -> dict[str, Any]:
    gaps = {domain: _gaps(tables, second.by_domain[domain], rng) for domain, tables in first.by_domain.items()}
    return {
        "methods": [first.method, second.method],
        "domains": {domain: _test(own) for domain, own in gaps.items()},
        "mean": _test(np.mean(list(gaps.values()), axis=0)),
        "log_loss": _loss_test(first.log_losses, second.log_losses, rng),
    }


def _loss_test(first: Floats | None, second: Floats | None, rng: Generator) -> dict[str, float] | None:
    if first is None or second is None:
        return None
    return _test((1 - 2 * _swaps(len(first), rng)) @ (first - second) / len(first))


def _gaps(first: Floats, second: Floats, rng: Generator) -> Floats:
    moved = np.tensordot(_swaps(len(first), rng), second - first, axes=1)
    return _macro_f1(first.sum(axis=0) + moved, first) - _macro_f1(second.sum(axis=0) - moved, first)


def _swaps(texts: int, rng: Generator) -> Floats:
    """On which texts two methods swap their answers: first on none, for the real gap, and then on random halves."""
    swaps = rng.integers(2, size=(1 + _PERMUTATIONS, texts)).astype(np.float64)
    swaps[0] = 0
    return swaps


def _test(gaps: Floats) -> dict[str, float]:
    return {"difference": float(gaps[0]), "p": float(np.mean(np.abs(gaps) >= abs(gaps[0]) - _ROUNDING))}
