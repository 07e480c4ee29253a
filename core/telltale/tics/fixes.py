"""Edits that take out a tic without changing what the writer claims about anyone else."""

import re

from telltale.report import Fix
from telltale.taxonomy import Tic
from telltale.text.ranges import Range
from telltale.tics.rules import Rule

_REACH = 200
_SENTENCE_END = re.compile(r"""[.!?]["')]*\s+|\n\s*\n""")
_OTHER_PEOPLE = re.compile(r"\b(?:he|she|they|him|her|them|his|their|you|your|someone|somebody)\b", re.IGNORECASE)
# "I was overcharged" and "I saw the porter take it" accuse someone too, with no pronoun to show it.
_DONE_BY_OTHERS = re.compile(
    r"\b(?:was|were|got|been|being)\s+(?:\w+\s+){0,2}(?:\w+ed|stolen|taken|given|sold|told|misled)\b"
    r"|\b(?:saw|heard|caught|noticed|watched|know|knew)\b",
    re.IGNORECASE,
)
_SELF_NEXT = re.compile(r"[\s,]*(?:that\s+)?(?:I|we)\b", re.IGNORECASE)
_SELF_LAST = re.compile(r"\b(?:I|we)(?:'\w+|\s+(?:am|are|was|were|have|had|can|will))?(?:\s+an?|,)?\s+$", re.IGNORECASE)
_OWN_VIEW = re.compile(r"\W*(?:I|we|great|good|nice|fine|ok|okay|decent)\b[^,;]*,\s*$", re.IGNORECASE)
_LEAD_IN = re.compile(r"(?:\s+that(?=\s+(?:I|we)\b)|\s*[,:]\s*but\b|\s*[,:])?\s*", re.IGNORECASE)
_ARTICLE_LAST = re.compile(r"\b([Aa]n?)\s+$")
_VOWEL_SOUND = re.compile(r"(?!uni[^mnd]|us[aeu]|ut[io]|eu|onc?e\b)[aeiou]|hour|hono|honest|heir", re.IGNORECASE)
_COMMA_LAST = re.compile(r"\s*,\s*$")


def suggest(rule: Rule, phrase: Range, prose: str) -> tuple[Fix, ...]:
    """The rule's replacements, with commas and capitals mended. An empty replacement removes the phrase."""
    if not rule.replacements:
        return ()
    start, end = phrase
    before = _SENTENCE_END.split(prose[max(start - _REACH, 0) : start])[-1]
    after = prose[end : end + _REACH]
    rest = _SENTENCE_END.split(after + " ")[0]
    if rule.tic is Tic.HEDGING and not _hedges_own_claim(before, rest):
        return ()
    opens = not any(map(str.isalnum, before))
    fixes = [
        Fix(start, end, _capitalised(text) if opens else text) if text else _removal(phrase, before, after, opens)
        for text in rule.replacements
    ]
    return tuple(_with_article(fix, prose) for fix in fixes if fix)


def _with_article(fix: Fix, prose: str) -> Fix:
    """The fix, widened if the word that will follow an "a" or "an" needs the other one."""
    article = _ARTICLE_LAST.search(prose, max(fix.start - _REACH, 0), fix.start)
    if article is None:
        return fix
    needed = article[1][0] + "n" * bool(_VOWEL_SOUND.match(fix.text + prose[fix.end : fix.end + _REACH]))
    return fix if needed == article[1] else Fix(article.start(), fix.end, f"{needed} {fix.text}")


def _hedges_own_claim(before: str, after: str) -> bool:
    """Without its hedge, a guess about another person becomes an accusation."""
    sentence = f"{before} {after}"
    if _OTHER_PEOPLE.search(sentence) or _DONE_BY_OTHERS.search(sentence):
        return False
    closes = not any(map(str.isalnum, after))
    return bool(_SELF_NEXT.match(after) or _SELF_LAST.search(before) or (closes and _OWN_VIEW.match(before)))


def _removal(phrase: Range, before: str, after: str, opens: bool) -> Fix | None:
    comma = _COMMA_LAST.search(before)
    if comma and after[:1] in ("", ".", "!", "?", ";", ","):
        return Fix(phrase.start - len(comma[0]), phrase.end + (after[:1] == ","), "")
    lead_in = _LEAD_IN.match(after)
    skipped = lead_in.end() if lead_in else 0
    following = after[skipped : skipped + 1]
    if not following.isalnum() or after.count("\n", 0, skipped) > 1:
        return None
    if opens and following.islower():
        return Fix(phrase.start, phrase.end + skipped + 1, following.upper())
    return Fix(phrase.start, phrase.end + skipped, "")


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]
