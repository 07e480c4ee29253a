"""Entries about the same thing, found by lookup and put to the rules."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from telltale.facts.checks import CHECKS
from telltale.facts.checks.outcome import Doubt
from telltale.facts.ledger import Entry, Page
from telltale.facts.vocabulary import table
from telltale.text.ranges import Range

LONGEST_HALF = 250

_NEAREST = 16
"""How many entries on a subject are tried on each side, however far off they are. It keeps the work linear."""


class Half(NamedTuple):
    """One of two statements, in the offsets of its section."""

    section: int
    range: Range


@dataclass(frozen=True)
class Contradiction:
    halves: tuple[Half, Half]
    reason: str
    question: str
    source: str
    confidence: float | None
    doubt: Doubt | None = None
    """A doubtful pair is not shown, unless a language model confirms it."""
    shared_words: int = 0


class Comparison(NamedTuple):
    """A rule of `rules.toml`."""

    name: str
    topic: str
    against: str
    check: str
    reason: str
    question: str
    must_flag: Sequence[str]
    must_allow: Sequence[str]
    ahead: bool = False
    always: bool = False
    most_rivals: int = 1


class _Placed(NamedTuple):
    section: int
    start: int
    entry: Entry


_Index = Mapping[tuple[str, str], Sequence[_Placed]]
_position = itemgetter(0, 1)


@cache
def comparisons() -> list[Comparison]:
    def comparison(name: str, fields: dict[str, Any]) -> Comparison:
        topic = fields.get("topic", name)
        return Comparison(name, **{"topic": topic, "against": topic, **fields})

    return [comparison(*each) for each in table("rules")["rules"].items()]


def find_contradictions(pages: Mapping[int, Page]) -> list[Contradiction]:
    """Among one narrator's pages, by the numbers of their sections. No two have a sentence in common."""
    rules = defaultdict(list)
    for rule in comparisons():
        rules[rule.topic].append(rule)
    seekers = [
        (rule, _placed(number, entry))
        for number, page in pages.items()
        for entry in page.entries
        for rule in rules[entry.topic]
        if entry.known or rule.always
    ]
    wanted = {(rule.against, subject) for rule, seeker in seekers for subject in seeker.entry.subjects}
    index: dict[tuple[str, str], list[_Placed]] = defaultdict(list)
    for number, page in pages.items():
        for key in page.filed.keys() & wanted:
            index[key] += [_placed(number, each) for each in page.filed[key]]
    found = filter(None, (_contradiction(rule, seeker, index) for rule, seeker in seekers))
    return list(_distinct(sorted(found, key=lambda each: (bool(each.doubt), -each.shared_words))))


def _placed(section: int, entry: Entry) -> _Placed:
    return _Placed(section, entry.values[0].range.start, entry)


def _contradiction(rule: Comparison, seeker: _Placed, index: _Index) -> Contradiction | None:
    entry, check = seeker.entry, CHECKS[rule.check]
    tried = [(other, outcome) for other in _neighbours(rule, seeker, index) if (outcome := check(entry, other.entry))]
    if all(outcome.agrees for _, outcome in tried):
        return None

    def shared(other: _Placed) -> int:
        return len(other.entry.setting.stems & entry.setting.stems)

    other, outcome = max(tried, key=lambda pair: (not pair[1].agrees, not pair[1].doubt, shared(pair[0])))
    # The writer may have meant any entry that is as much like this one, or that stands near either of the two.
    rivals = [pair for pair in tried if shared(pair[0]) >= shared(other) or pair[0].section in (seeker[0], other[0])]
    if any(each.agrees for _, each in rivals):
        return None
    doubts = {
        Doubt.UNREAL: entry.unreal or other.entry.unreal,
        Doubt.CHANGE: entry.setting.reports_change or other.entry.setting.reports_change,
        Doubt.RIVALS: len({each.entry.values[0].meaning for each, _ in rivals}) > rule.most_rivals,
    }
    doubt = outcome.doubt or next((each for each, holds in doubts.items() if holds), None)
    reason, question = (each.format_map(outcome.figures) for each in (rule.reason, rule.question))
    halves = _halves(*sorted((seeker, other), key=_position))
    return Contradiction(
        halves, reason, question, f"rule:{rule.name}", table("rules")["confidence"][rule.check], doubt, shared(other)
    )


def _neighbours(rule: Comparison, seeker: _Placed, index: _Index) -> Iterator[_Placed]:
    """The entries on the same subject, the nearest first."""
    bound = (seeker.section, seeker.start if rule.topic == rule.against else seeker.entry.setting.range.end)
    for subject in seeker.entry.subjects:
        if filed := index.get((rule.against, subject)):
            place = bisect_left(filed, bound, key=_position)
            yield from reversed(filed[max(place - _NEAREST, 0) : place])
            yield from filed[place : place + _NEAREST * rule.ahead]


def _halves(first: _Placed, second: _Placed) -> tuple[Half, Half]:
    """Each statement's sentence, or where they share one, the two values."""
    in_one = first.section == second.section and first.entry.setting is second.entry.setting

    def half(placed: _Placed) -> Half:
        span = placed.entry.values[0].range if in_one else placed.entry.setting.range
        if span.end - span.start > LONGEST_HALF:
            near = [each.range for each in placed.entry.setting.terms]
            near = [
                each for each in near if max(placed.start - each.start, each.end - placed.start) <= LONGEST_HALF / 2
            ]
            span = Range(near[0].start, near[-1].end) if near else Range(placed.start, placed.start + LONGEST_HALF)
        return Half(placed.section, span)

    return half(first), half(second)


def _distinct(ranked: Sequence[Contradiction]) -> Iterator[Contradiction]:
    """Several rules may see one slip, and one slip may conflict with many statements."""
    taken: dict[int, list[Range]] = defaultdict(list)
    for each in ranked:
        if not any(span.overlaps(half.range) for half in each.halves for span in taken[half.section]):
            yield each
            for half in each.halves:
                taken[half.section].append(half.range)
