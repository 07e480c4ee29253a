"""Well-known narrators, as a yardstick for a long text's rate of tics. `training/narrators.py` measures them."""

import json
from functools import cache
from importlib.resources import files
from statistics import quantiles
from typing import Literal, NamedTuple


class Narrator(NamedTuple):
    title: str
    rate: float
    """Tics per 100 words."""


@cache
def narrators() -> list[Narrator]:
    """The plainest first."""
    books = json.loads((files("telltale_resources") / "narrators.json").read_bytes())["books"]
    measured = (Narrator(book["title"], 100 * book["tics"] / book["words"]) for book in books)
    return sorted(measured, key=lambda narrator: narrator.rate)


def band(rate: float) -> Literal["few", "some", "many"]:
    """The third of the narrators among which a rate falls."""
    low, high = quantiles((narrator.rate for narrator in narrators()), n=3)
    return "few" if rate < low else "many" if rate > high else "some"
