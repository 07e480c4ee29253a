"""Paired permutation tests: could chance alone part two methods this far, on the same texts?"""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from telltale_training.evaluation.f1 import macro_f1, occurring
from telltale_training.evaluation.outcome import Outcome, Table

PERMUTATIONS = 10_000

_ROUNDING = 1e-9


def comparisons(outcomes: Sequence[Outcome], seed: int) -> list[dict[str, Any]]:
    """Every pair of the methods on one form, in each domain and on the mean of the domains."""
    pairs = [_compare(first, second, np.random.default_rng(seed)) for first, second in combinations(outcomes, 2)]
    for family in zip(*([pair["mean"], *pair["domains"].values()] for pair in pairs), strict=True):
        for test, adjusted in zip(family, holm([test["p"] for test in family]), strict=True):
            test["p_holm"] = adjusted
    return pairs


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected for their number: among 45 pairs, two would pass at 0.05 by luck."""
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return [float(each) for each in np.minimum(adjusted, 1)[np.argsort(order)]]


def _compare(first: Outcome, second: Outcome, chance: np.random.Generator) -> dict[str, Any]:
    gaps = {domain: _gaps(tables, second.by_domain[domain], chance) for domain, tables in first.by_domain.items()}
    return {
        "methods": [first.method, second.method],
        "domains": {domain: _test(own) for domain, own in gaps.items()},
        "mean": _test(np.mean(list(gaps.values()), axis=0)),
    }


def _gaps(first: Table, second: Table, chance: np.random.Generator) -> Table:
    """The real gap in macro-F1, and then the gaps when the methods swap their answers on a random half of the texts."""
    swaps = chance.integers(2, size=(1 + PERMUTATIONS, len(first)))
    swaps[0] = 0
    moved, labels = np.tensordot(swaps, second - first, axes=1), occurring(first)
    return macro_f1(first.sum(axis=0) + moved, labels) - macro_f1(second.sum(axis=0) - moved, labels)


def _test(gaps: Table) -> dict[str, float]:
    return {"difference": float(gaps[0]), "p": float(np.mean(np.abs(gaps) >= abs(gaps[0]) - _ROUNDING))}
