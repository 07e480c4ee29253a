"""Counts, prices, durations, dates and times, however they are written."""

import re
from collections.abc import Iterator
from datetime import date
from enum import StrEnum, auto
from functools import cache
from typing import NamedTuple

from telltale.facts.vocabulary import any_of, table, word_list
from telltale.text.ranges import Range

HOUR = 60
DAY = 24 * HOUR
YEAR = 365 * DAY
MINUTES = {"minute": 1, "hour": HOUR, "night": DAY, "day": DAY, "week": 7 * DAY, "month": YEAR / 12, "year": YEAR}
NEW_YEAR = date(2000, 1, 1)
"""Dates count their days from here. It is a leap year, so that each has a place."""
LEAP_DAY = 59


class Measure(StrEnum):
    """What a quantity is. Where two would fit the same words, the first wins."""

    MONEY = auto()
    PERCENT = auto()
    DATE = auto()
    AGE = auto()
    CLOCK = auto()
    SPAN = auto()
    YEAR = auto()
    NTH = auto()
    NUMBER = auto()
    WEEKDAY = auto()
    MONTH = auto()


class Quantity(NamedTuple):
    measure: Measure
    value: float
    """A span counts its own unit, a time of day minutes, a date days from New Year, and a weekday days from Monday."""
    unit: str = ""
    """A currency or a unit of time. A year that has its month says `month`, and a time with a.m. or p.m. `day`."""
    below: float = 0
    above: float = 0
    """How far "about", "over" or "nearly" lets the truth lie on either side."""

    @property
    def size(self) -> float:
        """The value, or for a span its minutes."""
        return self.value * MINUTES[self.unit] if self.measure is Measure.SPAN else self.value

    def allows(self, value: float, tolerance: float = 0) -> bool:
        return -self.below - tolerance - 1e-6 <= value - self.value <= self.above + tolerance + 1e-6


_SMALL = r"(?:{tens}(?:[- ]{ones})?|{teens}|{ones})\b"
_SPELLED = rf"(?:a|{_SMALL}) (?:hundred|thousand|million)\b(?: (?:and )?{_SMALL}(?: hundred\b)?){{0,2}}"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,12})(?:\.\d{1,4})?(?!\d)(?:k\b| (?:million|thousand)\b)?"
_NUMBER = rf"(?:{_DIGITS}|(?:half a|a|{_SMALL}) dozen\b|{_SPELLED}|{_SMALL})"
_NTH = r"(?:(?:{tens}[- ])?{ordinals}|\d{1,3}(?:st|nd|rd|th))\b"
_MONTH = r"(?!(?-i:may|mar|jan|august\b))(?:{months})\b"
_OF_MONTH = rf"(?:{_NTH}|[0-3]?\d\b(?![:,.]\d))"
_HOUR = r"(?:[012]?\d(?!\d)|(?:{ones}|ten|eleven|twelve)\b)"
_HALF_OF_DAY = r"(?: ?[ap]\.?m\b| (?:in the|that|this) (?:morning|afternoon|evening)| at night)"
_LOOSE_CLOCK = (
    rf"(?:(?<=\bat )|(?<=\bby )|(?<=til )|(?<=till ))(?:\d\d?\.[0-5]\d\b|{_HOUR}[- ](?:thirty|fifteen|forty-five)"
    rf"|(?!one){_HOUR}(?=[,.;](?!\d)| (?:and|but|on|sharp|with|for|when)\b))"
)
_FORMS = {
    Measure.MONEY: rf"[$£€] ?{_NUMBER}(?:m\b)?|{_NUMBER}[- ]{{currencies}}\b"
    rf"|(?<!lost )(?<!gained )(?<!weighs )(?<!weighed )(?<!lose ){_NUMBER} pounds\b(?! of| heavier| lighter)",
    Measure.PERCENT: rf"{_NUMBER} ?(?:%|per ?cent\b)",
    Measure.DATE: rf"{_MONTH} (?:the )?{_OF_MONTH}|{_OF_MONTH} (?:of )?{_MONTH}",
    Measure.AGE: rf"{_NUMBER}[- ]years?[- ](?:old|of age)\b",
    Measure.CLOCK: rf"(?:(?:half|quarter|five|ten|twenty) past {_HOUR}|(?:quarter|(?<=at )ten|twenty) to {_HOUR}"
    rf"|{_HOUR}:[0-5]\d\b|{_HOUR} o'clock|noon\b|midday\b|midnight\b|{_LOOSE_CLOCK}){_HALF_OF_DAY}?"
    rf"|{_HOUR}(?:\.[0-5]\d)?{_HALF_OF_DAY}",
    Measure.SPAN: rf"(?:half an?|half|an?|per|{_NUMBER}(?:[- ]and[- ]a[- ](?:half|quarter))?)[- ](?:{{whole}} )?"
    rf"{{periods}}\b(?: and a (?:half|quarter)|(?<=[rs]) (?:and )?(?:\d\d?|{_SMALL}) minutes)?"
    r"|(?:next|following) (?:day|morning)\b",
    Measure.YEAR: rf"(?:{_MONTH},? (?:of )?)?(?:1[789]|20)\d\d\b(?![,.]\d)",
    Measure.NTH: _NTH,
    Measure.NUMBER: rf"{_NUMBER}(?![\w/]|:\d)|twice\b|both(?= (?:of )?(?:my |our )?[a-z]+s\b| of us)",
    Measure.WEEKDAY: r"{weekdays}\b",
    Measure.MONTH: _MONTH,
}
_PIECE = re.compile(r"\d[\d,]*(?:\.\d+)?|[a-z]+|[$£€]")


def quantities(prose: str) -> Iterator[tuple[Range, Quantity]]:
    for found in _pattern().finditer(prose.replace("\n", " ")):
        measure = Measure(found.lastgroup or "")
        value, unit = _read(measure, found[measure].lower())
        below, above = table("words")["hedges"].get((found["hedge"] or "").lower(), (0, 0))
        scale = {Measure.CLOCK: 2 * HOUR, Measure.YEAR: 10, Measure.DATE: 10}.get(measure, value)
        yield Range(*found.span()), Quantity(measure, value, unit, below * scale, above * scale)


def spelled(amount: Quantity) -> str:
    figure = f"{amount.value:,.2f}".removesuffix(".00")
    if amount.measure is Measure.SPAN:
        return spelled_span(amount.size, amount.unit)
    return amount.unit + figure


def spelled_span(minutes: float, unit: str) -> str:
    """As in "seven years". What is short of an hour is given in minutes."""
    if unit == "hour" and minutes % HOUR:
        hours = f"{spelled_span(minutes - minutes % HOUR, unit)} and " if minutes > HOUR else ""
        return hours + spelled_span(minutes % HOUR, "minute")
    count = round(minutes / MINUTES[unit])
    words = {value: word for word, value in reversed(_number_words().items()) if value < 20}
    return f"{words.get(count, count)} {unit}{'s' * (count != 1)}"


@cache
def _pattern() -> re.Pattern[str]:
    forms = "|".join(f"(?P<{measure}>{form})" for measure, form in _FORMS.items())
    forms = re.sub(r"\{([a-z]+)\}", lambda name: any_of(name[1]), forms)
    hedges = "|".join(table("words")["hedges"])
    return re.compile(
        rf"(?<![\w/])(?<!\d[:.,])(?=[\w$£€])(?:(?P<hedge>{hedges}) )?(?:{forms})", re.IGNORECASE | re.ASCII
    )


def _read(measure: Measure, written: str) -> tuple[float, str]:
    pieces: list[str] = _PIECE.findall(written)
    month = _position("months", pieces)
    match measure:
        case Measure.MONEY:
            return _number(pieces), next(filter(None, map(word_list("currencies").get, pieces)), "£")
        case Measure.DATE:
            return (NEW_YEAR.replace(month=1 + (month or 0)) - NEW_YEAR).days + _number(pieces) - 1, ""
        case Measure.YEAR if month is not None:
            return _number(pieces) + month / 12, "month"
        case Measure.CLOCK:
            return _clock(_PIECE.findall(re.sub(r"(?<=\d)\.", " ", written)))
        case Measure.SPAN if pieces[0] in ("next", "following"):
            return 1, "night"
        case Measure.SPAN:
            return _span(pieces)
        case Measure.WEEKDAY | Measure.MONTH:
            return month or _position("weekdays", pieces) or 0, ""
        case _:
            return _number(pieces), ""


def _position(name: str, pieces: list[str]) -> int | None:
    """Which entry of a list one of the pieces is."""
    words = word_list(name)
    return next((list(dict.fromkeys(words.values())).index(words[each]) for each in pieces if each in words), None)


@cache
def _number_words() -> dict[str, int]:
    ones, teens, tens, ordinals = (list(word_list(name)) for name in ("ones", "teens", "tens", "ordinals"))
    values = [*range(1, 20), *range(20, 100, 10)]
    return dict(zip([*ones, *teens, *tens, *ordinals], values * 2, strict=True))


def _number(pieces: list[str]) -> float:
    """What the numbers among these words come to. "A dozen" and "an hour" have an unspoken one."""
    total = group = 0.0
    for piece in pieces:
        if piece[0].isdigit():
            group += float(piece.replace(",", ""))
        elif factor := {"dozen": 12, "hundred": 100}.get(piece):
            group = (group or 1) * factor
        elif factor := {"k": 1000, "thousand": 1000, "m": 10**6, "million": 10**6}.get(piece):
            total, group = total + (group or 1) * factor, 0
        else:
            group += _number_words().get(piece, {"half": 0.5, "quarter": 0.25, "both": 2, "twice": 2}.get(piece, 0))
    return total + group


def _span(pieces: list[str]) -> tuple[float, str]:
    periods = word_list("periods")
    place = next(number for number, piece in enumerate(pieces) if piece in periods)
    unit, count, rest = periods[pieces[place]], _number(pieces[:place]) or 1, _number(pieces[place:])
    unit, factor = {"fortnight": ("week", 2), "decade": ("year", 10)}.get(unit, (unit, 1))
    return factor * (count + (rest / MINUTES[unit] if pieces[-1] == "minutes" else rest)), unit


def _clock(pieces: list[str]) -> tuple[float, str]:
    if pieces[0] in ("noon", "midday", "midnight"):
        return (0 if pieces[0] == "midnight" else 12 * HOUR), "day"
    if pieces[1:2] in (["past"], ["to"]):
        minutes = {"half": 30, "quarter": 15}.get(pieces[0]) or _number(pieces[:1])
        time = _number(pieces[2:3]) * HOUR + (minutes if pieces[1] == "past" else -minutes)
    else:
        time = _number(pieces[:1]) * HOUR + _number([each for each in pieces[1:] if each != "m"])
    if {"am", "a", "morning"}.intersection(pieces):
        return time % (12 * HOUR), "day"
    if time >= 13 * HOUR or {"pm", "p", "afternoon", "evening", "night"}.intersection(pieces):
        return time % (12 * HOUR) + 12 * HOUR, "day"
    return time, ""
