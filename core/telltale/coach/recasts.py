"""Fixes that change a few words of a mark and keep its sentence. Most are data, in the resources package."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from telltale.coach.detection import Detection
from telltale.coach.mending import removal, replacement
from telltale.report import Fix
from telltale.taxonomy import Habit, Kind, Tic
from telltale.text.ranges import Range, hull
from telltale_resources import read_table

FIGURE = re.compile(
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundreds?|thousands?|dozens?|half|twice|a (?:third|quarter|fifth))\b",
    re.IGNORECASE,
)

# "I was overcharged", "I saw the porter take it" and "I got ill there" accuse someone, with no pronoun to show it.
_BEYOND_ONESELF = re.compile(
    r"\b(?:he|she|they|him|her|them|his|their|(?:some|every)(?:one|body)|because|got|caught|saw|heard|noticed|watched|knew"
    r"|remember|recall|told|said|paid|lost|left|broke|should|must|might|may|still|valid|expire\w*)\b"
    r"|\b(?:was|were|been|being)\s+(?:\w+\s+){0,2}(?!interested|excited|qualified|suited|organi[sz]ed|experienced|involved|motivated)"
    r"(?:\w+ed|stolen|taken|given|sold|misled|bitten)\b",
    re.IGNORECASE,
)
_SELF_NEXT = re.compile(
    r"[\s,]*(?:that\s+)?"
    r"(?:I|we|my(?! (?:\w+ )?(?:boss|manager|supervisor|colleague|\w*worker|employer|teacher|team)))\b",
    re.IGNORECASE,
)
_SELF_LAST = re.compile(
    r"\b(?:I|we)(?:'\w+|\s+(?:am|are|was|were|have|had|can|could|would))?(?: an?| also| do,|,)?\s+$", re.I
)
_OWN_DOING = re.compile(
    r"\b(?:led|ran|run|lead|built|made|wrote|taught|set up|managed|organi[sz]ed|helped|improved|saved|designed|trained"
    r"|learn(?:ed|t)|handled|(?:am|'m) good at"
    r"|(?:can|could|would|'d) (?:\w+ )?(?:help|do|bring|learn|be|contribute|handle|manage|offer))\b",
    re.IGNORECASE,
)
_OFFER = re.compile(
    r"(?:that |what )?I(?:'d|'ll| would| could| can| will| want| am looking)\b(?! have (?:been|\w+ed)\b)",
    re.IGNORECASE,
)
"""What an applicant wants or would do is theirs to say."""
_FITNESS = re.compile(
    r"\b(?:(?:good|great|decent|strong|right) (?:fit|match|addition|candidate|at|with)|suit\w*|useful|relevant"
    r"|of (?:some )?use|qualif\w+|transfer\w*|asset|experience|skills?|strengths?|knack|capable|ready|enjoy|contribute"
    r"|pick (?:\w+ )?up|learn)\b",
    re.IGNORECASE,
)
"""What an applicant is asked to vouch for."""
_OTHERS = re.compile(r"\b(?:he|she|they|his|their|because|not|never|no|lack|less|little|enough)\b|n't", re.IGNORECASE)
_TASTE = re.compile(
    r"\b(?:great|good|nice|fine|ok|okay|decent|lovely|pleasant|tasty|bland|boring|disappoint\w+|overpriced|pricey|worth"
    r"|favou?rite|annoy\w+|frustrat\w+|upset|unfair|fair|reasonable|enjoy\w*|liked?|loved?|prefer\w*|deserve|proud)\b",
    re.IGNORECASE,
)
_OTHERS_TASTE = re.compile(r"(?<!\bI )(?<!\bwe )\b(?:enjoy\w*|liked?|loved?|prefer\w*)\b", re.IGNORECASE)
_DEGREE = re.compile(r"kind of|sort of|kinda|sorta|somewhat|fairly|reasonably|more or less", re.IGNORECASE)
_SECOND_GUESS = re.compile(r"maybe|perhaps|possibly|probably|I (?:think|guess|suppose|believe|feel like)", re.I)
_GUESS = re.compile(rf"{_SECOND_GUESS.pattern}|might|may\b|could (?:be|have)|(?:it )?(?:seem|appear)", re.IGNORECASE)
_NEW_CLAUSE = re.compile(r"[,;:.?!()—–]|\b(?:and|but|or|so|because|when|while|which|who|if|though|said)\b", re.I)
_APPOSITION = re.compile(r", (?:an?|that|those) ")
_ASIDE_NEXT = re.compile(r", (?:who|when|if|after|though)\b")
_ARTICLE_LAST = re.compile(r"\b(?:an?|some|these|those|the) $", re.IGNORECASE)
_PERSON_CALLED = re.compile(
    r"(?!.*\b(?:is|are|was|were|who|that|and|of)\b)"
    r"(?:(these|those|the)(?: [\w-]+){1,3}s|(?:an?|some|(the))(?: [\w-]+){1,5}(?<!s))",
    re.IGNORECASE,
)
_GANG = re.compile(r"an? (?:pack|bunch|gang|load|crew|shower|band) of(?: [\w-]+){1,3}s", re.IGNORECASE)
_COPULA_LAST = re.compile(r" (?:is|are|was|were) $")
_WHO = re.compile(r" who (?!(?:I|we|you|he|she|they)\b)")
_ACTS = re.compile(
    r" (?:who|to|at the (?:desk|counter|till|door|gate)|behind|do|don't|have|can't"
    r"|\w+ed|told|said|kept|took|sent|came|left|gave|asks|tells|says)\b"
)
_SHOUT = re.compile(r"\b[A-Z][A-Z']+\b|(?<=[A-Z] )A\b|\bA(?= [A-Z]{2})|[!?]{2,}")
_BEFORE_NAME = re.compile(r"\b(?:to|from|with|by|at|called) $|[A-Z]{2}\W+$")
_CAPITALS = re.compile(r"[A-Z]+(?: [A-Z]+){0,2}")
"""A few words in capitals may be a firm's name, or the end of a longer shout."""
_ALWAYS_CAPITAL = re.compile(
    r"I'\w+|\w{3,6}DAY|JANUARY|FEBRUARY|APRIL|JUNE|JULY|AUGUST|\w+[EO]M?BER(?<!REMEMBER)|CHRISTMAS"
)


class Recast(NamedTuple):
    find: re.Pattern[str]
    put: str
    examples: dict[str, str]
    keeps_doubt: bool = False


@cache
def load_recasts() -> dict[str, list[Recast]]:
    return {
        name: [Recast(**each | {"find": re.compile(re.sub(r"\n *", "", each["find"]), re.I)}) for each in entries]
        for name, entries in read_table("recasts").items()
    }


def recasts(
    prose: str, sentence: Range, found: Detection, marks: Sequence[Detection], kind: Kind | None
) -> Iterator[Fix]:
    line, name, mark = prose[: sentence.end].replace("\n", " "), found.name, found.range
    may_go = (
        name is not Tic.HEDGING
        or _hedges_own_claim(line, sentence, mark, kind)
        or any(_covers(line, each.range, mark) for each in marks if each.name is name)
    )
    for find, put, *_ in (each for each in load_recasts().get(name, ()) if may_go or each.keeps_doubt):
        if match := next((m for m in find.finditer(line, sentence.start) if mark.overlaps(Range(*m.span()))), None):
            words = Range(*match.span())
            if fix := replacement(prose, words, match.expand(put)) if put else removal(prose, sentence, words):
                yield fix
    if name is Habit.INSULT and (polite := _unnamed(prose, mark)):
        yield polite
    if name is Habit.OVERSTATEMENT and (quiet := _lowered(prose, sentence, mark)):
        yield quiet


def _hedges_own_claim(prose: str, sentence: Range, hedge: Range, kind: Kind | None) -> bool:
    """Whether the writer knows the matter at first hand: their own deeds and abilities, or their own taste.

    Without its hedge, any other guess would become a fact, and one about another person an accusation.
    """
    before, after = prose[sentence.start : hedge.start], prose[hedge.end : sentence.end]
    closes = not any(map(str.isalnum, after))
    claim = before if closes else re.split(r"[;:]|, (?:and|but|so|which)\b", after)[0]
    is_degree, is_applying = _DEGREE.fullmatch(hedge.of(prose)), kind is Kind.COVER_LETTER
    if is_applying and _OFFER.match(f"{'I ' * bool(_SELF_LAST.search(before))}{claim.lstrip(' ,')}"):
        return True
    if after.rstrip().endswith("?") or (FIGURE.search(claim) and not is_degree):
        return False
    if (is_degree and _SELF_LAST.search(before)) or (
        is_applying and _FITNESS.search(claim) and not _OTHERS.search(claim)
    ):
        return True
    if _BEYOND_ONESELF.search(f"{before[-30:]} {claim}"):
        return False
    own = _SELF_NEXT.match(claim) or _SELF_LAST.search(before)
    if is_degree or (own and (is_applying or _OWN_DOING.search(claim))):
        return True
    return bool(_TASTE.search(" ".join(claim.split()[:7])) and not _OTHERS_TASTE.search(claim))


def _covers(prose: str, other: Range, hedge: Range) -> bool:
    """Whether another hedge makes the same clause a guess, as "may" does in "may possibly". That one stays."""
    if other.overlaps(hedge) or not _SECOND_GUESS.fullmatch(hedge.of(prose)) or not _GUESS.match(other.of(prose)):
        return False
    if other.start > hedge.start and _SECOND_GUESS.fullmatch(other.of(prose)):
        return False
    between = prose[min(other.end, hedge.end) : max(other.start, hedge.start)]
    return len(between.split()) <= 8 and not _NEW_CLAUSE.search(between)


def _unnamed(prose: str, mark: Range) -> Fix | None:
    """The sentence with a plain word for whoever is called names, or without the name if it is an aside."""
    if _APPOSITION.match(prose, mark.start - 2) and prose[mark.end : mark.end + 1] == ",":
        return Fix(mark.start - 2, mark.end + (not _ASIDE_NEXT.match(prose, mark.end)), "")
    if (copula := _COPULA_LAST.search(prose, max(mark.start - 6, 0), mark.start)) and _WHO.match(prose, mark.end):
        return Fix(copula.start(), mark.end + len(" who"), "")
    article = _ARTICLE_LAST.search(prose, max(mark.start - 6, 0), mark.start)
    name = Range(article.start() if article else mark.start, mark.end)
    if _COPULA_LAST.search(prose, max(name.start - 6, 0), name.start):
        return None
    if _GANG.fullmatch(name.of(prose)) and _ACTS.match(prose, mark.end):
        return replacement(prose, name, "people")
    person = _PERSON_CALLED.fullmatch(name.of(prose))
    if person and (person[0].lower().startswith(("these", "those", "some")) or _ACTS.match(prose, mark.end)):
        return replacement(
            prose, name, f"{person[1]} people" if person[1] else "the person" if person[2] else "someone"
        )
    return None


def _lowered(prose: str, sentence: Range, mark: Range) -> Fix | None:
    """The same words without the shouting."""
    start = mark.start
    end = mark.end + len(re.match("[!?]*", prose[mark.end : sentence.end])[0])  # type: ignore[index]
    shouts = list(_SHOUT.finditer(prose, start, end))
    if not shouts or (_BEFORE_NAME.search(prose, max(start - 8, 0), start) and _CAPITALS.fullmatch(mark.of(prose))):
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
