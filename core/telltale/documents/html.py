"""Web pages, as a browser shows them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import groupby

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from telltale.documents import plain
from telltale.documents.document import INITIAL, Document, Paragraph, formatted
from telltale.documents.faults import parsing
from telltale.documents.styles import role_named
from telltale.text.prose import Role

_FORMATTING = frozenset("b big code em font i nobr s small strike strong tt u".split())  # noqa: SIM905
_INLINE = _FORMATTING.union(
    "a abbr acronym bdi bdo cite data del dfn img ins kbd label mark q ruby samp span sub sup time var wbr".split()  # noqa: SIM905
)
_NEEDS_NO_END = frozenset("a br dd dt hr img input li link meta option p td th tr".split())  # noqa: SIM905
_UNREAD = "script, style, template, noscript, iframe, svg, math, select, button, del, s, strike, rt, rp, [hidden]"
_CLOSED = "dialog:not([open])"
_NOTE_MARKERS = "sup > a, a > sup"  # They would run into the word before them.
_LEFT_OUT = {"nav": "navigation", "pre code": "code", "img": "pictures"}
_TAG = re.compile(r"<(/?)([a-zA-Z][\w:-]*+)[^<>]*+>")
_PROPERTY = re.compile(
    r"(?<![\w-])(display|visibility|text-decoration|opacity|animation|transition|font)(?:-line|-size|-name)?\s*:([^;]*)"
)
_ZERO = re.compile(r"\s*(?:0+\.?|\.0)0*+(?![\d.])")
_RELATIVE = re.compile(r"\s*(?:inherit|[\d.]+(?:em|%))")
_ERASING = {"display": "none", "visibility": "hidden", "text-decoration": "line-through"}
_SPACE = re.compile(r"[ \t\r\n\f]+")
_SPACES = re.compile(r" +(\n?) *|(\n) +")
_DEEPEST, _DEEPEST_FORMATTING, _MOST_RULES = 256, 8, 2000

_Style = Mapping[str, str]
"""The values of those properties that can hide words."""


def read(data: bytes) -> Document:
    with parsing("a web page"):
        return formatted(*content(data))


def content(data: bytes, linked: Callable[[str], bytes] = lambda _: b"") -> tuple[list[Paragraph], list[str]]:
    """A page's paragraphs, and what they leave out. `linked` gives the style sheet at an address."""
    page = LexborHTMLParser(_flattened(plain.read(data, is_page=True).text))
    left_out = [name for selector, name in _LEFT_OUT.items() if page.css_first(selector)]
    unread = {node.mem_id for node in page.css(", ".join([_UNREAD, _CLOSED, _NOTE_MARKERS, *_LEFT_OUT]))}
    styles = _styles(page, linked)
    unread.update(node for node, style in styles.items() if _is_erased(style))
    paragraphs: list[Paragraph] = []
    for is_text, members in groupby(_pieces(page.body, unread, styles) if page.body else (), bool):
        if is_text:
            texts, roles = zip(*members, strict=True)
            text = _SPACES.sub(lambda found: found[1] or found[2] or " ", "".join(texts)).strip()
            if text[:1].islower() and paragraphs and INITIAL.fullmatch(paragraphs[-1].text):
                text = paragraphs.pop().text + text
            paragraphs += [Paragraph(text, roles[0])] if text else []
    return paragraphs, left_out


def _flattened(source: str) -> str:
    """Without the tags that nest too deep to mean anything, for which the parser's cost grows with their square."""
    depths: Counter[str] = Counter()

    def kept(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        if name in _NEEDS_NO_END:
            return tag[0]
        depth = depths[name] + (not tag[1])
        if not tag[0].endswith("/>"):  # That is empty in XHTML, but an HTML parser puts all that follows in it.
            depths[name] = max(depth - bool(tag[1]), 0)
            if depth <= (_DEEPEST_FORMATTING if name in _FORMATTING else _DEEPEST):
                return tag[0]
        return "" if name in _INLINE or name in ("title", "script", "style") else "<hr>"

    return _TAG.sub(kept, source)


def _styles(page: LexborHTMLParser, linked: Callable[[str], bytes]) -> Mapping[int, _Style]:
    """By element. Of two rules the later wins, however specific the other is."""
    sheets = page.css("style, link[rel=stylesheet]")
    shown = [each for each in sheets if each.attrs.get("media") != "print"]
    rules = [rule for each in shown for rule in _rules(each.text().encode() or linked(each.attrs.get("href") or ""))]
    styled = []
    for selector, declarations in rules[:_MOST_RULES]:
        with suppress(SelectolaxError):  # A browser, too, skips a selector that it does not know.
            styled += [(node, declarations) for node in page.css(selector)]
    styled += [(node, node.attrs.get("style") or "") for node in page.css("[style]")]
    found: dict[int, dict[str, str]] = defaultdict(dict)
    for node, declarations in styled:
        if node.tag != "body":  # Some pages hide it until their scripts have run.
            found[node.mem_id].update(_PROPERTY.findall(declarations.lower()))
    return found


def _is_erased(style: _Style) -> bool:
    """Hidden or struck through. What is transparent until it fades in is not."""
    is_clear = _ZERO.match(style.get("opacity", "")) and not ("animation" in style or "transition" in style)
    return bool(is_clear) or any(value in style.get(name, "") for name, value in _ERASING.items())


def _is_sizeless(style: _Style, inherited: bool) -> bool:
    """Layouts and e-mails set no size on a box, and a real one on the words in it."""
    size = style.get("font", "inherit")
    return bool(_ZERO.match(size)) or (inherited and bool(_RELATIVE.match(size)))


@lru_cache(8)  # A book's chapters share their sheets.
def _rules(sheet: bytes) -> list[tuple[str, str]]:
    rules = (each for each in tinycss2.parse_stylesheet_bytes(sheet)[0] if each.type == "qualified-rule")
    written = ((tinycss2.serialize(each.prelude), tinycss2.serialize(each.content).lower()) for each in rules)
    return [rule for rule in written if _PROPERTY.search(rule[1])]


def _pieces(body: LexborNode, unread: set[int], styles: Mapping[int, _Style]) -> Iterator[Paragraph | None]:
    """Pieces of paragraphs, with None where one ends."""
    # A stack, because pages with unclosed tags nest deeper than Python recurses.
    waiting: list[tuple[LexborNode | str | None, Role | None, bool, bool]] = [(body, None, False, False)]
    while waiting:
        node, role, keeps_lines, is_sizeless = waiting.pop()
        if node is None or isinstance(node, str):
            yield None if node is None else Paragraph(node, role)
        elif node.is_text_node:
            text = (node.text_content or "").replace("\u00ad", "")
            if not is_sizeless or text.isspace():
                yield Paragraph(text if keeps_lines else _SPACE.sub(" ", text), role)
        elif node.tag == "br":
            yield Paragraph("\n", role)
        elif node.tag == "img" and INITIAL.fullmatch(letter := node.attrs.get("alt") or ""):
            yield Paragraph(letter, role)
        elif node.is_element_node and node.mem_id not in unread:
            opening, closing = ("“", "”") if node.tag == "q" else ("" if node.tag in _INLINE else None,) * 2
            if opening is None and role in (None, Role.HEADING):
                names = [node.tag or "", *(node.attrs.get("class") or "").split()]
                role = next(filter(None, map(role_named, names)), role)
            inside: list[LexborNode | str | None] = [opening, *node.iter(include_text=True), closing]
            passed_on = role, keeps_lines or node.tag == "pre", _is_sizeless(styles.get(node.mem_id, {}), is_sizeless)
            waiting += [(each, *passed_on) for each in reversed(inside)]
