"""Checks on entries that no pattern ties together. They do the arithmetic, and leave the rest to the scorer."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise

from telltale.facts.checks.outcome import Outcome
from telltale.facts.checks.sameness import are_one_word, equal
from telltale.facts.checks.sums import adds_up
from telltale.facts.checks.times import lasts, unless_part
from telltale.facts.ledger import Entry
from telltale.facts.terms import NAME, Term
from telltale.facts.vocabulary import vague_stems, word_list

_AMOUNTS = ("NUMBER", "MONEY", "SPAN", "PERCENT")
_CYCLES = ("CLOCK", "WEEKDAY", "MONTH")
_POINTS = (*_CYCLES, "DATE", "YEAR", "AGE")


def restated(later: Entry, earlier: Entry) -> Outcome | None:
    """Two values of one kind."""
    new, old = later.values[0], earlier.values[0]
    agrees = equal(new.quantity, old.quantity) if new.quantity and old.quantity else are_one_word(new, old)
    if agrees is None or later.setting == earlier.setting:
        return None
    if not agrees and _are_told_apart(later, earlier):
        return None
    weigh = _figure_cues if new.quantity else _name_cues if new.tag == NAME else None
    cues = weigh(later, earlier) if weigh and not agrees else []
    return None if cues is None else Outcome(agrees, {"first": old.written, "second": new.written}, cues=cues)


def spans(length: Entry, point: Entry) -> Outcome | None:
    """A length of time, and two points in time of which the second is in either sentence."""
    return max(_spans(length, point), key=lambda each: each.agrees, default=None)


def sums(total: Entry, parts: Entry) -> Outcome | None:
    """A figure, and a sentence with several that come to nearly as much."""
    if total.setting == parts.setting or not (outcome := adds_up(total, parts)):
        return None
    listed = [each for each in parts.values if each.tag in (parts.values[0].tag, "NUMBER")]
    sentence = parts.setting.terms
    links = [each.tag for each in sentence[: sentence.index(listed[-1])][-5:]]
    cues = [
        f"parts {min(len(listed), 4)}",
        f"parts {min(len(listed), 3)} end with and {'and' in links}",
        f"off by {min(int(10 * abs(sum(map(_value, listed)) / (_value(total.values[0]) or 1) - 1)), 4)}",
        f"even {max(map(_value, listed)) <= 4 * min(map(_value, listed))}",
    ]
    return outcome._replace(cues=cues, terms=[total.values[0], *listed])


def gainsaid(denial: Entry, deed: Entry) -> Outcome | None:
    """What is denied, and a clause that has its words without the denial."""
    denied = denial.about - vague_stems()
    shared = denied & deed.about
    if denial.setting == deed.setting or not shared or len(denied - deed.setting.stems) > len(shared):
        return None
    sentence = denial.setting.terms
    scope = [each for each in sentence[sentence.index(denial.values[0]) :] if denial.about.intersection(each.stems)]
    word = next(each for each in deed.values if shared.intersection(each.stems))
    if _is_anothers_deed(denial, word, deed):
        return None
    met = deed.context_of(word)
    negator, rest = denial.values[0].tag, denial.context_of(scope[-1])
    missing = min(len(denial.about - deed.setting.stems), 2)
    cues = [
        negator,
        f"{denial.context.before[0]} {negator}",
        f"{negator} shares {min(len(denial.about & deed.about), 3)} lacks {missing}",
        f"shares {min(len(denial.about & deed.about), 3)}",
        f"lacks {missing}",
        f"first word {not deed.about.isdisjoint(scope[0].stems)}",
        f"last word {not deed.about.isdisjoint(scope[-1].stems)}",
        f"denial ends {rest.after[0]}",
        f"word after {met.before[0]}",
        f"word after {met.before[1]} {met.before[0]}",
        f"word before {met.after[0]}",
        f"missing {len(denied - deed.setting.stems) > 0} {scope[0].tag in word_list('light')}",
        f"doers {denial.context.actor == met.actor}",
        f"added {min(len(met.clause - denial.setting.stems), 4)}",
        f"same form {any(each.tag == word.tag for each in scope)}",
    ]
    return Outcome(False, {"denial": denial.quote, "evidence": deed.quote}, cues=cues)


def _are_told_apart(later: Entry, earlier: Entry) -> bool:
    """By a name each, as a red coat from a blue scarf, or as "my two older brothers" from all three."""
    new, old = later.context, earlier.context
    if later.values[0].tag != NAME and new.names - old.sentence and old.names - new.sentence:
        return True
    if later.subjects[0] in ("colour", "material"):
        return bool(new.head - old.sentence and old.head - new.sentence)
    is_fewer = later.subjects[0] == "NUMBER" and _value(later.values[0]) < _value(earlier.values[0])
    return is_fewer and bool((new.modifiers | new.tail) - old.sentence)


def _is_anothers_deed(denial: Entry, verb: Term, deed: Entry) -> bool:
    """The narrator never missed a deadline, though the printer did."""
    said = [each.tag for each in deed.setting.terms]
    is_own = denial.context.actor == "i" and denial.values[0].tag in ("never", "not")
    doer = deed.setting.terms[: deed.setting.terms.index(verb)][-1:]
    is_verb = verb.tag.endswith("ed") or verb.tag in word_list("verbs")
    return is_own and is_verb and any(each.stems for each in doer) and {"i", "we", "me", "us"}.isdisjoint(said)


def _name_cues(later: Entry, earlier: Entry) -> list[str] | None:
    """None unless the names look alike or stand by the same word."""
    new, old = later.values[0], earlier.values[0]
    initial = new.stems[-1][0] == old.stems[-1][0]
    likeness = SequenceMatcher(None, new.written, old.written).ratio()
    if not (initial or likeness >= 0.5 or (later.context.lead | later.context.head) & earlier.context.near):
        return None
    parts = f"parts {min(len(new.stems), 2)} {min(len(old.stems), 2)}"
    return [f"likeness {int(5 * likeness)}", f"initial {initial}", parts]


def _figure_cues(later: Entry, earlier: Entry) -> list[str] | None:
    """None if a third figure explains the second. Small counts often do that by chance, so for them it is a cue."""
    new, old = later.amounts[0], earlier.amounts[0]
    tag, reckoned = later.values[0].tag, _is_reckoned(later, earlier)
    if reckoned and tag != "NUMBER":
        return None
    cues = [f"units {new.unit == old.unit}", f"reckoned {reckoned}", f"grows {new.size > old.size}"]
    low, high = sorted((new.size, old.size))
    return [*cues, f"ratio {int(min(high / (low or 1), 5))}"] if tag in _AMOUNTS else cues


def _is_reckoned(later: Entry, earlier: Entry) -> bool:
    """Whether a figure in their sentences leads from one value to the other, as in "in 2020, ten years on"."""
    new, old = later.values[0], earlier.values[0]
    low, high = sorted((_value(new), _value(old)))

    def leads(third: Term) -> bool:
        if later.subjects[0] in _POINTS:
            outcome = lasts(old, new, third) if third.tag in ("SPAN", "AGE", "NUMBER") else None
            return bool(outcome and outcome.agrees)
        is_sum = third.tag == new.tag and high == low + _value(third)
        return is_sum or (third.tag in ("NUMBER", "SPAN") and high == low * _value(third))

    thirds = (each for entry in (later, earlier) for each in entry.setting.terms if each is not entry.values[0])
    return any(leads(each) for each in thirds if each.quantity)


def _spans(length: Entry, point: Entry) -> Iterator[Outcome]:
    stated, own = length.values[0], point.values[0]
    for setting in dict.fromkeys((length.setting, point.setting)):
        beside = setting == point.setting
        for link, partner in pairwise(setting.terms):
            if partner.tag != own.tag or partner.quantity == own.quantity or (beside and partner.range < own.range):
                continue
            start, end = (own, partner) if own.tag in _CYCLES else sorted((own, partner), key=_value)
            if outcome := unless_part(lasts(start, end, stated), length, point):
                cues = [
                    f"beside the point {beside}",
                    f"one sentence {length.setting == point.setting}",
                    f"partner after {'word' if link.stems else link.tag}",
                    f"rises {start is own}",
                ]
                yield outcome._replace(cues=[*cues, *outcome.cues], terms=[stated, own, partner])


def _value(term: Term) -> float:
    return term.quantity.value if term.quantity else 0
