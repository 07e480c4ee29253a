"""OpenDocument text, as it reads with every tracked change accepted and without hidden or struck words."""

import re
from collections.abc import Iterator, Mapping
from io import BytesIO

from telltale.documents.archive import Archive, Element
from telltale.documents.document import Document, Paragraph, formatted
from telltale.documents.faults import parsing, protected
from telltale.documents.styles import Style, inherited, role_named
from telltale.text.prose import Role

_TEXT, _OFFICE, _DRAW, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("text", "office", "drawing", "style")
)
_PARAGRAPHS = {f"{_TEXT}p": None, f"{_TEXT}h": Role.HEADING}
_CHARACTERS = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_LEFT_OUT = {f"{_TEXT}note": "notes", f"{_OFFICE}annotation": "comments", f"{_DRAW}image": "pictures"}
_UNREAD = {*_LEFT_OUT, f"{_TEXT}tracked-changes"}
_SPACE = re.compile(r"[ \t\r\n]+")
_MOST_SPACES = 100


def read(data: bytes) -> Document:
    with parsing("an OpenDocument text"):
        archive = Archive(BytesIO(data))
        if (manifest := archive.find("META-INF/manifest.xml")) and b"encryption-data" in archive.read(manifest):
            raise protected()
        parts = [archive.xml(name) for name in ("styles.xml", "content.xml") if name in archive.members]
        styles = {each.attrib[f"{_STYLE}name"]: _style(each) for part in parts for each in part.iter(f"{_STYLE}style")}
        (body,) = parts[-1].iter(f"{_OFFICE}text")
        left_out = [_LEFT_OUT[str(element.tag)] for element in body.iter(*_LEFT_OUT)]
        left_out += ["headers" for page in parts[0].iter(f"{_STYLE}master-page") if "".join(page.itertext()).strip()]
        left_out += ["hidden" for each in body.iter(f"{_TEXT}*") if any(_look(each, styles).erasures.values())]
        return formatted(_paragraphs(body, styles), left_out)


def _style(element: Element) -> Style:
    erasures = {}
    for properties in element.iterchildren(f"{_STYLE}text-properties"):
        if display := properties.get(f"{_TEXT}display"):
            erasures["hidden"] = display == "none"
        if line := properties.get(f"{_STYLE}text-line-through-style"):
            erasures["struck"] = line != "none"
    name = element.get(f"{_STYLE}display-name") or element.attrib[f"{_STYLE}name"]
    return Style(role_named(name), erasures, element.get(f"{_STYLE}parent-style-name"))


def _look(element: Element, styles: Mapping[str, Style]) -> Style:
    """An element's style. Sections and fields are hidden by an attribute instead."""
    hidden = element.get(f"{_TEXT}display") == "none" or element.get(f"{_TEXT}is-hidden") == "true"
    return Style(None, {"hidden": True}) if hidden else inherited(styles, element.get(f"{_TEXT}style-name"))


def _paragraphs(element: Element, styles: Mapping[str, Style]) -> Iterator[Paragraph]:
    if element.tag not in _UNREAD and element.get(f"{_TEXT}display") != "none":
        for child in element:  # Within a paragraph, these are its text boxes.
            yield from _paragraphs(child, styles)
        if element.tag in _PARAGRAPHS:
            role = _PARAGRAPHS[element.tag] or _look(element, styles).role
            yield Paragraph("".join(_characters(element, styles, {})).strip(), role)


def _characters(element: Element, styles: Mapping[str, Style], outer: Mapping[str, bool]) -> Iterator[str]:
    erasures = {**outer, **_look(element, styles).erasures}
    shown = not any(erasures.values())
    yield _SPACE.sub(" ", element.text or "") * shown
    for child in element:
        if child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag] * min(int(child.get(f"{_TEXT}c", 1)), _MOST_SPACES) * shown
        elif str(child.tag).startswith(_TEXT) and child.tag not in _UNREAD:
            yield from _characters(child, styles, erasures)
        yield _SPACE.sub(" ", child.tail or "") * shown
