"""Takes words out of a sentence, or puts others in, and mends the commas, capitals and articles around them."""

import re

from telltale.report import Fix
from telltale.text.ranges import Range

_COMMA_LAST = re.compile(r"\s*,\s*$")
_LINK_LAST = re.compile(r"\b(?:and|but|so|because|that|though|although|yet)\s*,?\s+$", re.IGNORECASE)
_OPENING_PHRASE = re.compile(
    r"\W*(?:if|when|after|before|although|though|since|while|as|in|on|at|for)\b[^,]*,\s*$", re.I
)
_SUBJECT = r"(?:I|we|it|he|she|they|you|there|my|our|your|their|his|her|the|this|these|those|no(?:body|ne|thing)?)\b"
_CLAUSE = rf"{_SUBJECT}|(?:(?:every|any|some)(?:one|body|thing)?|an?|all|most|many|people|if|when|in|\w+ing)\b"
_SUBJECT_NEXT = re.compile(rf",\s*(?:(?:and|but|so) )?{_SUBJECT}", re.IGNORECASE)
_LEAD_IN = re.compile(rf"(?:\s+that(?=\s+(?:{_CLAUSE}))|\s*[,:]\s*but\b|\s*(?:[,:;—–]|-+\s))?\s*", re.IGNORECASE)
_UNCLEAR_THAT = re.compile(
    r"that (?!(?:is|was|[wc]ould|should|will|can|may|might|ha[sd]|makes|\w+ed)\b)", re.IGNORECASE
)
"""It may open a clause, as in "that dogs bark", or belong to a noun, as in "that dog barks"."""
_WORD_LAST = re.compile(r"[\w,] $")
_ARTICLE_LAST = re.compile(r"\b([Aa]n?)\s+$")
_VOWEL_SOUND = re.compile(
    r"(?i:(?!uni[^mnd]|us[aeu]|ut[io]|eu|onc?e\b)[aeiou]|hour|hono|honest|heir)|[FHLMNRSX][A-Z]|8"
)
_PLAIN_WORD = re.compile(r"[a-z][a-z'-]*(?![\w@/]|\.\w)")
"""One that may take a capital, unlike "iPhones" or an address."""


def removal(prose: str, sentence: Range, phrase: Range) -> Fix | None:
    """The sentence without the phrase, or None if that cannot be mended."""
    before, after = prose[sentence.start : phrase.start], prose[phrase.end : sentence.end]
    comma, opens = _COMMA_LAST.search(before), not any(map(str.isalnum, before.rpartition("(")[2]))
    if not any(map(str.isalnum, after)) and not opens:
        return Fix(sentence.start + len(before.rstrip(" \n,—–-")), phrase.end, "")
    if comma and after[0] in ",;":
        parts_clauses = _OPENING_PHRASE.match(before) or (_SUBJECT_NEXT.match(after) and not _LINK_LAST.search(before))
        keeps_comma = parts_clauses or "," in before[: comma.start()][-25:]
        return Fix(sentence.start + comma.start(), phrase.end + (after[0] == "," and not keeps_comma), "")
    if after[:1] in (",", ";", ":") and not (opens or _LINK_LAST.search(before)):
        return Fix(sentence.start + len(before.rstrip()), phrase.end, "")
    lead_in = _LEAD_IN.match(after)
    end = phrase.end + (lead_in.end() if lead_in else 0)
    if not (prose[end : end + 1].isalnum() or prose[end : end + 1] in ("$", "£", "€", '"')):
        return None
    if end == phrase.end + 1 and _UNCLEAR_THAT.match(prose, end):
        return None
    return opening_cut(prose, phrase.start, end) if opens else _with_article(prose, Fix(phrase.start, end, ""))


def opening_cut(prose: str, start: int, end: int) -> Fix:
    """Cuts the start of a sentence, and passes its capital on."""
    if not prose[start].islower() and _PLAIN_WORD.match(prose, end):
        return Fix(start, end + 1, prose[end].upper())
    return Fix(start, end, "")


def replacement(prose: str, phrase: Range, words: str) -> Fix:
    is_mid_sentence = prose.startswith("I", phrase.start) and _WORD_LAST.search(
        prose, max(phrase.start - 3, 0), phrase.start
    )
    if prose[phrase.start].isupper() and not is_mid_sentence:
        words = words[0].upper() + words[1:]
    if words.lower() == "a " and _VOWEL_SOUND.match(prose, phrase.end):
        words = f"{words[0]}n "
    return _with_article(prose, Fix(*phrase, words))


def _with_article(prose: str, fix: Fix) -> Fix:
    """The fix, widened if the word that will follow an "a" or "an" needs the other one."""
    article = _ARTICLE_LAST.search(prose, max(fix.start - 8, 0), fix.start)
    if article is None:
        return fix
    needed = article[1][0] + "n" * bool(_VOWEL_SOUND.match(fix.text + prose[fix.end : fix.end + 8]))
    return fix if needed == article[1] else Fix(article.start(), fix.end, f"{needed} {fix.text}")
