"""Edits as tracked changes, which the writer accepts or rejects in a word processor."""

from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import count, groupby

from docx.document import Document as WordDocument
from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement

from telltale.documents.archive import Element
from telltale.documents.document import PARAGRAPH_BREAK
from telltale.documents.docx import DELETED_MARK, RUN, TEXT, Body, P, holder, is_drop_cap, text_of
from telltale.exports import word_runs
from telltale.exports.diff import word_edits
from telltale.exports.word_runs import Piece, own_run, parent, twin, within
from telltale.report import Fix

_INSERTED, _DELETED, _ID = qn("w:ins"), qn("w:del"), qn("w:id")


def track(word: WordDocument, fixes: Sequence[Fix], author: str) -> None:
    """`fixes` are in order and apart. A paragraph that loses all its words goes too."""
    paragraphs = Body(word).paragraphs()
    text = PARAGRAPH_BREAK.join(map(text_of, paragraphs))
    edits = [edit for fix in fixes for edit in word_edits(text[fix.start : fix.end], fix.text, fix.start)]
    pieces = word_runs.cut(paragraphs, (offset for edit in edits for offset in (edit.start, edit.end)))
    reviser = _Reviser(word.element, author)
    for edit in edits:
        gone = within(pieces, edit.start, edit.end)
        if edit.text:
            reviser.insert(edit.text, *_place(edit, pieces))
        reviser.delete([piece.leaf for piece in gone])
    for paragraph in dict.fromkeys(
        holder(each.leaf) for edit in edits for each in within(pieces, edit.start, edit.end)
    ):
        reviser.close_up(paragraph)
    word_runs.refresh_fallbacks(word.element)


def _place(edit: Fix, pieces: Sequence[Piece]) -> tuple[Element, bool]:
    """The leaf whose format new words take, and whether they go after it. A mended capital is the last one replaced."""
    if gone := within(pieces, edit.start, edit.end):
        return gone[0 if is_drop_cap(holder(gone[0].leaf)) else -1].leaf, True
    following = within(pieces, edit.start, edit.start + 1)
    return (following[0].leaf, False) if following else (within(pieces, 0, edit.start)[-1].leaf, True)


class _Reviser:
    def __init__(self, root: Element, author: str) -> None:
        self._ids = count(max((int(n) for each in root.iter() if (n := each.get(_ID, "")).isdecimal()), default=0) + 1)
        self._signature = {qn("w:author"): author, qn("w:date"): f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}

    def insert(self, text: str, leaf: Element, after: bool) -> None:
        word_runs.unbind(leaf)
        place = run = own_run(leaf)
        revision = self._revision("w:ins")
        revision.append(twin(run, word_runs.new_leaves(text)))
        if parent(run).tag in (_INSERTED, qn("w:moveTo")):  # Someone's insertion, which cannot hold another.
            place = parent(run)
            if rest := [*[run] * (not after), *run.itersiblings()]:
                place.addnext(tail := twin(place, rest))
                tail.set(_ID, str(next(self._ids)))
            after = True
        (place.addnext if after else place.addprevious)(revision)

    def delete(self, leaves: Sequence[Element]) -> None:
        for leaf in leaves:
            word_runs.unbind(leaf)
        for _, runs in groupby([own_run(leaf) for leaf in leaves], key=parent):
            revision = None
            for run in runs:
                if revision is None or run.getprevious() is not revision:
                    run.addprevious(revision := self._revision("w:del"))
                revision.append(run)
        for leaf in leaves:
            leaf.tag = qn("w:delText") if leaf.tag == TEXT else leaf.tag

    def close_up(self, paragraph: Element) -> None:
        """Delete the end of an emptied paragraph, and of a blank line that would then be one of two."""
        below = paragraph.getnext()
        is_spaced = _is_empty(paragraph.getprevious()) and _is_empty(below)
        for each in [paragraph, *[below] * is_spaced] if _is_empty(paragraph) else ():
            if each is not None and getattr(each.getnext(), "tag", None) == P and each.find(DELETED_MARK) is None:
                properties = each.get_or_add_pPr()  # type: ignore[attr-defined]
                if (mark := properties.find(qn("w:rPr"))) is None:
                    mark = properties.insert_element_before(OxmlElement("w:rPr"), "w:sectPr", "w:pPrChange")
                mark.insert(len(mark.findall(_INSERTED)), self._revision("w:del"))

    def _revision(self, tag: str) -> Element:
        revision: Element = OxmlElement(tag, {_ID: str(next(self._ids)), **self._signature})
        return revision


def _is_empty(paragraph: Element | None) -> bool:
    """Of all but deleted runs. One that ends a section is needed."""
    if paragraph is None or paragraph.tag != P:
        return False
    return all(parent(each).tag == _DELETED for each in paragraph.iter(RUN, qn("w:sectPr")))
