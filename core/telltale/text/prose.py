"""The text as the engines read it: one spelling for each mark, no code, and every offset unchanged."""

import html
import re
from collections.abc import Callable, Iterable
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
INVISIBLE = f"{HIDDEN}\u200b\u200c\u200e\u200f\u202a\u202b\u202c\u2060\u2066\u2068\u2069\ufeff"
REMEMBERED_PARAGRAPHS = 256
"""Enough for the sections that are being edited."""

_SPACES = "\t\v\f\x00\x1c\x1d\x1e\x1f\u00a0\u1680\u2028\u202f\u205f\u3000"
_MARKS = {
    "\r\n": " \n",
    **dict.fromkeys("‘’ʼ´′‹›", "'"),
    **dict.fromkeys("“”„«»「」", '"'),
    "―": "—",
    "\u2011": "-",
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
_UNREAD_ELEMENT = r"""
    <(?P<tag>code|pre|script|style|del|s|strike|\w{1,9}(?=\ [^<>]{0,200}display:\ ?none))\b
    (?:(?!</?(?P=tag)\b)[\s\S])*+ </(?P=tag)>
"""
_HTML = r"""
      <!-- (?:(?!<!--|-->)[\s\S])*+ -->
    | </?(?!blockquote)[a-zA-Z][\w-]*+(?:\s++[\w:-]++=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]++))*+\s*+/?>
    | <https?://[^\s<>]*+>
"""
_PICTURE_OR_LINK = rf"!\[[^\[\]]{{0,500}}+\]{_TARGET} | \[(?=[^\[\]]{{0,500}}+\]{_TARGET}) | \]{_TARGET}"
_LINK_DEFINITION = r"""^\ {0,3}\[[^\[\]^\n]{1,100}\]:\ +<?(?:\w+:|[./\#])\S+(?:\ +"[^"\n]*")?\ *$"""

_STRUCK = r"~~(?<!~~~)(?=[^\s~]) (?:[^~\n]|\n(?!\ *\n)){1,2000}+ (?<=\S)~~"
_COLOUR_CODE = r"\x1b(?:\[[0-?]*+[@-~] | \][^\x07\x1b\n]*+(?:\x07|\x1b\\) | \(B)"
_EMPHASIS = r"(?P<mark>\*\*?\*?)(?P<words>[^\s*][^*\n]{0,200}+)(?<=\S)(?P=mark)"
_UNDERSCORED = r"_(?P<mark>_?)(?P<words>[^\W_][^_\n]{0,200}+)(?<=\S)_(?P=mark)"
_TAG_IN_WORD = r"</?(?:b|i|u|em|strong|mark|span|wbr)/?>"


def _blanked(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _hidden(found: re.Match[str]) -> str:
    return HIDDEN * len(found[0])


def _unmarked(found: re.Match[str]) -> str:
    """The words without the marks around them, unless those are the joints of a name_like_this."""
    around = found.string[found.start() - 1 : found.start()] + found.string[found.end() : found.end() + 1]
    is_name = found[0][0] == "_" and len(around) == 2 and around.isalnum()
    return found[0] if is_name else found["words"].center(len(found[0]), HIDDEN)


def _unescaped(found: re.Match[str]) -> str:
    return html.unescape(found[0]).ljust(len(found[0]), HIDDEN)


def _closed_up(found: re.Match[str]) -> str:
    return f"«{HIDDEN}{found[1]}{HIDDEN}»"


_Rewriting = tuple[str, str, Callable[[re.Match[str]], str]]

# A pattern runs only on a text that has one of its signs, which are far quicker to look for.
_ESCAPES: Iterable[_Rewriting] = (
    ("\x1b|\b", rf"{_COLOUR_CODE} | .\x08", _hidden),
    ("&", r"&(?:[a-z]{2,8}|\#\d{2,5}|\#x[\dA-Fa-f]{2,4});", _unescaped),
    ("«", r"«(?<!\S.)\s([^«»]{1,3000})\s»(?!\w)", _closed_up),
    (f"{HIDDEN}|\u200d", r"\xad(?<=\w.)\r?\n(?=[a-z]) | \u200d(?<=[a-zA-Z].)", _hidden),
)
_MARKUP: Iterable[_Rewriting] = (
    ("---|+++", _FRONT_MATTER, _blanked),
    ("```|~~~", _FENCED, _blanked),
    ("    ", _INDENTED, _blanked),
    ("`", _INLINE_CODE, _blanked),
    ("~~", _STRUCK, _blanked),
    ("](", _PICTURE_OR_LINK, _blanked),
    ("]:", _LINK_DEFINITION, _blanked),
    ("<", _UNREAD_ELEMENT, _blanked),
    ("<", _TAG_IN_WORD, _hidden),
    ("<", _HTML, _blanked),
    ("://", r"\bhttps?://\S+", _blanked),
    ("*", _EMPHASIS, _unmarked),
    ("_", _UNDERSCORED, _unmarked),
)
_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n *\S[^\n]*)*")


def as_prose(text: str, stretches: Iterable[Stretch] = ()) -> str:
    """`text` with straight quotes, plain spaces and line feeds, and code and markup blanked. The length is kept."""
    prose = _HALF_EMOJI.sub("\ufffd", _rewritten(text, _ESCAPES))
    for mark, plain in _MARKS.items():  # Several times quicker than `str.translate`.
        prose = prose.replace(mark, plain)
    prose = _rewritten(prose, _MARKUP)
    unread = merged(span for role, span in stretches if role is Role.UNREAD)
    edges = pairwise([0, *chain.from_iterable(unread), len(prose)])
    return "".join(" " * (end - start) if number % 2 else prose[start:end] for number, (start, end) in enumerate(edges))


def paragraphs(prose: str) -> list[Range]:
    """The runs of lines between blank lines. A single line break may be a hard wrap, so it ends nothing."""
    return [Range(found.start(), found.start() + len(found[0].rstrip())) for found in _PARAGRAPH.finditer(prose)]


def _rewritten(text: str, steps: Iterable[_Rewriting]) -> str:
    for signs, pattern, rewrite in steps:
        if any(sign[-1] in text and sign in text for sign in signs.split("|")):  # One character is found the fastest.
            text = re.sub(pattern, rewrite, text, flags=re.MULTILINE | re.VERBOSE)
    return text
