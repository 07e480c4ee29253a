"""Which entries each rule holds against which: those filed under the same key, however far off they are."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, starmap
from math import inf, log
from operator import itemgetter
from typing import Any, NamedTuple

from telltale.facts.ledger import REMEMBERED_SECTIONS, Entry, Page
from telltale.facts.vocabulary import table

_NEAREST = 16
"""How many entries on a subject a typed rule tries on each side. It keeps the work linear."""

_FEW = 6
"""A word or a kind of value that occurs more often than this in a text says less of what two entries share."""
_CROWD = 45
"""One that occurs this often is not looked up."""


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
    scored: bool = False


class Placed(NamedTuple):
    section: int
    start: int
    entry: Entry


position = itemgetter(0, 1)
_Key = tuple[str, str]
"""A topic, and what an entry on it is filed under."""


@cache
def comparisons() -> list[Comparison]:
    def comparison(name: str, fields: dict[str, Any]) -> Comparison:
        topic = fields.get("topic", name)
        return Comparison(name, **{"topic": topic, "against": topic, **fields})

    return [comparison(*each) for each in table("rules")["rules"].items()]


class _Sheet(NamedTuple):
    """A page's share of the index. An edit leaves most of them as they were."""

    seekers: Sequence[tuple[Comparison, Placed]]
    wanted: frozenset[_Key]
    filed: Mapping[_Key, Sequence[Placed]]


class Index:
    """Of one narrator's pages, by the numbers of their sections."""

    def __init__(self, pages: Mapping[int, Page]) -> None:
        sheets = list(starmap(_sheet, pages.items()))
        self.seekers = list(chain.from_iterable(each.seekers for each in sheets))
        """Each rule with each entry that it starts from."""
        wanted = set[_Key]().union(*(each.wanted for each in sheets))
        self._filed: dict[_Key, list[Placed]] = defaultdict(list)
        for sheet in sheets:
            for key in wanted.intersection(sheet.filed):
                self._filed[key] += sheet.filed[key]
        uses = Counter(chain.from_iterable(page.stems for page in pages.values()))
        crowds = ((key, max(len(filed), uses.get(key[1].rpartition(" ")[2], 0))) for key, filed in self._filed.items())
        self._costs = {key: log(crowd / _FEW) if crowd > _FEW else 0 for key, crowd in crowds if crowd < _CROWD}

    def neighbours(self, rule: Comparison, seeker: Placed) -> Iterator[Placed]:
        """The entries on the same subject, the nearest first."""
        bound = (seeker.section, seeker.start if rule.topic == rule.against else seeker.entry.setting.range.end)
        for subject in seeker.entry.subjects:
            if filed := self._filed.get((rule.against, subject)):
                place = bisect_left(filed, bound, key=position)
                yield from reversed(filed[max(place - _NEAREST, 0) : place])
                yield from filed[place : place + _NEAREST * rule.ahead]

    def suspects(self, rule: Comparison, seeker: Placed) -> dict[Placed, float]:
        """The entries for the scorer, each with what it loses if all that it shares is common in this text."""
        costs: dict[Placed, float] = {}
        for key in seeker.entry.keys:
            if (cost := self._costs.get((rule.against, key))) is not None:
                filed = self._filed[rule.against, key]
                for other in filed if rule.ahead else filed[: bisect_left(filed, position(seeker), key=position)]:
                    if cost < costs.get(other, inf):
                        costs[other] = cost
        return costs


@lru_cache(REMEMBERED_SECTIONS)
def _sheet(section: int, page: Page) -> _Sheet:
    @cache
    def placed(entry: Entry) -> Placed:
        return Placed(section, entry.values[0].range.start, entry)

    seekers = [
        (rule, placed(entry))
        for entry in page.entries
        for rule in comparisons()
        if rule.topic == entry.topic and (entry.known or rule.always or rule.scored)
    ]
    wanted = frozenset((rule.against, key) for rule, seeker in seekers for key in seeker.entry.keys)
    return _Sheet(seekers, wanted, {key: list(map(placed, filed)) for key, filed in page.filed.items()})
