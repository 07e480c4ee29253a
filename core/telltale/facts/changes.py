"""A change that the narrator reports is no conflict, and nor is a difference that they explain."""

from functools import lru_cache
from itertools import pairwise

from telltale.facts.ledger import Entry
from telltale.facts.patterns import Line
from telltale.facts.vocabulary import table


@lru_cache(4096)
def is_explained(check: str, cues: tuple[str, ...], earlier: Entry, later: Entry) -> bool:
    for way in table("rules")["explanations"]:
        if check in way["checks"] and all(each in cues for each in way.get("cues", ())):
            sides = {"earlier": (earlier,), "later": (later,), "either": (earlier, later)}
            if any(_line(each).has(way.get(side, ())) for side, entries in sides.items() for each in entries):
                return True
    if check in ("denied", "gainsaid"):
        return False
    return earlier.setting.reports_change or later.setting.reports_change or _names_difference(earlier, later)


def _line(entry: Entry) -> Line:
    return Line(entry.setting.terms, entry.setting.terms.index(entry.values[0]))


def _names_difference(earlier: Entry, later: Entry) -> bool:
    """As in "all eight, with the two spares"."""
    old, new = earlier.values[0], later.values[0]
    if not (old.quantity and new.quantity and old.tag == new.tag and earlier.topic == later.topic):
        return False
    difference = abs(new.quantity.value - old.quantity.value)
    # In "two of the eight", the two are a part and no addition.
    others = [each for each, following in pairwise(later.setting.terms) if each is not new and following.tag != "of"]
    return difference > 1 and any(each.quantity == new.quantity._replace(value=difference) for each in others)
