"""Rich Text Format. striprtf gives the characters but follows no formatting, so it is shown only what is visible."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from striprtf.striprtf import rtf_to_text

from telltale.documents.document import SYMBOL_BULLET, Document, Paragraph, formatted
from telltale.documents.faults import damaged, parsing
from telltale.documents.styles import role_named
from telltale.text.prose import Role

_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d{1,10})? ?|\\'\w\w|\\.?|[{}]|[^\\{}]+", re.DOTALL)
_HIGH_BYTE = re.compile(r"[\x80-\xff]")
_ERASURES = {"deleted": None, "v": "hidden", "strike": "hidden", "striked": "hidden"}
_PARAGRAPH_ENDS = ("par", "cell", "nestcell", "sect", "page")
_CHARACTERS = re.compile(r"u|tab|line|bullet|e[mn](?:dash|space)|[lr](?:dbl)?quote")
_ROLE_MARKS: dict[str, Role | None] = {"\ufdd0": Role.HEADING, "\ufdd1": Role.QUOTATION, "\ufdd2": Role.UNREAD}
_MARK_OF = {role: mark for mark, role in _ROLE_MARKS.items()}
# Left to itself, striprtf prints link targets, and makes no difference between a line and a paragraph.
_REWRITTEN = {"fldinst": r"\*\instruction ", "line": "\u2028", "NeXTGraphic": r"\pict "}
_CODE_PAGES = {"mac": "mac_roman", "ansicpg10000": "mac_roman", "pc": "cp437", "pca": "cp850"}
_LEFT_OUT = {
    "footnote": "notes",
    "annotation": "comments",
    "shptxt": "text_boxes",
    **dict.fromkeys(("pict", "NeXTGraphic"), "pictures"),
    **dict.fromkeys(("header", "footer", "headerr", "footerr"), "headers"),
}


class _Group(NamedTuple):
    """The formatting in force, which a closing brace takes back."""

    erasures: frozenset[str] = frozenset()
    style: str = "0"
    is_drop_cap: bool = False
    names_styles: bool = False


def read(data: bytes) -> Document:
    source = data.decode("latin-1").removeprefix("ï»¿").strip("\0\r\n\t ")
    if not source.startswith(r"{\rtf"):
        raise damaged("an RTF document")
    left_out: set[str] = set()
    encoding = next((name for word, name in _CODE_PAGES.items() if re.search(rf"\\{word}\b", source[:99])), "cp1252")
    with parsing("an RTF document"):
        visible = "".join(_visible(source, left_out)).replace(r"\ansicpg10000", "")
        escaped = _HIGH_BYTE.sub(lambda byte: rf"\'{ord(byte[0]):x}", visible)
        text = rtf_to_text(escaped, encoding, errors="replace")  # type: ignore[no-untyped-call]
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # An emoji arrives as two halves.
    lines = whole.replace(SYMBOL_BULLET, "•").split("\n")
    texts = (line.rstrip("".join(_ROLE_MARKS)).replace("\u2028", "\n").strip() for line in lines)
    return formatted(map(Paragraph, texts, (_ROLE_MARKS.get(line[-1:]) for line in lines)), left_out)


def _visible(source: str, left_out: set[str]) -> Iterator[str]:
    """The source without erased characters, and with a mark at the end of each paragraph that has a role."""
    roles: dict[str, Role | None] = {}
    groups, position, last_brace = [_Group()], 1, source.rfind("}")
    yield "{"
    while found := _TOKEN.match(source, position):
        token, word, number, position, group = found[0], found[1], found[2] or "", found.end(), groups[-1]
        if token == "{":
            groups.append(group)
        elif token == "}" and len(groups) > 1:
            groups.pop()
        elif token == "}" and position > last_brace:
            token = _MARK_OF.get(roles.get(group.style), "")
            yield f"{token}}}"
            return
        elif token == "}":  # One too many, after which striprtf would read no further.
            token = ""
        elif word in _PARAGRAPH_ENDS or token in ("\\\n", "\\\r"):
            runs_on = word == "par" and (group.is_drop_cap or "deleted" in group.erasures)
            token = "" if runs_on else rf"{_MARK_OF.get(roles.get(group.style), '')}\par "
        elif word == "bin":
            token, position = "", position + max(int(number or 0), 0)
        elif word and not _CHARACTERS.fullmatch(word):
            groups[-1] = _formatted(group, word, number)
            left_out.update([_LEFT_OUT[word]] if word in _LEFT_OUT else ())
            token = _REWRITTEN.get(word, rf"\{word}{number} ")
        elif group.names_styles and token.strip():
            roles[group.style] = role_named(token.strip("; \r\n"))
        elif group.erasures and token != r"\*":
            left_out.update(filter(None, map(_ERASURES.get, group.erasures)) if token.strip() else ())
            token = ""
        elif word:
            token = _REWRITTEN.get(word, rf"\{word}{number} ")
        yield token
    left_out.add("missing")


def _formatted(group: _Group, word: str, number: str) -> _Group:
    if word in _ERASURES:
        return group._replace(erasures=group.erasures - {word} if number == "0" else group.erasures | {word})
    match word:
        case "plain":
            return group._replace(erasures=frozenset())
        case "pard":
            return group._replace(style="0", is_drop_cap=False)
        case "s":
            return group._replace(style=number)
        case "dropcapli":
            return group._replace(is_drop_cap=number != "0")
        case "stylesheet":
            return group._replace(names_styles=True, style="")
    return group
