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
# So that the time stays linear, each pattern has a bounded length or gives up where another like it could start.
_CODE = re.compile(
    r"""
      \A\ ?(?P<rule>---|\+\+\+)\ *\n (?=[\w-]+\ ?[:=]) (?:.*\n){1,100}? (?P=rule)\ *$    # front matter
    | ^(?:(?!\ *~+\ *$) | (?:\A|(?<=\n\n)|(?<=\n\ \n))(?=.*\n\ *\S))                     # not a scene break of tildes
      [ >]{0,12}(?P<fence>(?P<mark>[`~])(?P=mark){2,9})(?!(?P=mark)) [^`~\n]* \n
      (?:(?![ >]{0,12}(?P=fence)).*\n)*+ [ >]{0,12}(?P=fence)(?P=mark)*
    | (?<![\w`])(?P<ticks>``?)(?!`) [^\n]{1,200}? (?<!`)(?P=ticks)(?![\w`])
    | <!-- (?:(?!<!--|-->)[\s\S])*+ -->
    | <(?P<tag>code|pre|script|style)\b (?:(?!</?(?P=tag)\b)[\s\S])*+ </(?P=tag)>
    """,
    re.MULTILINE | re.VERBOSE,
)
_TARGET = r"""\((?:[^\s()]|\([^\s()]{0,100}\)){0,2000}+(?:\ +(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'))?\)"""
_MARKUP = re.compile(
    rf"""
      !\[[^\[\]]{{0,500}}+\]{_TARGET}                                                    # a picture
    | \[(?=[^\[\]]{{0,500}}+\]{_TARGET}) | \]{_TARGET}                                   # a link, but for its words
    | ^\ {{0,3}}\[[^\[\]^\n]{{1,100}}\]:\ +<?(?:\w+:|[./\#])\S+(?:\ +"[^"\n]*")?\ *$     # a link's definition
    | </?[a-zA-Z][\w-]*+(?:\s++[\w:-]++=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]++))*+\s*+/?>    # a tag
    | <https?://[^\s<>]*+> | \bhttps?://\S+
    """,
    re.MULTILINE | re.VERBOSE,
)
_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n *\S[^\n]*)*")


def as_prose(text: str) -> str:
    """`text` with straight quotes, plain spaces and line feeds, and code and markup blanked. The length is kept."""
    plain = text.replace("\r\n", " \n").translate(_MARKS)
    return _MARKUP.sub(_blanked, _CODE.sub(_blanked, plain))


def paragraphs(prose: str) -> list[Range]:
    """The runs of lines between blank lines. A single line break may be a hard wrap, so it ends nothing."""
    return [Range(found.start(), found.start() + len(found[0].rstrip())) for found in _PARAGRAPH.finditer(prose)]


def _blanked(found: re.Match[str]) -> str:
    return " " * len(found[0])
