"""PDF, which has lines on pages. Words and paragraphs are put together again from where those lie."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

import pypdfium2
from pypdfium2 import raw

from telltale.documents.document import PARAGRAPH_BREAK, SYMBOL_BULLET, Document, skipped
from telltale.documents.faults import parsing, protected
from telltale.documents.hyphens import LINE_END_HYPHEN, rejoined
from telltale.errors import TelltaleError
from telltale.limits import check_length
from telltale.report import Notice
from telltale.wording import say

_HYPHEN_MARKS = "\ufffe\x02"  # PDFium puts one of these in place of a line's last hyphen and its line break.
_LINE = re.compile(rf"\S(?:[^\r\n{_HYPHEN_MARKS}]*\S)?")
_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*\d{1,4}(?: of \d+)?[-– ]*", re.IGNORECASE)
_LAST_HYPHEN = re.compile(r"(?<=\w)[-‐]$")  # PDFium does not mark the one that ends a page.
_TIED = re.compile(rf"\w[{LINE_END_HYPHEN}–—]")
_SPEAKER = re.compile(r"[A-Z][\w .'-]{0,30}: ")
_RESPELLED = {
    ord(SYMBOL_BULLET): "•",
    **{ligature: unicodedata.normalize("NFKC", chr(ligature)) for ligature in range(0xFB00, 0xFB07)},
    **dict.fromkeys(map(ord, _HYPHEN_MARKS), LINE_END_HYPHEN),
}
_WIDE_SPACING = 1.3
_FULL_LINE = 0.8
_FEWEST_REPEATS = 3


@dataclass(frozen=True)
class _Line:
    """Distances are in points from the page's lower left corner."""

    text: str
    page: int
    left: float
    right: float
    bottom: float
    height: float


def read(data: bytes) -> Document:
    pages: list[list[_Line]] = []
    blank = length = 0
    with parsing("a PDF"), closing(_open(data)) as pdf:
        for number in range(len(pdf)):
            with closing(pdf[number]) as page:
                found = list(_lines(page.get_textpage(), number))
                blank += not found and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
            numbers = [line for line in found[:1] + found[-1:] if _PAGE_NUMBER.fullmatch(line.text)]
            pages.append([line for line in found if line not in numbers])
            check_length(length := length + sum(len(line.text) for line in found))
    headers = _running_headers(pages)
    lines = [line for page in pages for line in page if line not in headers]
    if not lines:
        raise TelltaleError("no_text", "The PDF has no text. If it is a scan, run text recognition (OCR) on it first.")
    scans = [Notice("skipped", say("files.scanned_pages", count=blank, total=len(pages)))] if blank else []
    return Document(rejoined("".join(_flowed(lines))), None, (*scans, *skipped(["headers"] if headers else [])))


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
        left, bottom, _, top = page.get_charbox(line.start(), loose=True)
        _, _, right, _ = page.get_charbox(line.end() - 1, loose=True)
        text = line[0].translate(_RESPELLED).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield _Line(_LAST_HYPHEN.sub(LINE_END_HYPHEN, text), number, left, right, bottom, top - bottom)


def _edges(page: Sequence[_Line]) -> Sequence[_Line]:
    """Where headers and footers are: some programs write both before the page's text, and some both after it."""
    return [*page[:2], *page[-2:]]


def _running_headers(pages: Sequence[Sequence[_Line]]) -> set[_Line]:
    """The lines that many pages have in the same place, but for a page number. They would cut into sentences."""
    places = {line: (line.text.strip("0123456789 "), round(line.bottom)) for page in pages for line in _edges(page)}
    repeats = Counter(places.values())
    return {line for line, place in places.items() if repeats[place] >= max(_FEWEST_REPEATS, len(pages) / 3)}


def _flowed(lines: Sequence[_Line]) -> Iterator[str]:
    """The lines, with what belongs between each two: a paragraph break, a line break, a space or nothing."""
    margin = median_low(line.left for line in lines)
    width = sorted(line.right for line in lines)[len(lines) * 9 // 10] - margin
    drops = [above.bottom - below.bottom for above, below in pairwise(lines)]
    within_sentences = [drop for drop, below in zip(drops, lines[1:], strict=True) if below.text[0].islower()]
    spacing = median_low([drop for drop in within_sentences if drop > 0] or [1.2 * lines[0].height])
    yield lines[0].text
    for (above, below), drop in zip(pairwise(lines), drops, strict=True):
        short = above.right - margin < _FULL_LINE * width
        if _TIED.match(above.text[-2:]) and (below.text[0].islower() or not short):
            yield ""
        elif below.text[0].islower() and (below.page != above.page or drop < 2 * _WIDE_SPACING * spacing):
            yield " "
        elif below.page != above.page:
            yield PARAGRAPH_BREAK if short else " "
        elif drop > _WIDE_SPACING * spacing or below.left - max(above.left, margin) > below.height:
            yield PARAGRAPH_BREAK
        else:
            yield "\n" if short or _SPEAKER.match(below.text) else " "
        yield below.text
