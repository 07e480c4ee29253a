"""Lengths of time against their two ends, and weekdays against their dates."""

import math
from datetime import date, timedelta
from typing import NamedTuple

from telltale.facts.checks.outcome import Doubt, Outcome
from telltale.facts.ledger import Entry
from telltale.facts.quantities import DAY, HOUR, LEAP_DAY, MINUTES, NEW_YEAR, YEAR, Measure, spelled_span
from telltale.facts.terms import Term
from telltale.facts.vocabulary import word_list


class _Scale(NamedTuple):
    """How to count between two points in time, in minutes."""

    step: float
    cycle: float
    slack: float


_YEARS = _Scale(YEAR, math.inf, YEAR)
_SCALES = {
    (Measure.CLOCK, ""): _Scale(1, 12 * HOUR, 10),
    (Measure.CLOCK, "day"): _Scale(1, DAY, 10),
    (Measure.WEEKDAY, ""): _Scale(DAY, 7 * DAY, 0),
    (Measure.DATE, ""): _Scale(DAY, 366 * DAY, 0),
    (Measure.MONTH, ""): _Scale(YEAR / 12, YEAR, YEAR / 12),
    (Measure.YEAR, "month"): _Scale(YEAR, math.inf, YEAR / 12),
}
# "Three days" may count both ends, and "a year" is a round figure, but nights are exact.
_ROUNDING = {unit: 0.6 * size for unit, size in MINUTES.items()} | {"night": 0, "day": DAY, "hour": 20}
_NEAR_DAYS = 45
_FIRST_JOB = 12
_FITS = "fits inside"


def between(length: Entry, interval: Entry) -> Outcome | None:
    """The years from 2015 to 2022 are not "my four years there"."""
    is_elsewhere = interval.setting.has_name and not length.about <= interval.setting.stems
    is_finer = interval.values[0].tag == "YEAR" and length.amounts[0].unit == "month" and not interval.amounts[0].unit
    if is_elsewhere or is_finer or not length.is_tied_to(interval):
        return None
    return unless_part(lasts(interval.values[0], interval.values[1], length.values[0]), length, interval)


def since(elapsed: Entry, start: Entry) -> Outcome | None:
    """Whoever joins in 2015 does not leave "in 2022, after four years"."""
    is_elsewhere = not elapsed.about <= start.setting.stems
    if is_elsewhere or start.values[0] is elapsed.values[1] or not elapsed.may_share_owner(start):
        return None
    return unless_part(lasts(start.values[0], elapsed.values[1], elapsed.values[0]), elapsed, start)


def until(lasting: Entry, end: Entry) -> Outcome | None:
    """Whoever is 24 has not cooked "for ten years, since I was twenty"."""
    return lasts(lasting.values[1], end.values[0], lasting.values[0])


def lived(career: Entry, age: Entry) -> Outcome | None:
    """Whoever is 24 has not been at work for twenty years."""
    figures = {"stated": career.values[0].written, "age": age.values[0].written}
    return Outcome(age.amounts[0].value - career.amounts[0].size / YEAR >= _FIRST_JOB, figures)


def after(arrival: Entry, order: Entry) -> Outcome | None:
    """Nothing arrives before it is sent for."""
    early = (order.amounts[0].value - arrival.amounts[0].value) % 366
    figures = {"first": order.values[0].written, "second": arrival.values[0].written}
    return None if _name_years(arrival, order) else Outcome(not 0 < early < _NEAR_DAYS, figures)


def weekdays(later: Entry, earlier: Entry) -> Outcome | None:
    """A weekday with its date fixes the weekdays of the dates near it."""
    when, (known_day, known_when) = later.amounts[1], earlier.amounts[:2]
    apart = when.value - known_when.value
    # A date without its month may lie in the next one.
    is_near = abs(apart) <= _NEAR_DAYS if when.measure is Measure.DATE else 0 <= apart <= 14
    is_unknown = _name_years(later, earlier) or _spans_leap_day(when.value, known_when.value)
    if is_unknown or not is_near or when.measure != known_when.measure:
        return None
    return _falls_on(later, int(known_day.value + apart) % 7, " ".join(each.written for each in earlier.values[:2]))


def calendar(dated: Entry, full: Entry) -> Outcome | None:
    """So does a date with its year."""
    when, year = full.amounts[:2]
    if dated.amounts[1] != when:
        return None
    day = NEW_YEAR + timedelta(when.value)
    first_of_month = date(int(year.value), day.month, 1)
    return _falls_on(dated, (first_of_month.weekday() + day.day - 1) % 7, full.values[1].written)


def lasts(start: Term, end: Term, length: Term) -> Outcome | None:
    first, last, stated = (each.quantity for each in (start, end, length) if each.quantity)
    unit = stated.unit or "year"  # An age or an anniversary has none.
    scale = _SCALES.get((first.measure, first.unit if first.unit == last.unit else ""), _YEARS)
    passed = (last.value - first.value) * scale.step
    passed = passed % scale.cycle if scale.cycle < math.inf else passed
    if not (stated.value and 1 / 4 <= passed / (stated.value * MINUTES[unit]) <= 4):  # Then it is some other time.
        return None
    unknown = first.below + first.above + last.below + last.above
    unknown += first.measure is Measure.DATE and _spans_leap_day(first.value, last.value)
    slack = max(scale.slack + unknown * scale.step, _ROUNDING[unit])
    result = spelled_span(passed, "year" if scale is _YEARS else unit)
    figures = {"first": start.written, "second": end.written, "stated": length.written, "result": result}
    agrees = stated.allows(passed / MINUTES[unit], slack / MINUTES[unit])
    return Outcome(agrees, figures, cues=[_FITS if stated.value * MINUTES[unit] < passed else "exceeds"])


def unless_part(outcome: Outcome | None, length: Entry, ends: Entry) -> Outcome | None:
    """Seven years at a firm may hold "four years as its manager"."""
    if not outcome or _FITS not in outcome.cues or length.context.after[0] not in ("as", "in", "on"):
        return outcome
    is_narrowed = bool(length.context.head) and length.context.head.isdisjoint(ends.setting.stems)
    is_news = length.context.before[0] in ("verb", "for")  # "I spent four years as a clerk" may be all of them.
    return outcome._replace(doubt=Doubt.LOOSE) if is_narrowed and not is_news else outcome


def _falls_on(dated: Entry, weekday: int, anchor: str) -> Outcome:
    name = list(dict.fromkeys(word_list("weekdays").values()))[weekday].title()
    figures = {"anchor": anchor, "date": dated.values[1].written, "result": name, "stated": dated.values[0].written}
    return Outcome(dated.amounts[0].value == weekday, figures)


def _spans_leap_day(one: float, other: float) -> bool:
    return min(one, other) < LEAP_DAY < max(one, other)


def _name_years(*entries: Entry) -> bool:
    """Whether their sentences name more years than one."""
    return len({term.quantity for each in entries for term in each.setting.terms if term.tag == "YEAR"}) > 1
