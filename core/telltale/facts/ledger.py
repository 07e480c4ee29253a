"""What the narrator states in one section, filed by subject. A term's offsets are its sentence's own."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from itertools import groupby, takewhile
from math import inf
from typing import NamedTuple

from telltale.facts.context import Context, context, ends_clause, signs
from telltale.facts.patterns import Line
from telltale.facts.quantities import Quantity
from telltale.facts.terms import NAME, Term, stems, terms
from telltale.facts.vocabulary import table, word_list
from telltale.report import Fact
from telltale.text.parsed import NOT_ENGLISH, Section
from telltale.text.ranges import Range, overlapping

_REMEMBERED_SECTIONS = 1024
_REMEMBERED_SENTENCES = 16_384
_PHRASE_TERMS = 7
_DEEDS = ("{we} <subject: _+>", "({my} | the) {word}? <subject: {amenities}> !({word})")
_PARAGRAPH_BREAK = re.compile(r"\n *\n")


class Statement(NamedTuple):
    """One way of stating something, as `statements.toml` gives it."""

    topic: str
    values: str
    patterns: Sequence[str]
    unless: Sequence[str] = ()
    subject: str = ""
    known: bool = False
    denies: bool = False
    between: Sequence[float] = (0, inf)


@dataclass(frozen=True)
class Setting:
    """The sentence in which something is stated. Wherever it stands, the same words are the same sentence."""

    text: str
    terms: Sequence[Term] = field(compare=False)
    stems: frozenset[str] = field(compare=False)
    has_name: bool = field(compare=False)
    reports_change: bool = field(compare=False)
    readings: dict[Range, set[str]] = field(default_factory=dict, compare=False)
    """For each value, the topics under which the patterns have put it."""

    @cached_property
    def signs(self) -> frozenset[str]:
        return signs(self.terms)


@dataclass(frozen=True, eq=False)
class Entry:
    topic: str
    subjects: Sequence[str]
    """What it is looked up by."""
    values: Sequence[Term]
    """What is stated, then any other quantities that belong to it."""
    setting: Setting
    about: frozenset[str] = frozenset()
    """The stems that tell this subject from others like it, as in "spare bedroom"."""
    owner: str = ""
    label: str = ""
    """The subject as the writer has it."""
    known: bool = False
    """Whether it speaks of something that the reader has met: "all four bedrooms", but not "four bedrooms"."""
    unreal: bool = False
    """Whether it is only supposed, denied, or said by another."""
    reading: str = ""
    """Its topic, with the subject if the pattern and not the writer named it."""

    @property
    def amounts(self) -> list[Quantity]:
        return [each.quantity for each in self.values if each.quantity]

    @cached_property
    def context(self) -> Context:
        return self.context_of(self.values[0])

    def context_of(self, term: Term) -> Context:
        return context(self.setting.terms, self.setting.terms.index(term))

    @property
    def readings(self) -> set[str]:
        return self.setting.readings.get(self.values[0].range, set())

    def may_share_owner(self, other: "Entry") -> bool:
        return not (self.owner and other.owner) or self.owner == other.owner

    def is_tied_to(self, other: "Entry") -> bool:
        """Whether anything suggests that this speaks of what the other does."""
        return self.known or self.setting == other.setting or len(self.setting.stems & other.setting.stems) > 1

    @property
    def phrase(self) -> Range:
        """The words around the value, within its clause."""
        sentence = self.setting.terms
        start = end = focus = sentence.index(self.values[0])
        while start > max(focus - _PHRASE_TERMS, 0) and not ends_clause(sentence[start - 1]):
            start -= 1
        while end + 1 < min(focus + _PHRASE_TERMS, len(sentence)) and not ends_clause(sentence[end + 1]):
            end += 1
        return Range(sentence[start].range.start, sentence[end].range.end)

    @property
    def quote(self) -> str:
        return " ".join(self.phrase.of(self.setting.text).split())


@dataclass(frozen=True, eq=False)
class Page:
    """A section's share of the ledger."""

    entries: Sequence[tuple[int, Entry]]
    """Each with where its sentence starts."""
    deeds: Sequence[tuple[int, Entry]]
    """With the clauses. They are looked up, but no rule starts from them."""
    facts: Sequence[Fact]
    """The entries as a writer sees them: one for each value."""
    stems: Sequence[str]
    """Those of each sentence."""


class _Stated(NamedTuple):
    """A sentence's share of a page."""

    setting: Setting
    entries: Sequence[Entry]
    deeds: Sequence[Entry]
    facts: Sequence[Fact]
    names_change: bool


@lru_cache(_REMEMBERED_SECTIONS)
def read_page(section: Section) -> Page:
    read: list[tuple[int, _Stated]] = []
    changed, end = False, 0
    for span, _ in () if NOT_ENGLISH in section.limits else section.sentences:
        others = tuple(each.shifted(-span.start) for each in overlapping(section.others, span))
        follows_change = changed and not _PARAGRAPH_BREAK.search(section.prose, end, span.start)
        stated = _read(span.of(section.text), span.of(section.prose), others, follows_change)
        read.append((span.start, stated))
        changed, end = stated.names_change, span.end
    return Page(
        [(at, each) for at, stated in read for each in stated.entries],
        [(at, each) for at, stated in read for each in stated.deeds],
        [replace(each, start=at + each.start, end=at + each.end) for at, stated in read for each in stated.facts],
        [each for _, stated in read for each in stated.setting.stems],
    )


@lru_cache(_REMEMBERED_SENTENCES)
def _read(text: str, prose: str, others: Sequence[Range], follows_change: bool) -> _Stated:
    """An edit leaves the other sentences their very entries, and so all that is remembered of those."""
    found = terms(prose, others)
    changed = Line(found).has(["{changed}"])
    setting = Setting(text, found, stems(found), any(each.tag == NAME for each in found), changed or follows_change)
    entries, facts = [], []
    for focus, term in enumerate(found):
        stated = list(_entries(setting, focus)) if term.tag in _statements() else []
        entries += stated
        facts += _fact(stated)
        if readings := {each.reading for each in stated if each.topic not in word_list("loose")}:
            setting.readings[term.range] = readings
    return _Stated(setting, entries, list(_deeds(setting)), facts, changed)


def forget() -> None:
    """So that a test or a benchmark can read a text as if for the first time."""
    read_page.cache_clear()
    _read.cache_clear()


def _entries(setting: Setting, focus: int) -> Iterator[Entry]:
    term, line = setting.terms[focus], Line(setting.terms, focus)
    stated = set()
    for statement in _statements()[term.tag]:
        if term.quantity and not statement.between[0] <= term.quantity.value <= statement.between[1]:
            continue
        if (statement.topic, statement.subject) in stated or (found := line.find(statement.patterns)) is None:
            continue
        if not line.has(statement.unless):
            stated.add((statement.topic, statement.subject))
            named = found.get("subject", ())
            yield Entry(
                statement.topic,
                [statement.subject] if statement.subject else sorted(stems(named)) or _measures((named or [term])[0]),
                [term, *(each for each in found.get("with", ()) if each.quantity and each is not term)],
                setting,
                stems([*found.get("about", ()), *named]),
                _owner(found.get("owner", ())),
                " ".join(each.written for each in named if each.stems) or statement.subject,
                statement.known or "known" in found,
                line.has(["{supposed}"] if statement.denies else ["{supposed}", "{negated}"]),
                f"{statement.topic} {statement.subject}".strip(),
            )


def _measures(term: Term) -> list[str]:
    """What has no subject is filed for arithmetic, under the kind of quantity that it could be reckoned with."""
    unit = term.quantity.unit if term.quantity else ""
    measures: list[str] = table("words")["measured_by"][unit].split() if term.tag == "SPAN" else [term.tag]
    return measures


def _owner(found: Sequence[Term]) -> str:
    """Whose a thing is, or who acts. Empty if the text does not say."""
    named = [word_list("owners").get(each.tag) or "".join(each.stems[-1:]) for each in found]
    return next(filter(None, reversed(named)), "")


def _deeds(setting: Setting) -> Iterator[Entry]:
    """What a "never" elsewhere may deny: the narrator's own deeds, and for the scorer whatever a clause affirms."""
    for _, members in groupby(setting.terms, ends_clause):
        clause = list(members)
        real = list(takewhile(lambda each: each.tag not in word_list("unreal"), clause))
        if real == clause and (found := Line(clause).find(_DEEDS)):
            yield Entry("deed", sorted(stems(found["subject"])), found["subject"], setting)
        if words := [each for each in real if each.stems]:
            yield Entry("clause", sorted(stems(words)), words, setting, stems(words))


def _fact(stated: Sequence[Entry]) -> list[Fact]:
    """The most telling of the entries on one value."""
    headings = word_list("headings")
    if not (listed := [each for each in stated if each.topic in headings and not each.unreal]):
        return []
    entry = max(listed, key=lambda each: (bool(each.about), bool(each.label)))
    span, subject = entry.phrase, entry.label if entry.about else None
    return [Fact(headings[entry.topic], *span, span.of(entry.setting.text), entry.values[0].written, subject)]


@cache
def _statements() -> dict[str, list[Statement]]:
    """By the tag of the term that each asks about."""
    by_tag = defaultdict(list)
    for topic, ways in table("statements").items():
        for statement in (Statement(topic, **way) for way in ways):
            for value in statement.values.split():
                for tag in word_list(value.strip("{}")) if value.startswith("{") else [value]:
                    by_tag[tag].append(statement)
    return dict(by_tag)
