"""Of the pairs that a rule looks up, those that conflict."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from telltale.facts.changes import is_explained
from telltale.facts.checks import CHECKS
from telltale.facts.checks.outcome import Doubt, Outcome
from telltale.facts.ledger import Entry, Page
from telltale.facts.lookup import Comparison, Index, Placed, Seeker, position
from telltale.facts.scorer import score
from telltale.facts.searches import Searches
from telltale.facts.vocabulary import table
from telltale.text.ranges import Range

LONGEST_HALF = 250

_WORTH_ASKING = -2
"""The lowest score of a doubtful pair. From zero up a pair is shown."""
_MARGIN = 2
"""How far a conflict must outscore an entry that agrees."""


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
    rank: float = 0
    """The higher, the likelier: its score, or if patterns tie it together, one more than the words that it shares."""


class _Conflict(NamedTuple):
    other: Placed
    outcome: Outcome
    doubt: Doubt | None
    rank: float


class _Judged(NamedTuple):
    score: float
    other: Placed
    outcome: Outcome


def find_contradictions(pages: Mapping[int, Page]) -> list[Contradiction]:
    """Among one narrator's pages, by the numbers of their sections. No two have a sentence in common."""
    with _SEARCHES.of(pages) as searched:
        found = [_contradiction(*seeker, each) for seeker, each in searched.items() if isinstance(each, _Conflict)]
        judged = [(*seeker, tried) for seeker, tried in searched.items() if isinstance(tried, list)]
        settled = {each.halves for each in found if not each.doubt}  # A typed rule gives the plainer reason.
        found += [each for each in _scored(judged) if each.halves not in settled]
    return list(_distinct(sorted(found, key=lambda each: (bool(each.doubt), -each.rank))))


def _search(seekers: Sequence[Seeker], index: Index) -> Iterator[_Conflict | list[_Judged] | None]:
    for rule, seeker in seekers:
        yield _judged(rule, seeker, index) if rule.scored else _typed(rule, seeker, index)


_SEARCHES = Searches(_search)


def _typed(rule: Comparison, seeker: Placed, index: Index) -> _Conflict | None:
    entry, check = seeker.entry, CHECKS[rule.check]
    tried = [(other, outcome) for other in index.neighbours(rule, seeker) if (outcome := check(entry, other.entry))]
    if all(outcome.agrees for _, outcome in tried):
        return None

    def shared(other: Placed) -> int:
        return len(other.entry.setting.stems & entry.setting.stems)

    other, outcome = max(tried, key=lambda pair: (not pair[1].agrees, not pair[1].doubt, shared(pair[0])))
    # The writer may have meant any entry that is as much like this one, or that stands near either of the two.
    near = (seeker.section, other.section)
    rivals = [pair for pair in tried if shared(pair[0]) >= shared(other) or pair[0].section in near]
    if any(each.agrees for _, each in rivals):
        return None
    doubts = {
        Doubt.UNREAL: entry.unreal or other.entry.unreal,
        Doubt.RIVALS: len({each.entry.values[0].meaning for each, _ in rivals}) > rule.most_rivals,
    }
    doubt = outcome.doubt or next((each for each, holds in doubts.items() if holds), None)
    return _Conflict(other, outcome, doubt, 1 + shared(other))


def _scored(judged: Sequence[tuple[Comparison, Placed, list[_Judged]]]) -> Iterator[Contradiction]:
    # Figures that add up with others near them are accounted for.
    reckoned = {
        (each.section, each.locate(term.range).start)
        for _, seeker, tried in judged
        for _, other, outcome in tried
        if outcome.agrees and other.section == seeker.section
        for each in (seeker, other)
        for term in outcome.terms
        if term in each.entry.setting.terms
    }
    for rule, seeker, tried in judged:
        best, other, outcome = max(tried, key=lambda each: each.score)
        if best < _WORTH_ASKING:
            continue
        is_agreed = any(each.outcome.agrees and each.score > best - _MARGIN for each in tried)
        is_reckoned = [position(each) in reckoned for each in (seeker, other)]
        if not is_agreed and not (is_reckoned[0] or (is_reckoned[1] and outcome.terms)):
            yield _contradiction(
                rule, seeker, _Conflict(other, outcome, Doubt.LOOSE if best < 0 else outcome.doubt, best)
            )


def _judged(rule: Comparison, seeker: Placed, index: Index) -> list[_Judged]:
    """A mere agreement counts only against a conflict of the same seeker, while arithmetic counts for others too."""
    tried = [
        _Judged(found[0] - cost, other, found[1])
        for other, cost in index.suspects(rule, seeker).items()
        if (found := _weighed(rule.check, seeker.entry, other.entry))
    ]
    matters = any(each.outcome.terms if each.outcome.agrees else each.score >= _WORTH_ASKING for each in tried)
    return tried if matters else []


@lru_cache(50_000)  # After an edit, only the pairs with an entry in the edited sentence are new.
def _weighed(check: str, entry: Entry, other: Entry) -> tuple[float, Outcome] | None:
    """None if the pair is too unlikely to be shown, asked about, or held against another."""
    if not (outcome := CHECKS[check](entry, other)):
        return None
    weight = score(check, entry, other, outcome.cues)
    return (weight, outcome) if outcome.agrees or weight >= _WORTH_ASKING else None


def _contradiction(rule: Comparison, seeker: Placed, conflict: _Conflict) -> Contradiction:
    other, outcome, doubt, rank = conflict
    reason, question = (each.format_map(outcome.figures) for each in (rule.reason, rule.question))
    first, second = sorted((seeker, other), key=position)
    if is_explained(rule.check, tuple(outcome.cues), first.entry, second.entry):
        doubt = Doubt.CHANGE
    confidence = table("rules")["confidence"]["scored" if rule.scored else "typed"]
    return Contradiction(_halves(first, second), reason, question, f"rule:{rule.name}", confidence, doubt, rank)


def _halves(first: Placed, second: Placed) -> tuple[Half, Half]:
    """Each statement's sentence, or where they share one, the two values."""
    in_one = first.section == second.section and first.sentence == second.sentence

    def half(placed: Placed) -> Half:
        value, terms = placed.locate(placed.entry.values[0].range), placed.entry.setting.terms
        span = value if in_one else placed.sentence
        if span.end - span.start > LONGEST_HALF:
            near = [placed.locate(each.range) for each in terms]
            near = [each for each in near if max(value.start - each.start, each.end - value.start) <= LONGEST_HALF / 2]
            span = Range(near[0].start, near[-1].end) if near else Range(value.start, value.start + LONGEST_HALF)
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
