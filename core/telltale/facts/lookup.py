"""Which entries each rule holds against which: those filed under the same key, however far off they are."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, starmap
from math import inf, log
from operator import itemgetter
from typing import Any, NamedTuple

from telltale.facts.ledger import REMEMBERED_SECTIONS, Entry, Page
from telltale.facts.vocabulary import table
from telltale.text.ranges import Range

_NEAREST = 16
"""How many entries on a subject a typed rule tries on each side. It keeps the work linear."""

_FEW = 6
"""A word or a kind of value that occurs more often than this in a text says less of what two entries share."""
_CROWD = 45
"""One that occurs this often is not looked up."""
_REMEMBERED_KEYS = 16_384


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
    """Of its value, in the section."""
    entry: Entry

    @property
    def sentence(self) -> Range:
        return self.locate(Range(0, len(self.entry.setting.text)))

    def locate(self, span: Range) -> Range:
        """Where a range of its sentence lies in the section."""
        return span.shifted(self.start - self.entry.values[0].range.start)


position = itemgetter(0, 1)
_Key = tuple[str, str]
"""A topic, and what an entry on it is filed under."""


@cache
def comparisons() -> list[Comparison]:
    def comparison(name: str, fields: dict[str, Any]) -> Comparison:
        topic = fields.get("topic", name)
        return Comparison(name, **{"topic": topic, "against": topic, **fields})

    return [comparison(*each) for each in table("rules")["rules"].items()]


@dataclass(frozen=True, eq=False)
class _Share:
    """A page's share of the index. An edit leaves most of them as they were."""

    seekers: Sequence[tuple[Comparison, Placed]]
    wanted: Mapping[_Key, Sequence[tuple[Comparison, Placed]]]
    """The seekers, by what they look up."""
    filed: Mapping[_Key, Sequence[Placed]]
    keys: frozenset[_Key]
    """Of both."""


_Test = Callable[[str, Entry, Entry, float], bool]
"""Of a check, a seeker, a suspect, and what that suspect loses."""


class Index:
    """Of one narrator's pages, by the numbers of their sections."""

    def __init__(self, pages: Mapping[int, Page]) -> None:
        shares = list(starmap(_share, pages.items()))
        self.seekers = list(chain.from_iterable(each.seekers for each in shares))
        """Each rule with each entry that it starts from."""
        self._uses = Counter(chain.from_iterable(page.stems for page in pages.values()))
        self._holders: dict[_Key, list[_Share]] = defaultdict(list)
        wanted = set[_Key]().union(*(each.wanted for each in shares))
        wanted &= set[_Key]().union(*(each.filed for each in shares))
        for share in shares:
            for key in share.keys & wanted:
                self._holders[key].append(share)

    def hopeful(self, test: _Test) -> set[Placed]:
        """The seekers that have a suspect which passes the test. Only the keys of an edited page are tried again."""
        found = (_hopeful(key, self._used(key), test, *shares) for key, shares in self._holders.items())
        return set(chain.from_iterable(found))

    def neighbours(self, rule: Comparison, seeker: Placed) -> Iterator[Placed]:
        """The entries on the same subject, the nearest first."""
        bound = (seeker.section, seeker.start if rule.topic == rule.against else seeker.sentence.end)
        for subject in seeker.entry.subjects:
            filed = self._filed((rule.against, subject))
            place = bisect_left(filed, bound, key=position)
            yield from reversed(filed[max(place - _NEAREST, 0) : place])
            yield from filed[place : place + _NEAREST * rule.ahead]

    def suspects(self, rule: Comparison, seeker: Placed) -> dict[Placed, float]:
        """The entries for the scorer, each with what it loses if all that it shares is common in this text."""
        costs: dict[Placed, float] = {}
        for key in ((rule.against, each) for each in seeker.entry.keys):
            filed = self._filed(key)
            if (cost := _cost(filed, self._used(key))) is not None:
                for other in _reached(rule, seeker, filed):
                    costs[other] = min(cost, costs.get(other, inf))
        return costs

    def _filed(self, key: _Key) -> Sequence[Placed]:
        return _filed(key, *self._holders.get(key, ()))

    def _used(self, key: _Key) -> int:
        return self._uses.get(key[1].rpartition(" ")[2], 0)


def _cost(filed: Sequence[Placed], used: int) -> float | None:
    crowd = max(len(filed), used)
    return None if crowd >= _CROWD else log(crowd / _FEW) if crowd > _FEW else 0


def _reached(rule: Comparison, seeker: Placed, filed: Sequence[Placed]) -> Sequence[Placed]:
    return filed if rule.ahead else filed[: bisect_left(filed, position(seeker), key=position)]


@lru_cache(_REMEMBERED_KEYS)
def _filed(key: _Key, *shares: _Share) -> Sequence[Placed]:
    return [each for share in shares for each in share.filed.get(key, ())]


@lru_cache(_REMEMBERED_KEYS)
def _hopeful(key: _Key, used: int, test: _Test, *shares: _Share) -> Sequence[Placed]:
    if (cost := _cost(filed := _filed(key, *shares), used)) is None:
        return ()
    return [
        seeker
        for share in shares
        for rule, seeker in share.wanted.get(key, ())
        if rule.scored
        if any(test(rule.check, seeker.entry, each.entry, cost) for each in _reached(rule, seeker, filed))
    ]


@lru_cache(REMEMBERED_SECTIONS)
def _share(section: int, page: Page) -> _Share:
    def placed(at: int, entry: Entry) -> Placed:
        return Placed(section, at + entry.values[0].range.start, entry)

    entries = list(starmap(placed, page.entries))
    seekers = [
        (rule, each)
        for each in entries
        for rule in comparisons()
        if rule.topic == each.entry.topic and (each.entry.known or rule.always or rule.scored)
    ]
    wanted, filed = defaultdict(list), defaultdict(list)
    for rule, seeker in seekers:
        for key in seeker.entry.keys:
            wanted[rule.against, key].append((rule, seeker))
    for each in (*starmap(placed, page.deeds), *entries):
        for key in each.entry.keys:
            filed[each.entry.topic, key].append(each)
    return _Share(seekers, dict(wanted), dict(filed), frozenset({*wanted, *filed}))
