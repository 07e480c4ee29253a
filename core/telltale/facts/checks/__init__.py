"""Whether two entries can both be true. A check answers None if they speak of different things."""

from collections.abc import Callable, Mapping

from telltale.facts.checks import loose, sameness, sums, times
from telltale.facts.checks.outcome import Outcome
from telltale.facts.ledger import Entry

CHECKS: Mapping[str, Callable[[Entry, Entry], Outcome | None]] = {
    "same": sameness.same,
    "denied": sameness.denied,
    "adds_up": sums.adds_up,
    "divides": sums.divides,
    "multiplies": sums.multiplies,
    "changes_by": sums.changes_by,
    "within": sums.within,
    "between": times.between,
    "since": times.since,
    "until": times.until,
    "lived": times.lived,
    "after": times.after,
    "weekdays": times.weekdays,
    "calendar": times.calendar,
    "restated": loose.restated,
    "spans": loose.spans,
    "sums": loose.sums,
    "gainsaid": loose.gainsaid,
}
