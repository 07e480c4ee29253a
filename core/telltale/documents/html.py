"""Web pages."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from telltale.documents import plain
from telltale.documents.document import Document, formatted

_INLINE = frozenset(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr q ruby s samp small "  # noqa: SIM905
    "span strike strong sub sup time tt u var wbr".split()
)
_UNREAD = "script, style, template, noscript, iframe, svg, math, select, button, del, rt, rp, [hidden]"
_NOTE_MARKERS = "sup > a, a > sup"  # They would run into the word before them.
_LEFT_OUT = {"nav": "navigation", "pre code": "code", "img": "pictures"}
_SPACE = re.compile(r"[ \t\r\n\f]+")
_SPACES = re.compile(r" +(\n?) *|(\n) +")
# Valid in XHTML, but an HTML parser takes the rest of the page for the title or the script.
_SELF_CLOSED = re.compile(r"<(?:title|script|style|iframe|textarea)\b[^<>]*/>")
_PARAGRAPH_END = "\0"  # The parser lets none through.


def read(data: bytes) -> Document:
    return formatted(*content(data))


def content(data: bytes) -> tuple[list[str], list[str]]:
    """A page's paragraphs, and what they leave out."""
    page = LexborHTMLParser(_SELF_CLOSED.sub("", plain.read(data).text))
    left_out = [name for selector, name in _LEFT_OUT.items() if page.css_first(selector)]
    unread = {node.mem_id for node in page.css(", ".join([_UNREAD, _NOTE_MARKERS, *_LEFT_OUT]))}
    text = "".join(_pieces(page.body, unread)) if page.body else ""
    return _SPACES.sub(lambda found: found[1] or found[2] or " ", text).split(_PARAGRAPH_END), left_out


def _pieces(body: LexborNode, unread: set[int]) -> Iterator[str]:
    # A stack, because pages with unclosed tags nest deeper than Python recurses.
    waiting: list[tuple[LexborNode | str, bool]] = [(body, False)]
    while waiting:
        node, keeps_lines = waiting.pop()
        if isinstance(node, str):
            yield node
        elif node.is_text_node:
            text = (node.text_content or "").replace("\u00ad", "")
            yield text if keeps_lines else _SPACE.sub(" ", text)
        elif node.tag == "br":
            yield "\n"
        elif node.is_element_node and node.mem_id not in unread:
            opening, closing = ("“", "”") if node.tag == "q" else ("" if node.tag in _INLINE else _PARAGRAPH_END,) * 2
            inside: list[LexborNode | str] = [opening, *node.iter(include_text=True), closing]
            waiting += [(each, keeps_lines or node.tag == "pre") for each in reversed(inside)]
