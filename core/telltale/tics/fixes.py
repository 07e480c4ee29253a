"""Edits that take out a tic without changing what the writer claims about anyone else."""

import re

from telltale.report import Fix
from telltale.taxonomy import Tic
from telltale.text.ranges import Range
from telltale.tics.rules import Rule

_REACH = 200
_SENTENCE_END = re.compile(r"""[.!?]["')]*\s+|\n\s*\n""")
_OTHER_PEOPLE = re.compile(r"\b(?:he|she|they|him|her|them|his|their|you|your|someone|somebody)\b", re.IGNORECASE)
_SELF_NEXT = re.compile(r"[\s,]*(?:that\s+)?(?:I|we)\b", re.IGNORECASE)
_SELF_LAST = re.compile(r"\b(?:I|we)(?:'\w+|\s+(?:am|are|was|were|have|had|can|could|will|would))?\s+$", re.IGNORECASE)
_OWN_VIEW = re.compile(r"\W*(?:I|we|great|good|nice|fine|ok|okay|decent)\b[^,;]*,\s*$", re.IGNORECASE)
_LEAD_IN = re.compile(r"(?:\s+that(?=\s+(?:I|we)\b)|\s*[,:]\s*but\b|\s*[,:])?\s*", re.IGNORECASE)
_COMMA_LAST = re.compile(r"\s*,\s*$")


def suggest(rule: Rule, phrase: Range, prose: str) -> tuple[Fix, ...]:
    """The rule's replacements, with commas and capitals mended. An empty replacement removes the phrase."""
    if not rule.replacements:
        return ()
    start, end = phrase
    before = _SENTENCE_END.split(prose[max(start - _REACH, 0) : start])[-1]
    after = prose[end : end + _REACH]
    if rule.tic is Tic.HEDGING and not _hedges_own_claim(before, _SENTENCE_END.split(after)[0]):
        return ()
    opens = not any(map(str.isalnum, before))
    fixes = [
        Fix(start, end, _capitalised(text) if opens else text) if text else _removal(phrase, before, after, opens)
        for text in rule.replacements
    ]
    return tuple(fix for fix in fixes if fix)


def _hedges_own_claim(before: str, after: str) -> bool:
    """Without its hedge, a guess about another person becomes an accusation."""
    if _OTHER_PEOPLE.search(before + " " + after):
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
