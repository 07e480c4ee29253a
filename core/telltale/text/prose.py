"""The text as the engines read it: one spelling for each mark, no code, and every offset unchanged."""

import re

from telltale.text.ranges import Range

_SPACES = "\t\v\f\x00\x1c\x1d\x1e\x1f\u00a0\u1680\u200b\u2028\u202f\u205f\u3000\ufeff"
_MARKS = {
    **dict.fromkeys(map(ord, "‘’ʼ´′"), "'"),
    **dict.fromkeys(map(ord, "“”„«»"), '"'),
    **dict.fromkeys([*map(ord, _SPACES), *range(0x2000, 0x200B)], " "),
    **dict.fromkeys(map(ord, "\r\x85\u2029"), "\n"),
    # Half an emoji is valid in a Python string, but no tokenizer takes it.
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
}
_NOT_PROSE = re.compile(
    r"^ *```[^`\n]*\n(?s:.*?)^ *```|(?<![\w`])`[^`\n]{1,200}`(?![\w`])|\bhttps?://\S+", re.MULTILINE
)
_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n *\S[^\n]*)*")


def as_prose(text: str) -> str:
    """`text` with straight quotes, plain spaces and line feeds, and with code and links blanked. The length is kept."""
    plain = text.replace("\r\n", " \n").translate(_MARKS)
    return _NOT_PROSE.sub(lambda found: " " * len(found[0]), plain)


def paragraphs(prose: str) -> list[Range]:
    """The runs of lines between blank lines. A single line break may be a hard wrap, so it ends nothing."""
    return [Range(found.start(), found.start() + len(found[0].rstrip())) for found in _PARAGRAPH.finditer(prose)]
