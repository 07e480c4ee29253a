"""F1 from confusion matrices, any number of them at once."""

import numpy as np
from numpy.typing import NDArray

from telltale_training.evaluation.outcome import Table


def label_f1(tables: Table) -> Table:
    """In percent. It is NaN for a label that is neither true nor answered."""
    hits, gold, answered = margins(tables)
    with np.errstate(invalid="ignore"):
        return 200 * hits / (gold + answered)


def macro_f1(tables: Table, labels: NDArray[np.bool_]) -> Table:
    """The mean over `labels`."""
    return np.asarray(np.nanmean(label_f1(tables)[..., labels], axis=-1))


def occurring(per_passage: Table) -> NDArray[np.bool_]:
    """The labels that some passage has. A label that a domain lacks would score 0 or nothing, by luck alone."""
    return np.asarray(per_passage.sum(axis=(0, 2)) > 0)


def margins(tables: Table) -> tuple[Table, Table, Table]:
    """For each label: the right answers, the true cases, and all answers."""
    return np.diagonal(tables, axis1=-2, axis2=-1), tables.sum(axis=-1), tables.sum(axis=-2)[..., :-1]
