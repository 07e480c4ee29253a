"""Which entries each rule holds against which: those filed under the same key, however far off they are."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, starmap
from math import inf, log
from operator import attrgetter, itemgetter
from typing import Any, Literal

from telltale.facts.ledger import Entry, Page
from telltale.facts.vocabulary import table, word_list
from telltale.text.ranges import Range, shared_length

_NEAREST = 16
"""How many entries on a subject a typed rule tries on each side. It keeps the work linear."""

_FEW = 6
"""A word or a kind of value that occurs more often than this in a text says less of what two entries share."""
_CROWD = 45
"""One that occurs this often is not looked up."""
_BLANK = Page((), (), (), ())


@dataclass(frozen=True, eq=False)
class Comparison:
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

    def starts_from(self, placed: "Placed") -> bool:
        return placed.entry.known or self.always or self.scored


@dataclass(eq=False, slots=True)
class Placed:
    """An entry in its place. Its index moves it when an edit comes before it."""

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


position = attrgetter("section", "start")
Seeker = tuple[Comparison, Placed]
_Key = tuple[str, str, str]
"""A topic, the kind of value where a word near it is filed, and that word or else the subject."""


@cache
def comparisons() -> list[Comparison]:
    def comparison(name: str, fields: dict[str, Any]) -> Comparison:
        topic = fields.get("topic", name)
        return Comparison(name, **{"topic": topic, "against": topic, **fields})

    return [comparison(*each) for each in table("rules")["rules"].items()]


@cache
def _rules(side: Literal["topic", "against"], topic: str) -> list[Comparison]:
    return [each for each in comparisons() if getattr(each, side) == topic]


class Index:
    """Of one narrator's pages, by the numbers of their sections."""

    def __init__(self, pages: Mapping[int, Page]) -> None:
        self.pages: Mapping[int, Page] = {}
        self._placed: dict[int, list[Placed]] = {}
        self._seekers: dict[int, list[Seeker]] = {}
        self._filed: dict[_Key, list[Placed]] = {}
        self._uses: Counter[str] = Counter()
        self.update(pages)

    @property
    def seekers(self) -> list[Seeker]:
        """Each rule with each entry that it starts from."""
        return list(chain.from_iterable(map(self._seekers.__getitem__, self.pages)))

    def update(self, pages: Mapping[int, Page]) -> set[Seeker]:
        """Hold these pages instead. Returns the seekers that are new, or that may now find something else."""
        sections = sorted({section for section, _ in self.pages.items() ^ pages.items()})
        uses = Counter(each for section in sections for each in pages.get(section, _BLANK).stems)
        uses.subtract(Counter(each for section in sections for each in self.pages.get(section, _BLANK).stems))
        recounted = {word: change for word, change in uses.items() if change}
        crowds = {key: self._crowd(key) for key in self._filed if key[2] in recounted}
        new: set[Placed] = set()
        for section in sections:
            gone, added = self._replace(section, pages.get(section, _BLANK))
            new.update(added)
            for change, placed in ((self._unfile, gone), (self._file, added)):
                for each in placed:
                    for key in _keys(each.entry.topic, each.entry):
                        crowds.setdefault(key, self._crowd(key))
                        change(key, each)
        self._uses.update(recounted)
        self.pages = pages
        return set(chain(_seekers(new), *starmap(self._affected, crowds.items())))

    def neighbours(self, rule: Comparison, seeker: Placed) -> Iterator[Placed]:
        """The entries on the same subject, the nearest first."""
        bound = (seeker.section, seeker.start if rule.topic == rule.against else seeker.sentence.end)
        for subject in seeker.entry.subjects:
            filed = self._filed.get((rule.against, "", subject), ())
            place = bisect_left(filed, bound, key=position)
            yield from reversed(filed[max(place - _NEAREST, 0) : place])
            yield from filed[place : place + _NEAREST * rule.ahead]

    def suspects(self, rule: Comparison, seeker: Placed) -> dict[Placed, float]:
        """The entries for the scorer, each with what it loses if all that it shares is common in this text."""
        costs: dict[Placed, float] = {}
        for key in _keys(rule.against, seeker.entry):
            if (filed := self._filed.get(key)) and (crowd := self._crowd(key)) < _CROWD:
                cost = log(crowd / _FEW)
                for other in filed if rule.ahead else filed[: bisect_left(filed, position(seeker), key=position)]:
                    costs[other] = min(cost, costs.get(other, inf))
        return costs

    def _file(self, key: _Key, placed: Placed) -> None:
        insort(self._filed.setdefault(key, []), placed, key=position)

    def _unfile(self, key: _Key, placed: Placed) -> None:
        filed = self._filed[key]
        del filed[filed.index(placed, bisect_left(filed, placed.section, key=attrgetter("section")))]
        if not filed:
            del self._filed[key]

    def _replace(self, section: int, page: Page) -> tuple[list[Placed], list[Placed]]:
        """The entries that a section loses and gains. Those before and after them stay, at their new offsets."""
        old = self._placed.get(section, [])
        stated = sorted([*page.entries, *page.deeds], key=itemgetter(0))
        new = [Placed(section, at + entry.values[0].range.start, entry) for at, entry in stated]
        before, after = ([each.entry for each in side] for side in (old, new))
        head = shared_length(before, after)
        tail = shared_length(before[head:][::-1], after[head:][::-1])
        for number in (*range(head), *range(-tail, 0)):
            old[number].start, new[number] = new[number].start, old[number]
        self._placed[section], self._seekers[section] = new, list(_seekers(new))
        return old[head : len(old) - tail], new[head : len(new) - tail]

    def _crowd(self, key: _Key) -> int:
        return min(max(len(self._filed.get(key, ())), self._uses.get(key[2], 0), _FEW), _CROWD)

    def _affected(self, key: _Key, crowd: int) -> Iterator[Seeker]:
        """Those that look up a key, which had this crowd before it changed."""
        is_crowded = crowd == self._crowd(key) == _CROWD
        for rule in _rules("against", key[0]):
            if not (rule.scored and is_crowded):
                filed = self._filed.get((rule.topic, *key[1:]), ())
                yield from ((rule, each) for each in filed if rule.starts_from(each))


def _seekers(placed: Iterable[Placed]) -> Iterator[Seeker]:
    return ((rule, each) for each in placed for rule in _rules("topic", each.entry.topic) if rule.starts_from(each))


def _keys(topic: str, entry: Entry) -> list[_Key]:
    """Its subjects. One that says no more than "a number" is also filed with each word near the value."""
    words = sorted(entry.context.near) if entry.topic in word_list("loose") else ()
    return [
        *((topic, "", subject) for subject in entry.subjects),
        *((topic, subject, word) for subject in entry.subjects for word in words),
    ]
