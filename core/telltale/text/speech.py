"""Whose words are whose. A tic in another person's quoted speech says nothing about the narrator."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from telltale.text.prose import paragraphs
from telltale.text.ranges import Range

# A mark opens a quotation only at the start of a word, which rules out inches and most apostrophes. A single mark
# must also close after punctuation, which rules out the rest: the '80s, 'til, the boys' room.
_QUOTATION = re.compile(
    r"""(?<![\w.!?"])"(?=\S)[^"]{1,3000}"(?!\d)"""
    r"""|(?<![\w.,!?'"])'(?=[^\W\d])(?:(?<=\w)'|[^'"]){1,1500}?(?<=[.,!?—…])'(?!\w)"""
    r"""|(?<=[,:]\s)'(?=[A-Z])(?:(?<=\w)'(?=\w)|[^'"]){1,500}'(?!\w)"""
)
_OPENING_MARK = re.compile(r"""["'](?<!\w.)""")
_SAYS = (
    r"(?:sa(?:id|ys?|ying)|t(?:old|ell|ells)|ask(?:ed|s)?|repl(?:ied|y|ies)|answer(?:ed|s)?|cried|add(?:ed|s)?|wrote"
    r"|(?:shout|yell|whisper|mutter|exclaim|respond|text|explain|insist|admit|remark|return|snapp|continu|protest)\w*"
    r"|thought|think|went|go(?:es)?|like)"
)
_TAG_AFTER = re.compile(rf"[\s,—-]*(?:(I|(?:[\w'.]+\s+){{0,2}}?\w+)\s+{_SAYS}|{_SAYS}\s+(\w+))\b")
_TAG_BEFORE = re.compile(rf"\b{_SAYS}\b(?:\s+[\w']+){{0,4}}[\s,:—-]*$|[,:]\s*$")
_SUBJECT = re.compile(r"\b(?:I|i|[Hh]e|[Ss]he|[Tt]hey|who)\b|\b(?:\w+)(?=\s+(?:said|says|told|asked|replied)\b)")
_NOT_A_SUBJECT = re.compile(r"and|then|just|only|also|had|have|\w+ly")
_CLAUSE_START = re.compile(r"""[.!?"]\s""")
_MONOLOGUE = 400


class Speech(NamedTuple):
    range: Range
    own: bool
    """Whether the narrator says it."""


def speeches(prose: str) -> list[Speech]:
    """The quotations in order. In doubt a quotation is another's: a false alarm costs more."""
    found = paragraphs(prose)
    return [
        Speech(quotation.shifted(paragraph.start), own)
        for paragraph in found
        for quotation, own in _in_paragraph(paragraph.of(prose), alone=len(found) == 1)
    ]


def _in_paragraph(paragraph: str, alone: bool) -> Iterator[Speech]:
    first = _OPENING_MARK.search(paragraph)  # Much quicker than the full pattern, and most paragraphs have none.
    quotations = [Range(*found.span()) for found in _QUOTATION.finditer(paragraph, first.start())] if first else []
    if quotations == [Range(0, len(paragraph))] and (alone or len(paragraph) > _MONOLOGUE):
        return  # Whoever tells a whole passage in quotation marks is its narrator.
    narrators, previous_end = False, 0
    for quotation in quotations:
        between = paragraph[previous_end : quotation.start]
        tagged = _is_narrators(between[-120:], quotation.of(paragraph), paragraph[quotation.end : quotation.end + 60])
        # Without a tag of its own, a quotation goes on from the last one if only that one's tag lies between.
        goes_on = narrators and len(between) < 60 and "\n" not in between and bool(between.strip())
        narrators = goes_on if tagged is None else tagged
        yield Speech(quotation, narrators)
        previous_end = quotation.end


def _is_narrators(before: str, quotation: str, after: str) -> bool | None:
    """What the speech tag around a quotation says, if it has one."""
    clause = _CLAUSE_START.split(before)[-1]
    if _TAG_BEFORE.search(clause):
        subjects = [word for word in _SUBJECT.findall(clause) if not _NOT_A_SUBJECT.fullmatch(word)]
        if subjects:
            return bool(subjects[-1].lower() == "i")
    if quotation[-2] != "." and (tag := _TAG_AFTER.match(after)):
        return (tag[1] or tag[2]).split()[0].lower() == "i"
    return None
