"""PDF, which has lines on pages. Words and paragraphs are put together again from where those lie."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

import pypdfium2
from pypdfium2 import raw

from telltale.documents.document import PARAGRAPH_BREAK, Document
from telltale.documents.faults import parsing, protected
from telltale.documents.hyphens import LINE_END_HYPHEN, rejoined
from telltale.errors import TelltaleError
from telltale.limits import check_length
from telltale.report import Notice
from telltale.wording import say

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*\d{1,4}(?: of \d+)?[-– ]*", re.IGNORECASE)
_LAST_HYPHEN = re.compile(r"(?<=\w)[-‐]$")  # PDFium does not mark the one that ends a page.
_SPEAKER = re.compile(r"[A-Z][\w .'-]{0,30}: ")
_RESPELLED = {
    **{ligature: unicodedata.normalize("NFKC", chr(ligature)) for ligature in range(0xFB00, 0xFB07)},
    **dict.fromkeys(map(ord, "\ufffe\x02"), LINE_END_HYPHEN),  # PDFium's two marks for one.
}
_WIDE_SPACING = 1.3
_FULL_LINE = 0.8


@dataclass(frozen=True)
class _Line:
    """A line, or several that hyphens tie together. Distances are in points from the page's lower left corner."""

    text: str
    page: int
    left: float
    right: float
    first_baseline: float
    last_baseline: float
    height: float


def read(data: bytes) -> Document:
    lines: list[_Line] = []
    blank = length = 0
    with parsing("a PDF"), closing(_open(data)) as pdf:
        total = len(pdf)
        for number in range(total):
            with closing(pdf[number]) as page:
                found = list(_lines(page.get_textpage(), number))
                blank += not found and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
            edges = (0, len(found) - 1)
            lines += [line for at, line in enumerate(found) if not (at in edges and _PAGE_NUMBER.fullmatch(line.text))]
            check_length(length := length + sum(len(line.text) for line in found))
    if not lines:
        raise TelltaleError("no_text", "The PDF has no text. If it is a scan, run text recognition (OCR) on it first.")
    notices = (Notice("skipped", say("files.scanned_pages", count=blank, total=total)),) if blank else ()
    return Document(rejoined("".join(_flowed(lines))), None, notices)


def _open(data: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise protected() from error
        raise


def _lines(page: pypdfium2.PdfTextPage, number: int) -> Iterator[_Line]:
    # Character by character, because the indexes of PDFium's whole-page text are not those of its boxes.
    characters = "".join(chr(raw.FPDFText_GetUnicode(page, index)) for index in range(page.count_chars()))
    for line in _LINE.finditer(characters):
        left, first, _, top = page.get_charbox(line.start(), loose=True)
        _, last, right, _ = page.get_charbox(line.end() - 1, loose=True)
        text = line[0].translate(_RESPELLED).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield _Line(_LAST_HYPHEN.sub(LINE_END_HYPHEN, text), number, left, right, first, last, top - first)


def _flowed(lines: Sequence[_Line]) -> Iterator[str]:
    """The lines, with a paragraph break, a line break or a space between each two."""
    margin = median_low(line.left for line in lines)
    width = sorted(line.right for line in lines)[len(lines) * 9 // 10] - margin
    drops = [above.last_baseline - below.first_baseline for above, below in pairwise(lines)]
    within_sentences = [drop for drop, below in zip(drops, lines[1:], strict=True) if below.text[0].islower()]
    spacing = median_low([drop for drop in within_sentences if drop > 0] or [1.2 * lines[0].height])
    yield lines[0].text
    for (above, below), drop in zip(pairwise(lines), drops, strict=True):
        short = above.right - margin < _FULL_LINE * width
        if below.text[0].islower() and (below.page != above.page or drop < 2 * _WIDE_SPACING * spacing):
            yield " "
        elif below.page != above.page:
            yield PARAGRAPH_BREAK if short else " "
        elif drop > _WIDE_SPACING * spacing or below.left - max(above.left, margin) > below.height:
            yield PARAGRAPH_BREAK
        else:
            yield "\n" if short or _SPEAKER.match(below.text) else " "
        yield below.text
