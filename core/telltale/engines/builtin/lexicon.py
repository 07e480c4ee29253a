"""Linear models over word pieces and their pairs: a second opinion, whose mistakes differ from the networks'."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from telltale.engines.builtin.layout import Floats, Integers

_PAIR_BASE = 2**15  # More than there are word pieces, so that a pair's number is no single piece's.


@dataclass(frozen=True)
class Lexicon:
    alike: Integers
    """For each word piece, the one that stands for it. "He" and "she" share one."""
    terms: Integers
    """The known pieces and pairs, sorted."""
    rarity: Floats
    weights: Floats
    biases: Floats

    @classmethod
    def read(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            return cls(**arrays)

    def write(self, path: Path) -> None:
        np.savez_compressed(path, **vars(self))

    def features(self, ids: Integers, rows: Integers) -> tuple[Integers, Integers, Floats]:
        """The row, column and value of each TF-IDF feature. `rows` says which row each word piece belongs to."""
        found, rows = terms_in(self.alike[ids], rows)
        columns = np.minimum(self.terms.searchsorted(found), len(self.terms) - 1)
        known = self.terms[columns] == found
        cells, counts = np.unique(rows[known] * len(self.terms) + columns[known], return_counts=True)
        rows, columns = np.divmod(cells, len(self.terms))
        values = (1 + np.log(counts)) * self.rarity[columns]
        return rows, columns, values / np.sqrt(np.bincount(rows, values**2))[rows]

    def scores(self, ids: Integers, rows: Integers, count: int) -> Floats:
        """The log odds of each outcome in each of `count` rows."""
        rows, columns, values = self.features(ids, rows)
        scores = np.tile(self.biases, (count, 1))
        np.add.at(scores, rows, values[:, None] * self.weights[columns])
        return scores


def terms_in(ids: Integers, rows: Integers) -> tuple[Integers, Integers]:
    """Every word piece and every pair of neighbours in one row, each as a number, with its row."""
    paired = rows[:-1] == rows[1:]
    pairs = (ids[:-1] + 1) * _PAIR_BASE + ids[1:]
    return np.concatenate([ids, pairs[paired]]), np.concatenate([rows, rows[1:][paired]])
