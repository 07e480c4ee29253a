"""Parts against their total, prices against a bill, and shares against the figures behind them."""

from itertools import product

from telltale.facts.checks.outcome import Outcome
from telltale.facts.ledger import Entry
from telltale.facts.quantities import DAY, Measure, Quantity, spelled
from telltale.facts.vocabulary import table

_MOST_PARTS = 5
_MOST_FIGURES = 6


def adds_up(whole: Entry, parts: Entry) -> Outcome | None:
    """Parts make their total, and what is taken from a sum leaves the rest."""
    total, tag = whole.amounts[0], whole.values[0].tag
    kinds = (tag, "NUMBER") if total.measure is Measure.SPAN else (tag,)  # "Four years here and five there."
    listed = [each for each in parts.values if each is not whole.values[0] and each.tag in kinds]
    values = [each.quantity.value for each in listed if each.quantity]
    is_remainder = whole.topic == "remainder"
    if whole.values[0] is parts.values[0] or not 2 <= len(values) <= _MOST_PARTS:
        return None
    if not (is_remainder or total.value >= max(values)):
        return None
    reachable = {0.0}  # Any of the figures may be a discount, or no part at all.
    for value in values:
        reachable = {each + sign * value for each in reachable for sign in (1, 0, -1)}
    result = 2 * max(values) - sum(values) if is_remainder else sum(values)
    working = (" − " if is_remainder else " + ").join(each.written for each in listed)
    return _comes_to(whole, result, working, any(map(total.allows, reachable)))


def divides(parts: Entry, whole: Entry) -> Outcome | None:
    """The same, for parts that point back at their total."""
    return adds_up(whole, parts)


def multiplies(whole: Entry, rate: Entry) -> Outcome | None:
    """A price times the number bought makes the total."""
    price, total = rate.amounts[0].value, whole.amounts[0]
    others = {each.quantity: each.written for each in (*rate.values[1:], *whole.values[1:]) if each.quantity}
    per = next((each.unit for each in others if each.measure is Measure.SPAN and each.value == 1), "")
    counts = [each for each in others if each.measure in (Measure.NUMBER, Measure.SPAN) and each.value > 1]
    fitting = [each for each in counts if each.unit == per]
    if not fitting or total.value <= price or len(others) > _MOST_FIGURES:
        return None
    count = min(fitting, key=lambda each: abs(each.value * price - total.value))
    factors = [1, *(each.value for each in counts)]  # Two rooms for three nights, and perhaps a fee for each.
    extras = [0, *(each.value * times for each in others if each.measure is Measure.MONEY for times in factors)]
    explained = any(total.allows(price * a * b + extra) for a, b, extra in product(factors, factors, extras))
    return _comes_to(whole, count.value * price, f"{others[count]} × {rate.values[0].written}", explained)


def changes_by(share: Entry, change: Entry) -> Outcome | None:
    """A figure that goes from 200 to 150 has not fallen by half."""
    (old, new), word = change.amounts[:2], share.values[0]
    if not (share.is_tied_to(change) and old.value) or (old.measure, old.unit) != (new.measure, new.unit):
        return None
    stated = word.quantity or Quantity(Measure.PERCENT, table("words")["factors"][word.tag])
    moved = 100 * abs(new.value - old.value) / old.value
    if moved > 2.5 * stated.value:  # Nobody understates a gain so far, so it is the share of something else.
        return None
    slack = 2 + stated.value / (20 if word.quantity else 4)
    in_points = old.measure is Measure.PERCENT and stated.allows(abs(new.value - old.value))
    figures = {"first": change.values[0].written, "second": change.values[1].written, "stated": word.written}
    return Outcome(stated.allows(moved, slack) or in_points, figures | {"result": f"{moved:.0f}%"})


def within(nth: Entry, count: Entry) -> Outcome | None:
    """Three nights have no fourth, though they do have a fourth day."""
    limit = count.amounts[0]
    if limit.unit in ("minute", "hour"):
        return None
    most = limit.size / DAY + (nth.label != "night") if limit.unit else limit.value
    figures = {"first": count.values[0].written, "second": nth.values[0].written, "subject": nth.label}
    return Outcome(nth.amounts[0].value <= most or bool(limit.above), figures)


def _comes_to(whole: Entry, result: float, working: str, explained: bool) -> Outcome | None:
    total = whole.amounts[0]
    # A slip is near the truth. A figure that is far off is the total of something else.
    if not (explained or 0.6 * result <= total.value <= 1.5 * result):
        return None
    figures = {"working": working, "result": spelled(total._replace(value=result)), "stated": whole.values[0].written}
    return Outcome(explained or total.allows(result, result / 50), figures)
