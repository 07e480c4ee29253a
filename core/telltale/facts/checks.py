"""Whether two entries can both be true. Each check answers None if they speak of different things."""

import math
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from enum import StrEnum, auto
from itertools import product
from typing import NamedTuple

from telltale.facts.ledger import Entry
from telltale.facts.quantities import DAY, HOUR, MINUTES, YEAR, Measure, Quantity, spelled, spelled_span
from telltale.facts.terms import NAME, Term
from telltale.facts.vocabulary import table, word_list


class Doubt(StrEnum):
    """Why two statements that differ may both be true."""

    LOOSE = auto()
    """Little shows that they speak of one thing."""
    RIVALS = auto()
    """The text has several such things."""
    UNREAL = auto()
    CHANGE = auto()


class Outcome(NamedTuple):
    agrees: bool
    figures: Mapping[str, str] = {}
    """For the rule's reason."""
    doubt: Doubt | None = None


class _Scale(NamedTuple):
    """How to count between two points in time."""

    step: float
    cycle: float
    slack: float


_SCALES = {
    (Measure.CLOCK, ""): _Scale(1, 12 * HOUR, 10),
    (Measure.CLOCK, "day"): _Scale(1, DAY, 10),
    (Measure.WEEKDAY, ""): _Scale(DAY, 7 * DAY, 0),
    (Measure.DATE, ""): _Scale(DAY, YEAR, 0),
    (Measure.MONTH, ""): _Scale(YEAR / 12, YEAR, YEAR / 12),
    (Measure.YEAR, "month"): _Scale(YEAR, math.inf, YEAR / 12),
}
_YEARS = _Scale(YEAR, math.inf, YEAR)


def same(later: Entry, earlier: Entry) -> Outcome | None:
    """One thing has one count, one date, one colour and one name."""
    new, old = later.values[0], earlier.values[0]
    narrower, wider = later.about - earlier.setting.stems, earlier.about - later.setting.stems
    if later.setting is earlier.setting or bool(new.quantity) != bool(old.quantity):
        return None
    if (narrower and wider) or _differ(later.owner, earlier.owner):
        return None
    if _differ(_title(later.label), _title(earlier.label)):
        return None
    if new.quantity and old.quantity:
        if new.tag != old.tag and not {new.tag, old.tag} <= {"NUMBER", "NTH", "AGE"}:
            return None
        agrees = _equal(new.quantity, old.quantity)
    else:  # Dan may be Daniel.
        agrees = any(one.startswith(other) or other.startswith(one) for one, other in product(new.stems, old.stems))
    if new.quantity and old.quantity and new.tag in ("SPAN", "NUMBER") and bool(narrower) != bool(wider):
        part, whole = (new.quantity, old.quantity) if narrower else (old.quantity, new.quantity)
        if _size(part) < _size(whole) and (narrower or new.tag == "SPAN"):  # Two of three brothers may be older.
            return None
        narrower = frozenset()
    if new.tag == "SPAN" and not 1 / 12 <= _size(_amount(later)) / (_size(_amount(earlier)) or 1) <= 12:
        return None
    half_named = (
        new.tag == NAME
        and len(new.stems) == len(old.stems) == 1
        and bool(_title(new.written)) != bool(_title(old.written))
    )
    figures = {"first": old.written, "second": new.written, "subject": later.label}
    return Outcome(agrees, figures, Doubt.LOOSE if (narrower and not later.label[:1].isupper()) or half_named else None)


def within(nth: Entry, count: Entry) -> Outcome | None:
    """Three nights have no fourth."""
    limit = _amount(count)
    if limit.unit in ("minute", "hour"):
        return None
    most = (limit.value + limit.above) * MINUTES.get(limit.unit, DAY) / DAY + (bool(limit.unit) and nth.label == "day")
    figures = {"first": count.values[0].written, "second": nth.values[0].written, "subject": nth.label}
    return Outcome(_amount(nth).value <= most, figures)


def denied(denial: Entry, evidence: Entry) -> Outcome | None:
    """What never happened is not told as happening."""
    if denial.setting is evidence.setting or not (
        denial.about <= evidence.setting.stems or (denial.topic == "claim" and not evidence.setting.has_name)
    ):
        return None
    return Outcome(False, {"denial": denial.quote, "evidence": evidence.quote})


def between(length: Entry, interval: Entry) -> Outcome | None:
    """ "From 2015 to 2022" against "my four years there"."""
    outcome = _lasts(interval.values[0], interval.values[1], length.values[0])
    is_tied = (
        length.known or length.setting is interval.setting or len(length.setting.stems & interval.setting.stems) > 1
    )
    is_part = outcome and not length.about <= interval.setting.stems and interval.setting.has_name
    return outcome if is_tied and not is_part else None


def since(elapsed: Entry, start: Entry) -> Outcome | None:
    """ "I joined in 2015" against "in 2022, after four years"."""
    if start.values[0] is elapsed.values[1] or _differ(elapsed.owner, start.owner):
        return None
    return _lasts(start.values[0], elapsed.values[1], elapsed.values[0])


def until(lasting: Entry, present: Entry) -> Outcome | None:
    """ "For ten years, since I was twenty" against "I am twenty-four"."""
    return _lasts(lasting.values[1], present.values[0], lasting.values[0])


def after(arrival: Entry, order: Entry) -> Outcome | None:
    """Nothing arrives before it is sent for."""
    early = (_amount(order).value - _amount(arrival).value) % 365
    return Outcome(not 0 < early < 45, {"first": order.values[0].written, "second": arrival.values[0].written})


def weekdays(later: Entry, earlier: Entry) -> Outcome | None:
    """A weekday with its date fixes the weekdays of the dates near it."""
    when, (known_day, known_when) = _amounts(later.values)[1], _amounts(earlier.values)[:2]
    apart = when.value - known_when.value
    across_leap_day = (when.value < 59) != (known_when.value < 59)
    if (
        when.measure != known_when.measure
        or across_leap_day
        or not (when.measure is Measure.DATE or apart >= 0)
        or abs(apart) > 45
    ):
        return None
    return _falls_on(later, int(known_day.value + apart) % 7, " ".join(each.written for each in earlier.values[:2]))


def calendar(dated: Entry, full: Entry) -> Outcome | None:
    """So does a date with its year."""
    when, year = _amounts(full.values)[:2]
    if _amounts(dated.values)[1] != when:
        return None
    leap_day = when.value >= 59 and (date(int(year.value), 3, 1) - date(int(year.value), 2, 28)).days == 2
    day = date(int(year.value), 1, 1) + timedelta(when.value + leap_day)
    return _falls_on(dated, day.weekday(), full.values[1].written)


def adds_up(whole: Entry, parts: Entry) -> Outcome | None:
    """Parts make their total, and what is taken from a sum leaves the rest."""
    total = _amount(whole)
    kinds = (
        ("SPAN", "NUMBER") if total.measure is Measure.SPAN else (whole.values[0].tag,)
    )  # "Four years here, five there."
    listed = [each for each in parts.values if each is not whole.values[0] and each.tag in kinds]
    values = [each.value for each in _amounts(listed)]
    if not 2 <= len(values) <= 6:
        return None
    signs = product((1, 0, -1), repeat=len(values))
    explained = any(total.allows(sum(map(math.prod, zip(each, values, strict=True)))) for each in signs)
    if whole.topic == "remainder":
        return _comes_to(whole, 2 * max(values) - sum(values), " − ".join(each.written for each in listed), explained)
    if total.value < max(values):
        return None
    return _comes_to(whole, sum(values), " + ".join(each.written for each in listed), explained)


def divides(parts: Entry, whole: Entry) -> Outcome | None:
    """The same, where the parts come second."""
    is_named = whole.subjects != ("NUMBER",) or whole.about & parts.setting.stems or whole.setting is parts.setting
    return adds_up(whole, parts) if is_named else None


def multiplies(whole: Entry, rate: Entry) -> Outcome | None:
    """A price times the number bought makes the total."""
    price, total = _amount(rate), _amount(whole)
    if total.value <= price.value:
        return None
    others = [(each, each.quantity) for each in (*rate.values[1:], *whole.values[1:]) if each.quantity]
    per = next((q.unit for _, q in others if q.measure is Measure.SPAN and q.value == 1), "")
    counts = [(each, q) for each, q in others if q.measure in (Measure.NUMBER, Measure.SPAN) and q.value > 1]
    fitting = [(each, q.value) for each, q in counts if q.unit == per]
    if not fitting:
        return None
    term, count = min(fitting, key=lambda pair: abs(pair[1] * price.value - total.value))
    factors = [1, *(q.value for _, q in counts)]
    extras = [0, *(q.value * times for _, q in others if q.measure is Measure.MONEY for times in factors)]
    explained = any(total.allows(price.value * a * b + extra) for a, b, extra in product(factors, factors, extras))
    return _comes_to(whole, count * price.value, f"{term.written} × {rate.values[0].written}", explained)


def changes_by(share: Entry, change: Entry) -> Outcome | None:
    """ "From 200 to 150" against "by half"."""
    old, new = _amounts(change.values)[:2]
    stated = share.values[0].quantity or Quantity(Measure.PERCENT, table("words")["factors"][share.values[0].tag])
    is_tied = share.setting is change.setting or share.known or len(share.setting.stems & change.setting.stems) > 1
    if not (is_tied and old.value) or old.measure != new.measure or old.unit != new.unit:
        return None
    moved = 100 * abs(new.value - old.value) / old.value
    slack = 2 + stated.value / (20 if share.values[0].quantity else 4)
    in_points = old.measure is Measure.PERCENT and stated.allows(abs(new.value - old.value))
    figures = {"first": change.values[0].written, "second": change.values[1].written, "stated": share.values[0].written}
    return Outcome(stated.allows(moved, slack) or in_points, figures | {"result": f"{moved:.0f}%"})


CHECKS: Mapping[str, Callable[[Entry, Entry], Outcome | None]] = {
    each.__name__: each
    for each in (
        same,
        within,
        denied,
        between,
        since,
        until,
        after,
        weekdays,
        calendar,
        adds_up,
        divides,
        multiplies,
        changes_by,
    )
}


def _lasts(start: Term, end: Term, length: Term) -> Outcome | None:
    first, last, stated = _amounts([start, end, length])
    unit = stated.unit or "year"  # An age or an anniversary.
    scale = _SCALES.get((first.measure, first.unit if first.unit == last.unit else ""), _YEARS)
    passed = (last.value - first.value) * scale.step
    passed = passed % scale.cycle if scale.cycle < math.inf else passed
    # "Three days" may count both ends, and "a year" is a round figure, but nights are exact.
    rounding = {"night": 0, "day": DAY, "hour": 20}.get(unit, 0.6 * MINUTES[unit])
    slack = max(scale.slack + (first.below + first.above + last.below + last.above) * scale.step, rounding)
    if not (stated.value and 1 / 3 <= passed / (stated.value * MINUTES[unit]) <= 3.5):
        return None
    agrees = stated.allows(passed / MINUTES[unit], slack / MINUTES[unit])
    figures = {"first": start.written, "second": end.written, "stated": length.written}
    return Outcome(agrees, figures | {"result": spelled_span(passed, unit)})


def _falls_on(dated: Entry, weekday: int, anchor: str) -> Outcome:
    name = list(dict.fromkeys(word_list("weekdays").values()))[weekday].title()
    figures = {"anchor": anchor, "date": dated.values[1].written, "result": name, "stated": dated.values[0].written}
    return Outcome(_amount(dated).value == weekday, figures)


def _comes_to(whole: Entry, result: float, working: str, explained: bool) -> Outcome | None:
    total = _amount(whole)
    if not (
        explained or 0.6 * result <= total.value <= 1.5 * result
    ):  # A slip is near; a far figure is another matter.
        return None
    figures = {"working": working, "result": spelled(total._replace(value=result)), "stated": whole.values[0].written}
    return Outcome(explained or total.allows(result, result / 50), figures)


def _equal(one: Quantity, other: Quantity) -> bool:
    if one.measure is Measure.CLOCK:
        one, other = (each._replace(value=each.value % (12 * HOUR)) for each in (one, other))
    if one.measure is Measure.YEAR and one.unit != other.unit:
        return int(one.value) == int(other.value)
    if one.measure is Measure.SPAN and one.unit != other.unit:
        sizes = MINUTES[one.unit], MINUTES[other.unit]
        return one.allows(other.value * sizes[1] / sizes[0], max(sizes) / sizes[0])
    return one.allows(other.value) or other.allows(one.value)


def _size(amount: Quantity) -> float:
    return amount.value * MINUTES.get(amount.unit, 1)


def _differ(one: str, other: str) -> bool:
    return bool(one and other and one != other)


def _title(name: str) -> str:
    return word_list("titles").get(name.partition(" ")[0].rstrip(".").lower(), "")


def _amounts(terms: Sequence[Term]) -> list[Quantity]:
    return [each.quantity for each in terms if each.quantity]


def _amount(entry: Entry) -> Quantity:
    return _amounts(entry.values)[0]
