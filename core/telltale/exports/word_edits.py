"""Makes a Word document read as an edited text, changing only what the edits touch."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from docx.document import Document as WordDocument
from docx.oxml.ns import qn

from telltale.documents.archive import Element
from telltale.documents.docx import Body, Leaves, holder, text_of
from telltale.exports import word_runs
from telltale.exports.diff import MARK, divided, edits
from telltale.exports.word_runs import Piece, parent, within
from telltale.report import Fix

_STYLE = f"{qn('w:pPr')}/{qn('w:pStyle')}"


def rewrite(word: WordDocument, text: str) -> None:
    """`text` has only characters that XML can hold, and its lines end in line feeds."""
    found = Body(word).paragraphs()
    old = list(map(text_of, found))
    new = divided(text, like=old)
    if not old:
        for paragraph in new:
            word.add_paragraph(paragraph)
    elif changes := list(edits(old, new)):
        pieces = word_runs.cut(found, (offset for edit in changes for offset in (edit.start, edit.end)))
        _apply([_past_heading(edit, pieces) for edit in changes], pieces)
        word_runs.refresh_fallbacks(word.element)


def _apply(changes: Sequence[Fix], pieces: Sequence[Piece]) -> None:
    """Change the characters where they are, and then make the paragraphs fit."""
    for paragraph in _holders(pieces):
        word_runs.accept_join(paragraph)
    holders = _holders(pieces)
    wanted: list[list[Element]] = [[]]
    position = 0
    for edit in changes:
        _continue(wanted, _kept(pieces, position, edit.start))
        _continue(wanted, _insert(edit, pieces))
        position = edit.end
    _continue(wanted, _kept(pieces, position, pieces[-1].end))
    for edit in changes:
        for piece in within(pieces, edit.start, edit.end):
            word_runs.unbind(piece.leaf)
            word_runs.remove(piece.leaf)
    _fit(holders, [paragraph for paragraph in wanted if paragraph])


def _fit(holders: list[Element], wanted: Sequence[Leaves]) -> None:
    """Split, join and remove Word's paragraphs until each holds the leaves of one that is wanted."""
    for above, below in reversed(list(pairwise(wanted))):
        if holder(above[-1]) is holder(below[0]) and not word_runs.page_breaks(above[-1], below[0]):
            word_runs.split_before(below[0])
            holders.append(holder(below[0]))
    for leaves in wanted:
        word_runs.join(leaves)
    for paragraph in holders:
        word_runs.remove_if_empty(paragraph)


def _holders(pieces: Sequence[Piece]) -> list[Element]:
    return list(dict.fromkeys(holder(piece.leaf) for piece in pieces))


def _continue(paragraphs: list[list[Element]], more: Sequence[Leaves]) -> None:
    paragraphs[-1] += more[0]
    paragraphs += map(list, more[1:])


def _kept(pieces: Sequence[Piece], start: int, end: int) -> list[list[Element]]:
    """The leaves in a range, paragraph by paragraph. A paragraph break at either end adds an empty one."""
    kept: list[list[Element]] = [[]]
    for piece in within(pieces, start, end):
        if piece.start > start:
            kept.append([])
        kept[-1].append(piece.leaf)
        start = piece.end
    return [*kept, []] if start < end else kept


def _insert(edit: Fix, pieces: Sequence[Piece]) -> list[list[Element]]:
    """Add an edit's text, in the format of what it replaces or else of what it follows."""
    added = [word_runs.new_leaves(text) for text in edit.text.split(MARK)]
    leaves = [leaf for paragraph in added for leaf in paragraph]
    if not leaves:
        return added
    index = bisect_left(pieces, edit.start, key=lambda piece: piece.end)
    following = within(pieces, edit.start, edit.start + 1)
    if following and (edit.end > edit.start or following[0] is pieces[index]):
        word_runs.unbind(following[0].leaf)
        run = word_runs.own_run(following[0].leaf)
        for leaf in leaves:
            run.addprevious(word_runs.twin(run, [leaf]))
        return added
    word_runs.unbind(pieces[index].leaf)
    run = place = word_runs.own_run(pieces[index].leaf)
    if parent(run).tag == qn("w:hyperlink") and run.getnext() is None:  # What follows a link is no part of it.
        run, place = run.makeelement(run.tag), parent(run)
    for leaf in reversed(leaves):
        place.addnext(word_runs.twin(run, [leaf]))
    return added


def _past_heading(edit: Fix, pieces: Sequence[Piece]) -> Fix:
    """A paragraph added under a heading takes its style from the paragraph below."""
    index, below = bisect_left(pieces, edit.start, key=lambda piece: piece.end), edit.start + len(MARK)
    adds_paragraph = edit.start == edit.end == pieces[index].end and edit.text.startswith(MARK)
    if adds_paragraph and index + 1 < len(pieces) and pieces[index + 1].start == below:
        style = holder(pieces[index].leaf).find(_STYLE)
        if style is not None and style.get(qn("w:val"), "").startswith(("Heading", "Title")):
            return Fix(below, below, edit.text.removeprefix(MARK) + MARK)
    return edit
