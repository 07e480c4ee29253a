"""Takes the name-calling out of a sentence, and keeps what the person did."""

import re

from telltale.coach.mending import replacement
from telltale.coach.vocabulary import compiled, words
from telltale.report import Fix
from telltale.text.ranges import Range

_APPOSITION = re.compile(r", (?:an?|that|those) ")
_ASIDE_NEXT = re.compile(r", (?:who|when|if|after|though)\b")
_ARTICLE_LAST = re.compile(r"\b(?:an?|some|these|those|the|this|that) $", re.IGNORECASE)
_COPULA_LAST = re.compile(r" (?:is|are|was|were) (?:(?:just|nothing but) )?(?:an? )?$")
_COPULA = re.compile(r" (?:is|are|was|were) ")
# The clause that goes on to say what they did: "who fined me", or ". He fined me".
_DEED_NEXT = re.compile(
    r"(?<!one)(?<!body) who(?= (?!(?:I|we|you|he|she|they)\b))|(?:\. (?:He|She|They)|,? and (?:he|she|they))(?= )"
)
_SURELY_PEOPLE = re.compile(r"these|those|some|\w+ (?:pack|gang|crew) of", re.IGNORECASE)
_PLAIN_NAMES = {
    r"an? (?:pack|bunch|gang|[\w-]*load|crew|shower|band|pair) of(?: [\w-]+){1,3}(?:s|men)": "people",
    r"(?:the|this|that) (?:pack|bunch|gang|crew) of(?: [\w-]+){1,3}s": "those people",
    r"(?:these|those|the)(?: [\w-]+,?){1,3}s{trimmings}": "{article} people",
    r"(?:your|their)(?: [\w-]+,?){1,3}s": "{article} staff",
    r"(?:the|this|that)(?: [\w-]+,?){1,4}(?<!s)": "{article} person",
    r"(?:this|that)(?: [\w-]+,?){1,4}(?<!s){trimmings}": "{article} person",
    r"(?:an?|some)(?: [\w-]+,?){1,5}(?<!s){trimmings}": "someone",
}


def without_name_calling(prose: str, sentence: Range, insult: Range) -> Fix | None:
    if _APPOSITION.match(prose, insult.start - 2) and prose[insult.end : insult.end + 1] == ",":
        return Fix(insult.start - 2, insult.end + (not _ASIDE_NEXT.match(prose, insult.end)), "")
    copula = _COPULA_LAST.search(prose, sentence.start, insult.start)
    if copula := copula or _COPULA.search(prose, insult.start - 1, insult.end):
        return _straight_to_deed(prose, sentence, copula, insult)
    return _renamed(prose, insult)


def _straight_to_deed(prose: str, sentence: Range, copula: re.Match[str], insult: Range) -> Fix | None:
    """As from "The guard is a toad. He fined me" to "The guard fined me"."""
    if insult.start >= copula.start() and words("and_does").match(prose, insult.end):
        return Fix(copula.start(), insult.end + len(" and"), "")
    deed, subject = _DEED_NEXT.match(prose, insult.end), prose[sentence.start : copula.start()]
    if deed is None or subject.lower().endswith(("there", "this", "that")):
        return None
    if deed[0] == " who":
        return Fix(copula.start(), deed.end(), "")
    agrees = deed[0].lower().endswith("they") == (copula[0].split()[0] in ("are", "were"))
    is_plain = words("plain_subject").fullmatch(subject) and (
        insult.start <= sentence.start or insult.start >= copula.start()
    )
    return Fix(copula.start(), deed.end(), "") if agrees and is_plain else None


def _renamed(prose: str, insult: Range) -> Fix | None:
    article = _ARTICLE_LAST.search(prose, max(insult.start - 6, 0), insult.start)
    start = article.start() if article else insult.start
    deed = words("who_acts").search(prose, *insult)
    name = Range(start, deed.start() if deed else insult.end)
    called = name.of(prose)
    is_person = words("acts").match(prose, name.end) or _SURELY_PEOPLE.match(called)
    if not is_person or words("not_a_name").search(called, 1):
        return None
    plain = next((plain for shape, plain in _PLAIN_NAMES.items() if compiled(shape).fullmatch(called)), None)
    return replacement(prose, name, plain.format(article=called.split()[0])) if plain else None
