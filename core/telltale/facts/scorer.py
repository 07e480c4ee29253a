"""How likely two entries are to speak of one thing, by a linear model that `training/pair_scorer.py` fits."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import repeat
from math import fsum

from telltale.facts.context import Context
from telltale.facts.ledger import Entry
from telltale.facts.vocabulary import word_list
from telltale_resources import FOLDER


def score(check: str, entry: Entry, other: Entry, cues: Sequence[str]) -> float:
    """Log odds, shifted so that zero is where a pair begins to be shown.

    Some features come from sets, whose order differs from run to run, so the sum is the exact one.
    """
    return fsum(map(_summed(check, _groups(entry, other)).get, _plain(entry, other, cues), repeat(0)))


def features(entry: Entry, other: Entry, cues: Sequence[str]) -> list[str]:
    """Each counts once for all pairs and again for its kind of value. None depends on the distance."""
    plain = _plain(entry, other, cues)
    return [*plain, *(f"{group}: {each}" for group in _groups(entry, other) for each in plain)]


def _groups(entry: Entry, other: Entry) -> tuple[str, ...]:
    """The kind of value, such as a weekday, and its family, such as time."""
    kind = entry.subjects[0] if entry.topic == "value" else other.subjects[0] if other.topic != "clause" else ""
    return tuple(filter(None, (kind, word_list("kinds").get(kind))))


def _plain(entry: Entry, other: Entry, cues: Sequence[str]) -> list[str]:
    new, old = entry.context, other.context
    ties, is_known = list(_ties(new, old)), _is_known(new)
    return [
        "bias",
        *cues,
        *ties,
        *(f"{each}, {'known' if is_known else 'new'}" for each in ties[:4]),
        f"known {is_known} {_is_known(old)}",
        *_wording("this", entry),
        *_wording("other", other),
        *(f"both {each}" for each in entry.readings & other.readings),
        *_quantities(entry, other),
    ]


def _is_known(context: Context) -> bool:
    return not word_list("definite").keys().isdisjoint(context.before)


def _ties(new: Context, old: Context) -> Iterator[str]:
    yield f"anchor {_place(new.head | new.lead, old)} {_place(old.head | old.lead, new)}"
    yield f"head {_place(new.head, old)}"
    yield f"lead {_place(new.lead, old)}"
    yield f"near {min(len(new.near & old.near), 3)}"
    yield f"other head {_place(old.head, new)}"
    yield f"other lead {_place(old.lead, new)}"
    yield f"heads {_place(new.head, old)} {_place(old.head, new)}"
    yield f"verbs {_place(new.verb, old)} {_place(old.verb, new)}"
    yield f"same verb {bool(new.verb & old.verb) if new.verb and old.verb else None}"
    yield f"tail {_place(new.tail, old)}"
    yield f"other tail {_place(old.tail, new)}"
    yield f"owner {_place(new.owner, old)}"
    narrowing = (new.modifiers | new.tail | new.owner) - old.sentence
    yield f"narrowed {bool(narrowing)}, {'known' if _is_known(new) else 'new'}"
    yield f"modifiers {_place(new.modifiers, old)}"
    yield f"other modifiers {_place(old.modifiers, new)}"
    yield f"names {_place(new.names, old)} {_place(old.names, new)}"
    yield f"clause {min(len(new.clause & old.clause), 3)}"
    yield f"sentence {min(len(new.sentence & old.sentence), 3)}"
    yield f"fresh {min(len(new.near - old.sentence), 4)}"
    yield f"other fresh {min(len(old.near - new.sentence), 4)}"
    yield f"actors {new.actor} {old.actor}"
    yield f"alike {new.before[0] == old.before[0]} {new.after[0] == old.after[0]}"


def _place(words: frozenset[str], context: Context) -> str:
    """How close to the other value these words come."""
    places = ("head", "lead", "verb", "near", "sentence")
    return next((each for each in places if words & getattr(context, each)), "absent") if words else "none"


def _wording(side: str, entry: Entry) -> Iterator[str]:
    context = entry.context
    yield f"{side} after {context.before[0]}"
    yield f"{side} after {context.before[1]} {context.before[0]}"
    yield f"{side} before {context.after[0]}"
    yield f"{side} before {context.after[0]} {context.after[1]}"
    yield f"{side} unreal {entry.unreal}"
    yield from (f"{side} has {each}" for each in context.signs)
    yield from (f"{side} is near {each}" for each in entry.setting.signs - context.signs)
    yield from (f"{side} reads {each}" for each in entry.readings)


def _quantities(entry: Entry, other: Entry) -> Iterator[str]:
    """Two sentences that each have a date of their own tell of two occasions."""
    new, old = (
        {term.quantity for term in each.setting.terms if term.quantity and term is not each.values[0]}
        for each in (entry, other)
    )
    measures = [{each.measure for each in side} for side in (new, old)]
    if new & old:
        yield "a figure in common"
    elif measures[0] & measures[1]:
        yield "figures of their own"
    for side, each, found in zip(("this", "other"), (entry, other), measures, strict=True):
        if each.amounts and each.amounts[0].measure in found:
            yield f"{side} is one of several"
        yield from (f"{side} with {measure}" for measure in found)


@cache
def _summed(check: str, groups: tuple[str, ...]) -> Mapping[str, float]:
    """Each plain feature's weight, with those that it has in these groups."""
    summed: dict[str, float] = defaultdict(float)
    for feature, weight in _weights()[check].items():
        group, _, plain = feature.partition(": ")
        summed[plain if group in groups else feature] += weight
    return summed


@cache
def _weights() -> dict[str, dict[str, float]]:
    """By check and feature."""
    return dict(json.loads((FOLDER / "facts" / "weights.json").read_bytes()))
