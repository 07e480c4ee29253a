"""Hyphens at the ends of printed lines: "prob-ably" loses its own, and "well-known" keeps it."""

import re

from spellchecker import SpellChecker

LINE_END_HYPHEN = "\u00ad"

_WORD = re.compile(rf"\w+(?:[-{LINE_END_HYPHEN}]\w+)*")
_BROKEN = re.compile(rf"\b(\w+){LINE_END_HYPHEN}(?=(\w+))")


def rejoined(text: str) -> str:
    """`text` with each `LINE_END_HYPHEN` dropped or made a real one. Its own spelling elsewhere decides first."""
    if LINE_END_HYPHEN not in text:
        return text
    used, english = set(_WORD.findall(text.lower())), SpellChecker()

    def mended(found: re.Match[str]) -> str:
        head, tail = found[1].lower(), found[2].lower()
        one_word = head + tail in used or head + tail in english
        two_words = (head in english and tail in english) or not found[2][0].islower() or head[-1].isdigit()
        return found[1] + "-" * (f"{head}-{tail}" in used or (two_words and not one_word))

    return _BROKEN.sub(mended, text).replace(LINE_END_HYPHEN, "-")
