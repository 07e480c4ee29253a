"""Word documents, as they read with every tracked change accepted and without hidden or struck words.

python-docx opens the package. Its own view of the text leaves out tables, text boxes and tracked insertions.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from zipfile import ZipFile

import docx
from docx.document import Document as WordDocument
from docx.oxml.ns import qn
from lxml import etree

from telltale.documents.archive import Archive, Element
from telltale.documents.document import Document, Paragraph, formatted
from telltale.documents.faults import parsing
from telltale.documents.styles import Style, inherited, role_named

Leaves = Sequence[Element]
"""The texts, tabs and line breaks that hold a paragraph's characters."""

P, RUN, TEXT, BREAK, TEXT_BOX = map(qn, ("w:p", "w:r", "w:t", "w:br", "w:txbxContent"))
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
"""A second copy of a text box, for old versions of Word."""
DELETED_MARK = f"{qn('w:pPr')}/{qn('w:rPr')}/{qn('w:del')}"

_CHARACTERS = {BREAK: "\n", qn("w:cr"): "\n", qn("w:tab"): "\t", qn("w:ptab"): "\t", qn("w:noBreakHyphen"): "-"}
_UNREAD = {FALLBACK, *map(qn, ("w:del", "w:moveFrom", "w:pPr", "w:rPr", "w:sdtPr", "w:rt"))}
_FRAME = f"{qn('w:pPr')}/{qn('w:framePr')}"
_ERASURES = tuple(map(qn, ("w:vanish", "w:strike", "w:dstrike")))
_OTHER_PARTS = {
    "header": "headers",
    "footer": "headers",
    "footnotes": "notes",
    "endnotes": "notes",
    "comments": "comments",
}
_OBJECTS = {qn("pic:pic"): "pictures", qn("w:object"): "embedded", qn("w:altChunk"): "embedded"}
_STRICT_NAME = re.compile(rb'(?<=")http://purl\.oclc\.org/ooxml/(\w+)/')
_MAIN_TYPE = re.compile(rb"[\w.-]+(?=\.main\+xml)")


def read(data: bytes) -> Document:
    word = load(data)
    with parsing("a Word document"):
        body = Body(word)
        found = [Paragraph(text_of(leaves), body.style(holder(leaves[-1])).role) for leaves in body.paragraphs()]
        return formatted(found, body.left_out(), data)


def load(data: bytes) -> WordDocument:
    """python-docx is stricter than Word, so it gets a copy with ordinary names and no links that lead nowhere."""
    with parsing("a Word document"):
        archive = Archive(BytesIO(data))
        with ZipFile(file := BytesIO(), "w") as copy:
            for name in archive.members:
                content = _relinked(archive, name) if name.endswith(".rels") else archive.read(name)
                if name == "[Content_Types].xml":
                    content = _retyped(archive, name)
                copy.writestr(name, _STRICT_NAME.sub(rb"http://schemas.openxmlformats.org/\1/2006/", content))
        return docx.Document(file)


class Body:
    """A document's text, which depends on its styles."""

    def __init__(self, word: WordDocument) -> None:
        self._word, self._has_erased = word, False
        self._styles = {
            each.get(qn("w:styleId")): Style(
                role_named(_value(each, "w:name") or ""), _erasures(each), _value(each, "w:basedOn")
            )
            for each in word.styles.element.iterchildren(qn("w:style"))
        }

    def paragraphs(self) -> list[Leaves]:
        """Those that have text, in reading order. A text box comes before the paragraph that it is tied to."""
        return [leaves for leaves in self._paragraphs(self._word.element) if leaves]

    def style(self, paragraph: Element) -> Style:
        return inherited(self._styles, _value(paragraph, "w:pPr", "w:pStyle"))

    def left_out(self) -> Iterator[str]:
        """Call it after `paragraphs`, which comes upon the hidden words."""
        for relation in self._word.part.rels.values():
            name = _OTHER_PARTS.get(relation.reltype.rpartition("/")[2])
            if name and b"</w:t>" in relation.target_part.blob:
                yield name
        yield from (_OBJECTS[element.tag] for element in self._word.element.iter(*_OBJECTS))
        yield from ["hidden"] * self._has_erased

    def _paragraphs(self, container: Element) -> Iterator[Leaves]:
        own: list[list[Element]] = [[]]
        for child in container:
            if child.tag == P:
                for element in self._content(child, self.style(child)):
                    if element.tag == TEXT_BOX:
                        yield from self._paragraphs(element)
                    elif is_page_break(element):
                        own.append([])
                    else:
                        own[-1].append(element)
                runs_on = child.find(DELETED_MARK) is not None or is_drop_cap(child)
                if not runs_on or getattr(child.getnext(), "tag", None) != P:
                    yield from own
                    own = [[]]
            elif child.tag not in _UNREAD:
                yield from self._paragraphs(child)

    def _content(self, parent: Element, style: Style) -> Iterator[Element]:
        for child in parent:
            is_leaf = parent.tag == RUN and (child.tag in _CHARACTERS or (child.tag == TEXT and child.text))
            if is_leaf or child.tag == TEXT_BOX:
                yield child
            elif child.tag == RUN and self._is_erased(child, style):
                self._has_erased |= bool(child.findtext(TEXT))
            elif child.tag not in _UNREAD:
                yield from self._content(child, style)

    def _is_erased(self, run: Element, paragraph: Style) -> bool:
        own = inherited(self._styles, _value(run, "w:rPr", "w:rStyle"))
        return any({**paragraph.erasures, **own.erasures, **_erasures(run)}.values())


def text_of(leaves: Leaves) -> str:
    return "".join(_CHARACTERS.get(str(leaf.tag)) or leaf.text or "" for leaf in leaves)


def holder(element: Element) -> Element:
    return next(element.iterancestors(P))


def is_drop_cap(paragraph: Element) -> bool:
    """A large first letter is a paragraph of its own."""
    return any(frame.get(qn("w:dropCap"), "none") != "none" for frame in paragraph.iterfind(_FRAME))


def is_page_break(element: Element) -> bool:
    return element.tag == BREAK and element.get(qn("w:type")) in ("page", "column")


def _value(element: Element, *path: str) -> str | None:
    found = element.find("/".join(map(qn, path)))
    return None if found is None else found.get(qn("w:val"))


def _erasures(element: Element) -> dict[str, bool]:
    switches = (each for own in element.iterchildren(qn("w:rPr")) for each in own.iterchildren(*_ERASURES))
    return {str(each.tag): each.get(qn("w:val")) not in ("0", "false", "off") for each in switches}


def _retyped(archive: Archive, name: str) -> bytes:
    """With a type for every file, and an ordinary document's in place of that of a template or one with macros."""
    types = archive.xml(name)
    known = {each.get("Extension", "").lower() for each in types.iter("{*}Default")}
    for ending in sorted({posixpath.splitext(each)[1][1:].lower() for each in archive.members} - known - {""}):
        etree.SubElement(types, etree.QName(types, "Default"), Extension=ending, ContentType="application/octet-stream")
    return _MAIN_TYPE.sub(b"vnd.openxmlformats-officedocument.wordprocessingml.document", etree.tostring(types))


def _relinked(archive: Archive, name: str) -> bytes:
    links = archive.xml(name)
    for link in [each for each in links.iter("{*}Relationship") if each.get("TargetMode") != "External"]:
        if target := archive.find(link.attrib["Target"], posixpath.dirname(posixpath.dirname(name))):
            link.set("Target", f"/{target}")
        elif link.attrib["Type"].endswith(("/image", "/hyperlink")):  # The text still refers to it.
            link.set("TargetMode", "External")
        else:
            links.remove(link)
    return etree.tostring(links)
