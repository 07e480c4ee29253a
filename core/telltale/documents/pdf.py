"""PDF, which has characters at places on pages. This finds the lines, and `typesetting` makes prose of them."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from itertools import pairwise
from math import hypot

import pypdfium2
from pypdfium2 import raw

from telltale.documents import typesetting
from telltale.documents.document import INITIAL, SYMBOL_BULLET, Document, skipped
from telltale.documents.faults import parsing, protected
from telltale.documents.typesetting import DROP_CAP_SIZE, LINE_END_HYPHEN, PrintedLine
from telltale.errors import TelltaleError
from telltale.limits import check_length
from telltale.report import Notice
from telltale.wording import listed, say

_HYPHEN_MARKS = "\ufffe\x02"  # PDFium puts one of these in place of a line's last hyphen and its line break.
_LINE = re.compile(rf"\S(?:[^\r\n{_HYPHEN_MARKS}]*\S)?")
_END_NUMBER = re.compile(r"^\d{1,4} | \d{1,4}$")
_LAST_HYPHEN = re.compile(r"(?<=\w)[-‐]$")  # PDFium does not mark the one that ends a page.
_RESPELLED = {
    ord(SYMBOL_BULLET): "•",
    **{ligature: unicodedata.normalize("NFKC", chr(ligature)) for ligature in range(0xFB00, 0xFB07)},
    **dict.fromkeys(map(ord, _HYPHEN_MARKS), LINE_END_HYPHEN),
}
_STAMP_WORDS = 15  # A scanner or a court adds a few words to a scan.
_OUTLINED_TEXT = 2000
_MOST_NAMED = 20


def read(data: bytes) -> Document:
    pages, covers, length = [], [], 0
    with parsing("a PDF"), closing(_open(data)) as pdf:
        for number in range(len(pdf)):
            with closing(pdf[number]) as page:
                pages.append(list(_lines(page.get_textpage(), number)))
                covers.append(_pictured_share(page))
            check_length(length := length + sum(len(line.text) for line in pages[-1]))
    bodies, has_headers = typesetting.without_furniture(pages)
    legible = typesetting.legible(bodies)
    if not any(legible):
        raise TelltaleError(
            "no_text", "The PDF has no text that can be read. If it is a scan, run text recognition (OCR) on it."
        )
    unread = [
        str(number)
        for number, (body, lines, cover) in enumerate(zip(bodies, legible, covers, strict=True), 1)
        if lines != body or (cover > 0.25 * bool(body) and sum(len(each.text.split()) for each in body) < _STAMP_WORDS)
    ]
    notices = (*_unread_notice(unread, len(pages)), *skipped(["headers"] * has_headers))
    return Document(typesetting.flowed([line for lines in legible for line in lines]), None, notices)


def _unread_notice(numbers: list[str], total: int) -> Iterator[Notice]:
    if numbers:
        named = listed([*numbers[:_MOST_NAMED], *["others"] * (len(numbers) > _MOST_NAMED)])
        key = "files.unread_pages" if len(numbers) > 1 else "files.unread_page"
        yield Notice("skipped", say(key, pages=named, total=total))


def _open(data: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise protected() from error
        raise


def _pictured_share(page: pypdfium2.PdfPage) -> float:
    """How much of a page is pictures. Letters that were turned into outlines count as one that fills it."""
    if sum(map(raw.FPDFPath_CountSegments, page.get_objects([raw.FPDF_PAGEOBJ_PATH]))) > _OUTLINED_TEXT:
        return 1
    pictures = (each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area: float = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    return area / max(float(page.get_width() * page.get_height()), 1)


def _lines(page: pypdfium2.PdfTextPage, number: int) -> Iterator[PrintedLine]:
    """In pieces, because a number at either end may be no part of the line that it stands beside."""
    # Character by character, because the indexes of PDFium's whole-page text are not those of its boxes.
    characters = "".join(chr(raw.FPDFText_GetUnicode(page, index)) for index in range(page.count_chars()))
    for line in _LINE.finditer(characters):
        large = DROP_CAP_SIZE * _size(page, line.end() - 1)
        caps = (each for each in INITIAL.finditer(characters, *line.span()) if _size(page, each.end() - 1) > large)
        for start, end in pairwise([line.start(), *(edge for cap in caps for edge in cap.span()), line.end()]):
            numbers = (edge for each in _END_NUMBER.finditer(characters[start:end]) for edge in each.span())
            for first, last in pairwise([start, *(start + edge for edge in numbers), end]):
                if piece := _LINE.search(characters, first, last):
                    raw.FPDFText_GetCharOrigin(page, piece.start(), left := c_double(), baseline := c_double())
                    _, _, right, _ = page.get_charbox(piece.end() - 1, loose=True)
                    text = piece[0].translate(_RESPELLED).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
                    text = _LAST_HYPHEN.sub(LINE_END_HYPHEN, text) if last == line.end() else text
                    yield PrintedLine(
                        text, number, start, left.value, right, baseline.value, _size(page, piece.start())
                    )


def _size(page: pypdfium2.PdfTextPage, index: int) -> float:
    raw.FPDFText_GetMatrix(page, index, matrix := raw.FS_MATRIX())
    return float(raw.FPDFText_GetFontSize(page, index)) * hypot(matrix.c, matrix.d)
