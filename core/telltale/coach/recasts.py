"""Fixes that change a few words of a mark and keep its sentence. Most are data, in the resources package."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from telltale.coach.mending import removal, replacement
from telltale.report import Fix
from telltale.taxonomy import Habit, Kind, MarkName, Tic
from telltale.text.ranges import Range, hull

FIGURE = re.compile(
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundreds?|thousands?|dozens?|half|twice)\b",
    re.IGNORECASE,
)

# "I was overcharged", "I saw the porter take it" and "I got ill there" accuse someone, with no pronoun to show it.
_BEYOND_ONESELF = re.compile(
    r"\b(?:he|she|they|him|her|them|his|their|someone|somebody|because|got|caught|saw|heard|noticed|watched|know|knew"
    r"|remember|recall|told|said|paid|lost|left|broke|should|must|might|may)\b"
    r"|\b(?:was|were|been|being)\s+(?:\w+\s+){0,2}(?:\w+ed|stolen|taken|given|sold|misled|bitten)\b",
    re.IGNORECASE,
)
_SELF_NEXT = re.compile(r"[\s,]*(?:that\s+)?(?:I|we|my)\b", re.IGNORECASE)
_SELF_LAST = re.compile(r"\b(?:I|we)(?:'\w+|\s+(?:am|are|was|were|have|had|can|could|would))?(?:\s+an?|,)?\s+$", re.I)
_OWN_DOING = re.compile(
    r"\b(?:led|ran|run|lead|built|made|wrote|taught|set up|managed|organi[sz]ed|helped|improved|saved|designed|trained"
    r"|learn(?:ed|t)|handled"
    r"|(?:can|could|would|'d) (?:\w+ )?(?:help|do|bring|learn|be|contribute|handle|manage|offer))\b",
    re.IGNORECASE,
)
_TASTE = re.compile(
    r"\b(?:great|good|nice|fine|ok|okay|decent|lovely|pleasant|tasty|bland|boring|disappoint\w+|overpriced|pricey|worth"
    r"|favou?rite|annoy\w+|frustrat\w+|upset|unfair|fair|reasonable|enjoy\w*|liked?|loved?|prefer\w*|deserve|proud)\b",
    re.IGNORECASE,
)
_DEGREE = re.compile(r"kind of|sort of|kinda|sorta|somewhat", re.IGNORECASE)
_SHOUT = re.compile(r"\b[A-Z][A-Z']+\b|(?<=[A-Z] )A\b|\bA(?= [A-Z]{2})|[!?]{2,}")
_ALWAYS_CAPITAL = re.compile(
    r"I'\w+|\w{3,6}DAY|JANUARY|FEBRUARY|APRIL|JUNE|JULY|AUGUST|\w+[EO]M?BER(?<!REMEMBER)|CHRISTMAS"
)


class Recast(NamedTuple):
    find: re.Pattern[str]
    put: str
    examples: dict[str, str]


@cache
def load_recasts() -> dict[str, list[Recast]]:
    tables = tomllib.loads((files("telltale_resources") / "recasts.toml").read_text(encoding="utf-8"))
    return {
        name: [Recast(re.compile(re.sub(r"\n *", "", e["find"]), re.I), e["put"], e["examples"]) for e in entries]
        for name, entries in tables.items()
    }


def recasts(prose: str, sentence: Range, name: MarkName, mark: Range, kind: Kind | None) -> Iterator[Fix]:
    line = prose[: sentence.end].replace("\n", " ")
    if name is Tic.HEDGING and not hedges_own_claim(line, sentence, mark, kind):
        return
    for find, put, _ in load_recasts().get(name, ()):
        found = next((each for each in find.finditer(line, sentence.start) if mark.overlaps(Range(*each.span()))), None)
        if found:
            words = Range(*found.span())
            if fix := replacement(prose, words, found.expand(put)) if put else removal(prose, sentence, words):
                yield fix
    if name is Habit.OVERSTATEMENT and (quiet := _lowered(prose, sentence, mark)):
        yield quiet


def hedges_own_claim(prose: str, sentence: Range, hedge: Range, kind: Kind | None) -> bool:
    """Whether the writer knows the matter at first hand: their own deeds and abilities, or their own taste.

    Without its hedge, any other guess would become a fact, and one about another person an accusation.
    """
    before, after = prose[sentence.start : hedge.start], prose[hedge.end : sentence.end]
    closes = not any(map(str.isalnum, after))
    claim = before if closes else re.split(r"[;:]|, (?:and|but|so|which)\b", after)[0]
    if _BEYOND_ONESELF.search(f"{before[-30:]} {claim}") or after.rstrip().endswith("?"):
        return False
    if FIGURE.search(claim) and not _DEGREE.fullmatch(hedge.of(prose)):
        return False
    own = _SELF_NEXT.match(claim) or _SELF_LAST.search(before)
    if own and (kind is Kind.COVER_LETTER or _OWN_DOING.search(claim)):
        return True
    return bool(_TASTE.search(" ".join(claim.split()[:7])))


def _lowered(prose: str, sentence: Range, mark: Range) -> Fix | None:
    """The same words without the shouting."""
    start = mark.start
    end = mark.end + len(re.match("[!?]*", prose[mark.end : sentence.end])[0])  # type: ignore[index]
    shouts = list(_SHOUT.finditer(prose, start, end))
    if not shouts:
        return None

    def quiet(found: re.Match[str]) -> str:
        word = found[0]
        if word[0] in "!?":
            return "?" if "?" in word else "."
        opens = not any(map(str.isalnum, prose[sentence.start : span.start + found.start()]))
        named = re.search(rf"[a-z,] {re.escape(word.capitalize())}\b", prose)
        if not (named or _is_word(word.lower())):
            return word
        return word.capitalize() if opens or named or _ALWAYS_CAPITAL.fullmatch(word) else word.lower()

    span = hull([Range(*each.span()) for each in shouts])
    words = _SHOUT.sub(quiet, span.of(prose))
    return Fix(*span, words) if words != span.of(prose) else None


def _is_word(word: str) -> bool:
    """Unlike most abbreviations."""
    return bool(re.search("[aeiouy]", word)) and word not in ("usa", "uk", "eu", "id", "ac", "atm", "apr", "ceo", "ok")
