"""Well-known narrators, as a yardstick for a long text's rate of tics. `training/narrators.py` measures them."""

import json
from functools import cache
from typing import Literal, NamedTuple

from telltale_resources import FOLDER


class Narrator(NamedTuple):
    title: str
    rate: float
    """Tics per 100 words."""


@cache
def narrators() -> list[Narrator]:
    """The plainest first."""
    books = json.loads((FOLDER / "narrators.json").read_bytes())["books"]
    measured = (Narrator(book["title"], 100 * book["tics"] / book["words"]) for book in books)
    return sorted(measured, key=lambda narrator: narrator.rate)


def band(rate: float) -> Literal["few", "some", "many"]:
    """The third in which a rate falls, of the way from the plainest narrator to the one with the most tics."""
    share = (rate - narrators()[0].rate) / (narrators()[-1].rate - narrators()[0].rate)
    return "few" if share < 1 / 3 else "many" if share > 2 / 3 else "some"
