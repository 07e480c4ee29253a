"""Titles, names and addresses that could pass for tics: "Maybe Tomorrow" is a song, and no hedge."""

import re
from collections.abc import Iterator

from telltale.text.ranges import Range

# Only a name with such a word in it can be mistaken for a tic. Any other may stand inside a real one.
_CUE = re.compile(
    r"\b(?:Maybe|Perhaps|(?:Prob|Poss|Presum|Argu|Unbeliev|Incred)[ai]bl[ey]|(?:Apparent|Honest|Frank|Supposed)ly"
    r"|Guess|Think|Suppose|Reckon|Believe|Swear|Trust|Forg[eio][tv]\w*|Remember|Recall|Memory|Admit|Confess|Sorry|Honest"
    r"|Sure|Seem(?:s|ed)?|Might|(?:Sort|Kind)(?:a| [Oo]f)|Some(?:how|what|thing)|Anyway|Know|Dunno|Fault|Wrong|Truth)\b"
)
_CAPITAL = r"(?:I'[a-z]+|[A-Z][a-z][\w']*+)"
_SMALL = r"(?:I|A|&|a|an|and|at|by|for|in|it|of|on|or|the|to|with)"
_GAP = r"(?: ?\n|[ -])"
_TITLE = re.compile(rf"\b(?:I )?{_CAPITAL}(?:{_GAP}(?:{_SMALL}{_GAP}){{0,3}}{_CAPITAL})*+")
_PLACE = re.compile(r"\S+ (?:Lane|Street|Road|Avenue|Close|Court|Gallery|Theatre|Studios?|Books|Caf[eé]|Ltd|Inc)\b")
_ADDRESS = re.compile(
    r"(?<![\w.+-])(?:[\w.+-]*+@[\w.-]++|www\.\S+|[a-z\d]++(?:_[a-z\d]++)++"
    r"|[\w-]++(?:\.[\w-]+){0,5}\.(?:com|org|net|edu|gov|io|uk|example|txt|pdf|docx|jpg|png)\b\S*)"
)


def titles(prose: str, *, headings: bool) -> Iterator[Range]:
    """`headings` includes a title on its own line. A story has one, while a review's headline is its narrator's."""
    yield from (Range(*found.span()) for found in _ADDRESS.finditer(prose))
    for found in _TITLE.finditer(prose) if _CUE.search(prose) else ():
        before, after = prose[max(found.start() - 5, 0) : found.start()], prose[found.end() : found.end() + 9]
        if _CUE.search(found[0]) and (_PLACE.match(found[0]) or _is_title(before, found[0], after, headings)):
            yield Range(*found.span())


def _is_title(before: str, words: str, after: str, headings: bool) -> bool:
    """Capitals prove little at the start of a sentence or clause, or where a full stop may have been forgotten."""
    several, cue_inside = len(re.findall(_CAPITAL, words)) > 1, bool(_CUE.search(words, 1))
    if re.search(r"\b(?:Mrs?|Ms|Dr)\.? \Z", before):
        return True
    if re.search(r"[a-z\d] \(?\Z", before):
        return several or (words in ("Maybe", "Perhaps") and not re.match(r" (?:I|s?he|it|we|they|you|the|a)\b", after))
    if re.search(r"[a-z,]\s+\Z", before) and before.count("\n") < 2:
        return several and (cue_inside or after.startswith((",", ".", ";")))
    is_subject = cue_inside and re.match(r",? (?:is|was|has|by)\b", after)
    return several and bool(is_subject or (headings and re.match(r" *(?:\n|\Z)", after)))
