"""Word documents: a copy with the writer's edits, and a copy with a comment on each finding."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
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
from telltale.exports.remarks import remarks
from telltale.exports.word_edits import rewrite
from telltale.exports.word_runs import cut, own_run
from telltale.report import Report
from telltale.taxonomy import Kind
from telltale.wording import density, headline, say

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


def with_comments(
    report: Report, *, original: bytes | None = None, kind: Kind | None = None, dismissed: int = 0
) -> bytes:
    """The report's text, in a copy of `original` if there is one, with a comment on the words of each finding.

    One more comment, at the very start, has the verdicts.
    """
    word = _blank() if original is None else load(original)
    rewrite(word, _writable(report.text))
    returns = [found.start() for found in re.finditer("\r\n", report.text)]
    spans = [[at - bisect_left(returns, at) for at in (each.start, each.end)] for each in report.findings]
    comments = [[(f"{say(f'marks.{each.tic}.name')}. ", each.explanation)] for each in report.findings]
    pieces = cut(Body(word).paragraphs(), (offset for span in spans for offset in span))
    summary, *numbers = _add_comments(word, [list(_summary(report, kind, dismissed)), *comments])
    for number, span in zip(numbers, spans, strict=True):
        first, last = (bisect_left(pieces, offset, key=lambda piece: piece.start) for offset in span)
        opening, *closing = _markers(number)
        own_run(pieces[first].leaf).addprevious(opening)
        run = own_run(pieces[last - 1].leaf)
        for marker in reversed(closing):
            run.addnext(marker)
    for marker in _markers(summary) if pieces else ():
        own_run(pieces[0].leaf).addprevious(marker)
    return _saved(word)


def _summary(report: Report, kind: Kind | None, dismissed: int) -> Iterator[tuple[str, str]]:
    yield density(report), ""
    for form, verdict in report.verdicts.items():
        reason = verdict.explanation if verdict.label else ""
        yield f"{say(f'forms.{form}.name')}: ", f"{headline(report, form, kind)}. {reason}".strip()
    yield from (("", remark) for remark in (*remarks(report, dismissed), say("unchecked")))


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
