"""One thing has one count, date, colour and name, and what never happened is not told as happening."""

from itertools import product

from telltale.facts.checks.outcome import Doubt, Outcome
from telltale.facts.ledger import Entry
from telltale.facts.quantities import HOUR, MINUTES, Measure, Quantity
from telltale.facts.terms import NAME, Term
from telltale.facts.vocabulary import word_list

_BARE = {Measure.NUMBER, Measure.NTH, Measure.AGE}
_FARTHEST = 12
"""A duration that is this many times another is the length of something else."""


def same(later: Entry, earlier: Entry) -> Outcome | None:
    new, old = later.values[0], earlier.values[0]
    narrower, wider = later.about - earlier.setting.stems, earlier.about - later.setting.stems
    if (narrower and wider) or later.setting == earlier.setting or not later.may_share_owner(earlier):
        return None
    if len({_title(later.label), _title(earlier.label)} - {""}) > 1:  # Mr. and Mrs. Reed.
        return None
    figures = {"first": old.written, "second": new.written, "subject": later.label}
    if not (new.quantity and old.quantity):
        is_loose = (narrower and not later.label[:1].isupper()) or _are_halves_of_a_name(new, old)
        outcome = Outcome(are_one_word(new, old), figures, Doubt.LOOSE if is_loose else None)
        return None if new.quantity or old.quantity else outcome
    if (agrees := equal(new.quantity, old.quantity)) is None:
        return None
    if new.quantity.measure not in (Measure.NUMBER, Measure.SPAN):
        return Outcome(agrees, figures, Doubt.LOOSE if narrower else None)
    if later.context.names and earlier.context.names and later.context.names.isdisjoint(earlier.setting.stems):
        return None  # A team at one firm is not the team at another.
    # Two of three brothers may be older, and three of ten years spent at one firm. A part only cannot be the larger.
    growth = new.quantity.size - old.quantity.size
    narrower |= later.context.tail - earlier.setting.stems if new.tag == "NUMBER" else set()
    is_part = growth < 0 if narrower else bool(wider) and growth > 0 and new.quantity.measure is Measure.SPAN
    return None if is_part else Outcome(agrees, figures)


def denied(denial: Entry, evidence: Entry) -> Outcome | None:
    # "Never been to Lisbon" is answered by "my last visit", unless that is a visit to some other name.
    is_implied = denial.topic == "claim" and not evidence.setting.has_name
    if denial.setting == evidence.setting or not (is_implied or denial.about <= evidence.setting.stems):
        return None
    return Outcome(False, {"denial": denial.quote, "evidence": evidence.quote})


def are_one_word(one: Term, other: Term) -> bool:
    return any(a.startswith(b) or b.startswith(a) for a, b in product(one.stems, other.stems))  # Dan, Daniel.


def equal(one: Quantity, other: Quantity) -> bool | None:
    if one.measure != other.measure and not {one.measure, other.measure} <= _BARE:
        return None
    match one.measure:
        case Measure.CLOCK:
            one, other = (each._replace(value=each.value % (12 * HOUR)) for each in (one, other))
        case Measure.YEAR if one.unit != other.unit:
            return int(one.value) == int(other.value)
        case Measure.MONEY if one.unit != other.unit:
            return None
        case Measure.SPAN if max(one.size, other.size) > _FARTHEST * min(one.size, other.size):
            return None
        case Measure.SPAN if one.unit != other.unit:
            unit = MINUTES[one.unit]
            return one.allows(other.size / unit, max(unit, MINUTES[other.unit]) / unit)
    return one.allows(other.value) or other.allows(one.value)


def _are_halves_of_a_name(one: Term, other: Term) -> bool:
    """Anita may be Dr. Shah."""
    are_single = one.tag == NAME and len(one.stems) == len(other.stems) == 1
    return are_single and bool(_title(one.written)) != bool(_title(other.written))


def _title(name: str) -> str:
    return word_list("titles").get(name.partition(" ")[0].rstrip(".").lower(), "")
