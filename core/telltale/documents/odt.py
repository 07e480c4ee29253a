"""OpenDocument text, as it reads with every tracked change accepted."""

import re
from collections.abc import Iterator
from io import BytesIO

from telltale.documents.archive import Element, open_archive, read_xml
from telltale.documents.document import Document, formatted
from telltale.documents.faults import parsing, protected

_TEXT, _OFFICE, _DRAW, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("text", "office", "drawing", "style")
)
_PARAGRAPHS = (f"{_TEXT}p", f"{_TEXT}h")
_CHARACTERS = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_LEFT_OUT = {f"{_TEXT}note": "notes", f"{_OFFICE}annotation": "comments", f"{_DRAW}image": "pictures"}
_UNREAD = {*_LEFT_OUT, f"{_TEXT}tracked-changes"}
_SPACE = re.compile(r"[ \t\r\n]+")
_MOST_SPACES = 100


def read(data: bytes) -> Document:
    with parsing("an OpenDocument text"):
        archive = open_archive(BytesIO(data))
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise protected()
        (body,) = read_xml(archive, "content.xml").iter(f"{_OFFICE}text")
        left_out = [_LEFT_OUT[str(element.tag)] for element in body.iter(*_LEFT_OUT)]
        if "styles.xml" in archive.namelist():
            pages = read_xml(archive, "styles.xml").iter(f"{_STYLE}master-page")
            left_out += ["headers" for page in pages if "".join(page.itertext()).strip()]
        return formatted(_paragraphs(body), left_out)


def _paragraphs(element: Element) -> Iterator[str]:
    if element.tag not in _UNREAD:
        for child in element:  # Within a paragraph, these are its text boxes.
            yield from _paragraphs(child)
        if element.tag in _PARAGRAPHS:
            yield "".join(_characters(element))


def _characters(element: Element) -> Iterator[str]:
    yield _SPACE.sub(" ", element.text or "")
    for child in element:
        if child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag] * min(int(child.get(f"{_TEXT}c", 1)), _MOST_SPACES)
        elif str(child.tag).startswith(_TEXT) and child.tag not in _UNREAD:
            yield from _characters(child)
        yield _SPACE.sub(" ", child.tail or "")
