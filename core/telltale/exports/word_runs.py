"""Small changes to Word's XML, each of which leaves the formatting of every character as it was."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from copy import deepcopy
from itertools import pairwise
from typing import NamedTuple

from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement

from telltale.documents.archive import Element
from telltale.documents.document import PARAGRAPH_BREAK
from telltale.documents.docx import (
    BREAK,
    DELETED_MARK,
    FALLBACK,
    RUN,
    TEXT_BOX,
    Leaves,
    P,
    holder,
    is_drop_cap,
    is_page_break,
    text_of,
)

_PROPERTIES = tuple(map(qn, ("w:pPr", "w:rPr", "w:sdtPr", "w:smartTagPr", "w:customXmlPr")))
_SECTION = qn("w:sectPr")
_NOT_TO_REPEAT = (_SECTION, *map(qn, ("w:id", "w:pageBreakBefore", "w:pPrChange", "w:rPrChange")))
_BOOKMARKS = tuple(map(qn, ("w:bookmarkStart", "w:bookmarkEnd", "w:commentRangeStart", "w:commentRangeEnd")))
_REFILLS = tuple(map(qn, ("w:dataBinding", "w:showingPlcHdr")))
_SPECIAL = {"\n": "w:br", "\t": "w:tab"}


class Piece(NamedTuple):
    """A leaf, and where its characters are in the document's text."""

    start: int
    end: int
    leaf: Element


def cut(paragraphs: Sequence[Leaves], offsets: Iterable[int]) -> list[Piece]:
    """Every leaf in order, after dividing those that one of `offsets` falls inside."""
    cuts, pieces, start = sorted(set(offsets)), [], 0
    for paragraph in paragraphs:
        for leaf in paragraph:
            text = text_of([leaf])
            end = start + len(text)
            if inside := cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]:
                for first, last in pairwise([start, *inside, end]):
                    pieces.append(Piece(first, last, _text_leaf(text[first - start : last - start])))
                    leaf.addprevious(pieces[-1].leaf)
                parent(leaf).remove(leaf)
            else:
                pieces.append(Piece(start, end, leaf))
            start = end
        start += len(PARAGRAPH_BREAK)
    return pieces


def within(pieces: Sequence[Piece], start: int, end: int) -> Sequence[Piece]:
    first, last = (bisect_left(pieces, offset, key=lambda piece: piece.start) for offset in (start, end))
    return pieces[first:last]


def new_leaves(text: str) -> list[Element]:
    parts = filter(None, re.split(r"([\n\t])", text))
    return [OxmlElement(_SPECIAL[part]) if part in _SPECIAL else _text_leaf(part) for part in parts]


def own_run(leaf: Element) -> Element:
    """The leaf's run, after giving each thing in it a run of the same format."""
    run = parent(leaf)
    if others := [each for each in run if each.tag not in _PROPERTIES][1:]:
        pattern = twin(run, ())
        for each in reversed(others):
            run.addnext(twin(pattern, [each]))
    return parent(leaf)


def twin(element: Element, children: Iterable[Element]) -> Element:
    """An element of the same kind and format, to which `children` move."""
    attributes = {name: value for name, value in element.items() if not name.endswith(("paraId", "textId"))}
    copy = element.makeelement(element.tag, attributes)
    copy.extend(deepcopy(each) for each in element.iterchildren(*_PROPERTIES))
    for unique in list(copy.iter(*_NOT_TO_REPEAT)):
        parent(unique).remove(unique)
    copy.extend(list(children))
    return copy


def split_before(leaf: Element) -> None:
    """Begin a new paragraph, in the same style, at a leaf."""
    first, node = holder(leaf), own_run(leaf)
    while node.tag != P:
        container = parent(node)
        node = twin(container, [node, *node.itersiblings()])
        container.addnext(node)
    for section in first.findall(f"{qn('w:pPr')}/{_SECTION}"):  # It belongs to the last paragraph of its section.
        node[0].append(section)
    for box in list(node.iter(TEXT_BOX)):  # Boxes are read before their paragraph, so they stay with its first half.
        if holder(box) is node:
            first.append(own_run(next(each for each in box.iterancestors() if parent(each).tag == RUN)))


def join(leaves: Leaves) -> None:
    """Bring leaves together in the paragraph of the first."""
    home = holder(leaves[0])
    for previous, leaf in pairwise(leaves):
        source = holder(leaf)
        if source is home:
            continue
        if is_drop_cap(home) and source is home.getnext():
            home = source
        elif parent(source) is parent(home):
            home.extend([child for child in source if child.tag not in _PROPERTIES])
        else:  # Another cell or box, which stays where it is.
            own_run(previous).addnext(own_run(leaf))
    for page_break in page_breaks(leaves[0], leaves[-1]):
        remove(page_break)


def accept_join(paragraph: Element) -> None:
    """Where the end of a paragraph is a tracked deletion, make it so for good, as the text was read."""
    while (mark := paragraph.find(DELETED_MARK)) is not None:
        parent(mark).remove(mark)
        if (below := paragraph.getnext()) is not None and below.tag == P:
            at = len(list(below.iterchildren(*_PROPERTIES)))
            below[at:at] = [child for child in paragraph if child.tag not in _PROPERTIES]
            parent(paragraph).remove(paragraph)
            paragraph = below


def page_breaks(first: Element, last: Element) -> list[Element]:
    """Those between two leaves of one paragraph."""
    paragraph = holder(first)
    if not any(map(is_page_break, paragraph.iter(BREAK))):
        return []
    inside = list(paragraph.iter())
    between = inside[inside.index(first) : inside.index(last)]
    return [each for each in between if is_page_break(each) and holder(each) is paragraph]  # Not those in its boxes.


def remove(leaf: Element) -> None:
    run = parent(leaf)
    run.remove(leaf)
    if all(child.tag in _PROPERTIES for child in run):
        parent(run).remove(run)


def remove_if_empty(paragraph: Element) -> None:
    """Remove a paragraph with nothing in it, unless it ends a section, or a cell or table needs it there."""
    neighbours = (paragraph.getprevious(), paragraph.getnext())
    if next(paragraph.iter(RUN, _SECTION), None) is None and any(n is not None and n.tag == P for n in neighbours):
        for bookmark in list(paragraph.iter(*_BOOKMARKS)):
            paragraph.addprevious(bookmark)
        parent(paragraph).remove(paragraph)


def unbind(leaf: Element) -> None:
    """Word would fill a content control again from its data or its prompt, and so undo the edit."""
    for control in leaf.iterancestors(qn("w:sdt")):
        for properties in control.iterchildren(qn("w:sdtPr")):
            for refill in list(properties.iterchildren(*_REFILLS)):
                properties.remove(refill)


def refresh_fallbacks(root: Element) -> None:
    for fallback in list(root.iter(FALLBACK)):
        for box, copy in zip(list(parent(fallback)[0].iter(TEXT_BOX)), list(fallback.iter(TEXT_BOX)), strict=False):
            copy[:] = [deepcopy(child) for child in box]


def parent(element: Element) -> Element:
    return next(element.iterancestors())


def _text_leaf(text: str) -> Element:
    leaf: Element = OxmlElement("w:t", {qn("xml:space"): "preserve"})
    leaf.text = text
    return leaf
