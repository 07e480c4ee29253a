"""A method's scores, with the paper's measure of their spread and with an interval."""

from typing import Any

import numpy as np

from telltale_training.evaluation.f1 import label_f1, macro_f1, margins, occurring
from telltale_training.evaluation.outcome import Outcome, Table

PAPER_DRAWS = 1000
RESAMPLES = 2000


def scores(outcome: Outcome, seed: int) -> dict[str, Any]:
    chance = np.random.default_rng(seed)
    domains, resampled = {}, []
    for domain, tables in outcome.by_domain.items():
        labels, total = occurring(tables), tables.sum(axis=0)
        resampled.append(macro_f1(_resample_texts(tables, chance), labels))
        domains[domain] = {
            "macro_f1": float(macro_f1(total, labels)),
            "interval": _interval(resampled[-1]),
            "bootstrap": _spread(macro_f1(_draw_answers(total, chance), labels)),
            "confusion": _confusion(outcome, total),
        }
    own = list(domains.values())
    return {
        "answers": len(outcome.passages) * outcome.runs,
        "unparseable": outcome.unparseable,
        "failed": len(outcome.errors) * outcome.runs,
        "domains": domains,
        "mean": {
            "macro_f1": _mean(own, "macro_f1"),
            "interval": _interval(np.mean(resampled, axis=0)),
            # The paper's combined figures are the means of its domains' figures, their spreads included.
            "bootstrap": {key: _mean([each["bootstrap"] for each in own], key) for key in ("mean", "sd")},
        },
        "labels": _class_wise(outcome, chance),
        "confusion": _confusion(outcome, outcome.tables.sum(axis=0)),
    }


def _draw_answers(total: Table, chance: np.random.Generator) -> Table:
    """The paper's bootstrap: answers from all runs, with replacement. Its spread ignores how few the texts are."""
    drawn = chance.multinomial(PAPER_DRAWS, total.ravel() / total.sum(), size=RESAMPLES)
    return drawn.reshape(RESAMPLES, *total.shape).astype(np.float64)


def _resample_texts(tables: Table, chance: np.random.Generator) -> Table:
    """As many texts as there are, with replacement, each with all its runs."""
    times = chance.multinomial(len(tables), np.full(len(tables), 1 / len(tables)), size=RESAMPLES)
    return np.tensordot(times, tables, axes=1)


def _class_wise(outcome: Outcome, chance: np.random.Generator) -> dict[str, Any]:
    """Over all domains together."""
    total = outcome.tables.sum(axis=0)
    hits, gold, answered = margins(total)
    drawn, resampled = label_f1(_draw_answers(total, chance)), label_f1(_resample_texts(outcome.tables, chance))
    return {
        label: {
            "texts": round(gold[number]),
            "precision": 100 * hits[number] / answered[number] if answered[number] else None,
            "recall": 100 * hits[number] / gold[number],
            "f1": label_f1(total)[number],
            "interval": _interval(resampled[:, number]),
            "bootstrap": _spread(drawn[:, number]),
        }
        for number, label in enumerate(outcome.form.labels)
        if gold[number]
    }


def _confusion(outcome: Outcome, total: Table) -> dict[str, dict[str, int]]:
    """Answers by true label."""
    labels = outcome.form.labels
    return {
        gold: {answer: round(share * outcome.runs) for answer, share in zip([*labels, "no_answer"], row, strict=True)}
        for gold, row in zip(labels, total, strict=True)
    }


def _interval(values: Table) -> list[float]:
    return [float(bound) for bound in np.nanpercentile(values, [2.5, 97.5])]


def _spread(values: Table) -> dict[str, float]:
    return {"mean": float(np.nanmean(values)), "sd": float(np.nanstd(values))}


def _mean(tables: list[Any], key: str) -> float:
    return float(np.mean([table[key] for table in tables]))
