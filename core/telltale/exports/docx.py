"""Word documents: a copy with the writer's edits, one with tracked fixes, and one with a comment on each mark."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from io import BytesIO
from itertools import count

import docx
from docx.document import Document as WordDocument
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.oxml.parser import OxmlElement
from docx.text.paragraph import Paragraph

from telltale.documents.archive import Element
from telltale.documents.docx import Body, load
from telltale.exports import contents
from telltale.exports.contents import Note
from telltale.exports.word_edits import rewrite
from telltale.exports.word_revisions import track
from telltale.exports.word_runs import cut, own_run
from telltale.report import Fix, Report
from telltale.wording import headline, lead, quoted, say

_AUTHOR = "Telltale"
_NOT_XML = {
    **dict.fromkeys({*range(0x20)} - {*b"\t\n"}, " "),
    **dict.fromkeys(b"\r\v\f", "\n"),
    **dict.fromkeys([*range(0xD800, 0xE000), 0xFFFE, 0xFFFF], "\ufffd"),
}

Comment = Sequence[tuple[str, str]]
"""Paragraphs, each as its bold opening and the rest."""


def corrected_copy(original: bytes, text: str) -> bytes:
    """A copy of a Word file that reads as `text`, with its formatting intact."""
    word = load(original)
    rewrite(word, _writable(text))
    return _saved(word)


def with_tracked_changes(text: str, fixes: Sequence[Fix], *, original: bytes | None = None) -> bytes:
    """`text`, in a copy of `original` if there is one, with each fix as a change to accept or reject."""
    word, place = _holding(text, original)
    track(word, [Fix(place(fix.start), place(fix.end), _writable(fix.text)) for fix in fixes], _AUTHOR)
    return _saved(word)


def with_comments(report: Report, *, original: bytes | None = None, dismissed: int = 0) -> bytes:
    """The report's text, in a copy of `original` if there is one, with a comment on each mark and strength.

    One more comment, at the very start, has the answer and the verdicts.
    """
    word, place = _holding(report.text, original)
    notes = contents.notes(report)
    spans = [(place(each.start), place(each.end)) for each in (*report.marks, *report.strengths)]
    pieces = cut(Body(word).paragraphs(), (offset for span in spans for offset in span))
    strength = [(f"{say('export.strength')}. ", say("export.checkable"))]
    comments = [list(_summary(report, notes, dismissed)), *map(_comment, notes), *[strength] * len(report.strengths)]
    summary, *numbers = _add_comments(word, comments)
    for marker in _markers(summary) if pieces else ():
        own_run(pieces[0].leaf).addprevious(marker)
    for number, span in zip(numbers, spans, strict=True):
        first, last = (bisect_left(pieces, offset, key=lambda piece: piece.start) for offset in span)
        opening, *closing = _markers(number)
        own_run(pieces[first].leaf).addprevious(opening)
        run = own_run(pieces[last - 1].leaf)
        for marker in reversed(closing):
            run.addnext(marker)
    return _saved(word)


def _holding(text: str, original: bytes | None) -> tuple[WordDocument, Callable[[int], int]]:
    """A document that reads as `text`, and the way to its offsets: it has no carriage returns."""
    word = _blank() if original is None else load(original)
    rewrite(word, _writable(text))
    returns = [found.start() for found in re.finditer("\r\n", text)]
    return word, lambda offset: offset - bisect_left(returns, offset)


def _comment(note: Note) -> Comment:
    label, words = note.way_out
    return [(f"{note.name}. ", note.mark.explanation), *[(f"{label}: ", words)] * bool(label)]


def _summary(report: Report, notes: list[Note], dismissed: int) -> Iterator[tuple[str, str]]:
    for words, why in filter(None, (lead(report), contents.answer(report))):
        yield f"{words}. ", why
    if first := contents.priorities(report, notes):
        yield f"{say('export.priorities')}: ", ", ".join(quoted(note.mark.quote) for note in first)
    yield "", contents.overview(report)
    for form, verdict in report.verdicts.items():
        reason = verdict.explanation if verdict.label else ""
        yield f"{say(f'forms.{form}.name')}: ", f"{headline(report, form, report.kind)}. {reason}".strip()
    yield from (("", remark) for remark in (*contents.remarks(report, dismissed), say("unchecked")))


def _add_comments(word: WordDocument, comments: Sequence[Comment]) -> list[int]:
    # python-docx reads every earlier comment to number the next, which is too slow for a novel. So it makes one.
    first = word.comments.add_comment(author=_AUTHOR, initials=_AUTHOR[0]).comment_id
    store = word.part.part_related_by(RELATIONSHIP_TYPE.COMMENTS).element  # type: ignore[attr-defined]
    store.remove(pattern := store[-1])
    for number, comment in zip(count(first), comments):
        store.append(element := deepcopy(pattern))
        element.set(qn("w:id"), str(number))
        for index, (opening, rest) in enumerate(comment):
            paragraph = Paragraph(element.add_p() if index else element[0], word)
            paragraph.add_run(_writable(opening)).bold = True
            paragraph.add_run(_writable(rest))
    return list(range(first, first + len(comments)))


def _markers(number: int) -> list[Element]:
    """The start of a comment's range, its end, and the run that refers to it."""
    start, end, reference = (
        OxmlElement(f"w:comment{name}", {qn("w:id"): str(number)}) for name in ("RangeStart", "RangeEnd", "Reference")
    )
    run = OxmlElement("w:r")
    run.append(reference)
    return [start, end, run]


def _blank() -> WordDocument:
    word = docx.Document()
    word.core_properties.author = word.core_properties.comments = ""
    return word


def _writable(text: str) -> str:
    return text.replace("\r\n", "\n").translate(_NOT_XML)


def _saved(word: WordDocument) -> bytes:
    word.save(file := BytesIO())
    return file.getvalue()
