"""The text as the engines read it: one spelling for each mark, no code, and every offset unchanged."""

import re
from collections.abc import Iterable
from enum import StrEnum
from itertools import chain, pairwise
from typing import NamedTuple

from telltale.text.ranges import Range, merged


class Role(StrEnum):
    """What a stretch of a text is, where it is not the narrator's running prose."""

    HEADING = "heading"
    QUOTATION = "quotation"
    """Another's words, set apart as a block."""
    UNREAD = "unread"
    """Code, page furniture or struck words, which are shown and never judged."""


class Stretch(NamedTuple):
    role: Role
    range: Range


HIDDEN = "\u00ad"
"""Stands in the prose for a character that parts no words. It is itself one: the soft hyphen."""
INVISIBLE = f"{HIDDEN}\u200b\u200c\u200e\u200f\u2060\ufeff"

_SPACES = "\t\v\f\x00\x1c\x1d\x1e\x1f\u00a0\u1680\u2028\u202f\u205f\u3000"
_MARKS = {
    "\r\n": " \n",
    **dict.fromkeys("‘’ʼ´′", "'"),
    **dict.fromkeys("“”„«»", '"'),
    **dict.fromkeys([*_SPACES, *map(chr, range(0x2000, 0x200B))], " "),
    **dict.fromkeys(INVISIBLE, HIDDEN),
    **dict.fromkeys("\r\x85\u2029", "\n"),
}
_HALF_EMOJI = re.compile("[\ud800-\udfff]")  # Valid in a Python string, but no tokenizer takes it.

# So that the time stays linear, each pattern has a bounded length or gives up where another like it could start.
_BLOCK = r"(?:\A|(?<=\n\n)|(?<=\n\ \n))"
_TARGET = r"""\((?:[^\s()]|\([^\s()]{0,100}\)){0,2000}+(?:\ +(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'))?\)"""
_FRONT_MATTER = r"\A\xad?(?P<rule>---|\+\+\+)\ *\n (?=[\w-]+\ ?[:=]) (?:.*\n){1,100}? (?P=rule)\ *$"
_FENCED = rf"""
    ^(?:(?!\ *~+\ *$) | {_BLOCK}(?=.*\n\ *\S))  # not a scene break of tildes
    [ >]{{0,12}}(?P<fence>(?P<mark>[`~])(?P=mark){{2,9}})(?!(?P=mark)) [^`~\n]* \n
    (?:(?![ >]{{0,12}}(?P=fence)).*\n)*+ [ >]{{0,12}}(?P=fence)(?P=mark)*
"""
# Prose is indented too, so the first line must look like code.
_INDENTED = rf"^{_BLOCK}\ {{4}} (?=\$\  | .{{0,200}}?(?:\w\ =\ \S|\w\(\)|(?:\)[;:]|\{{)\ ?$)) .* (?:\n\ {{4}}.*)*+"
_INLINE_CODE = r"(?<![\w`])(?P<ticks>``?)(?!`) [^\n]{1,200}? (?<!`)(?P=ticks)(?![\w`])"
_HTML = r"""
      <!-- (?:(?!<!--|-->)[\s\S])*+ -->
    | <(?P<tag>code|pre|script|style)\b (?:(?!</?(?P=tag)\b)[\s\S])*+ </(?P=tag)>
    | </?[a-zA-Z][\w-]*+(?:\s++[\w:-]++=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]++))*+\s*+/?>
    | <https?://[^\s<>]*+>
"""
_PICTURE_OR_LINK = rf"!\[[^\[\]]{{0,500}}+\]{_TARGET} | \[(?=[^\[\]]{{0,500}}+\]{_TARGET}) | \]{_TARGET}"
_LINK_DEFINITION = r"""^\ {0,3}\[[^\[\]^\n]{1,100}\]:\ +<?(?:\w+:|[./\#])\S+(?:\ +"[^"\n]*")?\ *$"""

# A pattern runs only on a text that has one of its signs, which are far quicker to look for.
_NOT_PROSE = [
    (signs, re.compile(pattern, re.MULTILINE | re.VERBOSE))
    for signs, pattern in (
        (("---", "+++"), _FRONT_MATTER),
        (("```", "~~~"), _FENCED),
        (("    ",), _INDENTED),
        (("`",), _INLINE_CODE),
        (("](",), _PICTURE_OR_LINK),
        (("]:",), _LINK_DEFINITION),
        (("<",), _HTML),
        (("://", "&nbsp;"), r"\bhttps?://\S+ | &nbsp;"),
    )
]
_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n *\S[^\n]*)*")


def as_prose(text: str, stretches: Iterable[Stretch] = ()) -> str:
    """`text` with straight quotes, plain spaces and line feeds, and code and markup blanked. The length is kept."""
    prose = _HALF_EMOJI.sub("\ufffd", text)
    for mark, plain in _MARKS.items():  # Several times quicker than `str.translate`.
        prose = prose.replace(mark, plain)
    for signs, pattern in _NOT_PROSE:
        if any(sign in prose for sign in signs):
            prose = pattern.sub(_blanked, prose)
    unread = merged(span for role, span in stretches if role is Role.UNREAD)
    edges = pairwise([0, *chain.from_iterable(unread), len(prose)])
    return "".join(" " * (end - start) if number % 2 else prose[start:end] for number, (start, end) in enumerate(edges))


def paragraphs(prose: str) -> list[Range]:
    """The runs of lines between blank lines. A single line break may be a hard wrap, so it ends nothing."""
    return [Range(found.start(), found.start() + len(found[0].rstrip())) for found in _PARAGRAPH.finditer(prose)]


def _blanked(found: re.Match[str]) -> str:
    return " " * len(found[0])
