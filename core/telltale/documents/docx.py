"""Word documents, as they read with every tracked change accepted.

python-docx opens the package. Its own view of the text leaves out tables, text boxes and tracked insertions.
"""

from collections.abc import Iterator, Sequence
from io import BytesIO

import docx
from docx.document import Document as WordDocument
from docx.oxml.ns import qn

from telltale.documents.archive import Element, open_archive
from telltale.documents.document import PARAGRAPH_BREAK, Document, skipped
from telltale.documents.faults import parsing
from telltale.errors import TelltaleError

Paragraph = Sequence[Element]
"""The leaves that hold a paragraph's characters: texts, tabs and line breaks."""

P, RUN, TEXT, BREAK, TEXT_BOX = map(qn, ("w:p", "w:r", "w:t", "w:br", "w:txbxContent"))
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
"""A second copy of a text box, for old versions of Word."""
DELETED_MARK = f"{qn('w:pPr')}/{qn('w:rPr')}/{qn('w:del')}"

_CHARACTERS = {BREAK: "\n", qn("w:cr"): "\n", qn("w:tab"): "\t", qn("w:ptab"): "\t", qn("w:noBreakHyphen"): "-"}
_UNREAD = {FALLBACK, *map(qn, ("w:del", "w:moveFrom", "w:pPr", "w:rPr", "w:sdtPr", "w:rt"))}
_HIDDEN = f"{qn('w:rPr')}/{qn('w:vanish')}"
_OTHER_PARTS = {
    "header": "headers",
    "footer": "headers",
    "footnotes": "notes",
    "endnotes": "notes",
    "comments": "comments",
}
_OBJECTS = {qn("pic:pic"): "pictures", qn("w:object"): "embedded", qn("w:altChunk"): "embedded"}


def read(data: bytes) -> Document:
    word = load(data)
    with parsing("a Word document"):
        return Document(PARAGRAPH_BREAK.join(map(text_of, paragraphs(word))), None, skipped(_left_out(word)), data)


def load(data: bytes) -> WordDocument:
    with parsing("a Word document"):
        if b"purl.oclc.org/ooxml" in open_archive(BytesIO(data)).read("_rels/.rels"):
            raise TelltaleError("strict_format", "The file is Strict Open XML. Save it again as a Word Document.")
        return docx.Document(BytesIO(data))


def paragraphs(word: WordDocument) -> list[Paragraph]:
    """The paragraphs that have text, in reading order. A text box comes before the paragraph that it is tied to."""
    return [paragraph for paragraph in _paragraphs(word.element) if paragraph]


def text_of(leaves: Paragraph) -> str:
    return "".join(_CHARACTERS.get(str(leaf.tag)) or leaf.text or "" for leaf in leaves)


def is_page_break(element: Element) -> bool:
    return element.tag == BREAK and element.get(qn("w:type")) in ("page", "column")


def _paragraphs(container: Element) -> Iterator[Paragraph]:
    own: list[list[Element]] = [[]]
    for child in container:
        if child.tag == P:
            for element in _content(child):
                if element.tag == TEXT_BOX:
                    yield from _paragraphs(element)
                elif is_page_break(element):
                    own.append([])
                else:
                    own[-1].append(element)
            if child.find(DELETED_MARK) is None or getattr(child.getnext(), "tag", None) != P:
                yield from own
                own = [[]]
        elif child.tag not in _UNREAD:
            yield from _paragraphs(child)


def _content(parent: Element) -> Iterator[Element]:
    for child in parent:
        if child.tag == TEXT_BOX or child.tag in _CHARACTERS or (child.tag == TEXT and child.text):
            yield child
        elif child.tag not in _UNREAD and not _is_hidden(child):
            yield from _content(child)


def _is_hidden(run: Element) -> bool:
    switch = run.find(_HIDDEN)
    return switch is not None and switch.get(qn("w:val")) not in ("0", "false", "off")


def _left_out(word: WordDocument) -> Iterator[str]:
    for relation in word.part.rels.values():
        name = _OTHER_PARTS.get(relation.reltype.rpartition("/")[2])
        if name and b"</w:t>" in relation.target_part.blob:
            yield name
    yield from (_OBJECTS[element.tag] for element in word.element.iter(*_OBJECTS))
    if any(_is_hidden(run) and run.findtext(TEXT) for run in word.element.iter(RUN)):
        yield "hidden"
