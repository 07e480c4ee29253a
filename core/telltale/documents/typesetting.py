"""Undoes what a typesetter does to prose: page furniture, line numbers, drop caps, line breaks and hyphens."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from spellchecker import SpellChecker

from telltale.documents.document import INITIAL, PARAGRAPH_BREAK

LINE_END_HYPHEN = "\u00ad"
DROP_CAP_SIZE = 1.7

_PAGE_NUMBER = re.compile(r"(?i:page |p\. ?)?[-–—\[( ]*(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?[-–—\]) ]*")
_NO_FURNITURE = re.compile(r"(?:chapter|part|question|day) \d+$", re.IGNORECASE)
_GLYPH_CODE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_COMMON_WORD = re.compile(r"\b(?:the|and|to|of)\b", re.IGNORECASE)
_TIED = re.compile(rf"\w[{LINE_END_HYPHEN}–—]")
_SPEAKER = re.compile(r"[A-Z][\w .'-]{0,30}: |>")
_WORD = re.compile(rf"\w+(?:[-{LINE_END_HYPHEN}]\w+)*")
_BROKEN = re.compile(rf"\b(\w+){LINE_END_HYPHEN}(?=(\w+))")
_WIDE_SPACING = 1.3
_FULL_LINE = 0.8
_EDGE_LINES = 3

_english = cache(SpellChecker)


class PrintedLine(NamedTuple):
    """Distances are in points from the page's lower left corner."""

    text: str
    page: int
    order: int
    """The same for the pieces of one line."""
    left: float
    right: float
    baseline: float
    size: float


Lines = Sequence[PrintedLine]


def without_furniture(pieces: Sequence[Lines]) -> tuple[list[Lines], bool]:
    """Whole lines, less what would cut into their sentences, and whether that included headers or footers."""
    numbers = _line_numbers(pieces)
    pages = [_whole([each for each in page if each not in numbers]) for page in pieces]
    downward = [sorted(page, key=lambda line: -line.baseline) for page in pages]
    folios = {line for page in downward for line in page[:1] + page[-1:] if _PAGE_NUMBER.fullmatch(line.text)}
    headers = set(_running_headers([[line for line in page if line not in folios] for page in downward]))
    return [[line for line in page if line not in folios and line not in headers] for page in pages], bool(headers)


def legible(pages: Sequence[Lines]) -> list[Lines]:
    """Without the text of fonts that give their own codes, or the wrong letters, for their characters."""
    lettered = list(map(_lettered, pages))
    in_words: list[Lines] = [[] if _is_gibberish(" ".join(line.text for line in page)) else page for page in lettered]
    return in_words if any(in_words) or lettered != pages else list(pages)  # It may all be in another language.


def flowed(lines: Sequence[PrintedLine]) -> str:
    """The lines as paragraphs. "prob-ably" loses its hyphen and "well-known" keeps it, as the text does elsewhere."""
    text = "".join(_with_breaks(lines))
    used = set(_WORD.findall(text.lower()))

    def mended(found: re.Match[str]) -> str:
        head, tail, english = found[1].lower(), found[2].lower(), _english()
        one_word = head + tail in used or head + tail in english
        two_words = (head in english and tail in english) or not found[2][0].islower() or head[-1].isdigit()
        return found[1] + "-" * (f"{head}-{tail}" in used or (two_words and not one_word))

    return _BROKEN.sub(mended, text).replace(LINE_END_HYPHEN, "-")


def _line_numbers(pages: Sequence[Lines]) -> set[PrintedLine]:
    """Numbers that stand beside the text and count up evenly."""
    beside = []
    for page in pages:
        if words := [each for each in page if not each.text.isdecimal()]:
            left, right = median_low(each.left for each in words), max(each.right for each in words)
            beside += [each for each in page if each.text.isdecimal() and (each.right < left or each.left > right)]
    values = [int(each.text[:9]) for each in beside]
    steps = Counter(after - before for before, after in pairwise(values))
    counts_up = values and min(values) < 1000 and 2 * max(steps[step] for step in (1, 2, 5, 10)) >= len(values)
    return set(beside) if counts_up else set()


def _whole(pieces: list[PrintedLine]) -> list[PrintedLine]:
    """Lines from their pieces. A drop cap may be written anywhere, so it joins the highest line at its side."""
    usual = median_low([each.size for each in pieces] or [0])
    for cap in [each for each in pieces if each.size > DROP_CAP_SIZE * usual and INITIAL.fullmatch(each.text)][:20]:
        near = (each for each in pieces if abs(each.left - cap.right) < 2 * usual and each.size < cap.size)
        if beside := [each for each in near if -usual < each.baseline - cap.baseline < 0.7 * cap.size]:
            first = max(beside, key=lambda each: each.baseline)
            word = re.split(r"[^\w’']", cap.text[-1] + first.text)[0].replace("’", "'")
            gap = " " * (cap.text[-1] in "AIO" and word not in _english())
            pieces[pieces.index(first)] = first._replace(text=cap.text + gap + first.text)
            pieces.remove(cap)
    lines = (list(own) for _, own in groupby(pieces, key=lambda each: each.order))
    return [own[0]._replace(text=" ".join(each.text for each in own), right=own[-1].right) for own in lines]


def _running_headers(pages: Sequence[Lines]) -> Iterator[PrintedLine]:
    """Lines at the top or bottom that come again in the same place, or that stand apart with the page's number."""
    spacing = _spacing([line for page in pages for line in page])
    edges = [edge for page in pages for edge in (page[: _EDGE_LINES + 1], page[::-1][: _EDGE_LINES + 1])]
    repeats = Counter(place for line in {line for edge in edges for line in edge} for place in _places(line))
    for edge in edges:
        gaps = [abs(outer.baseline - inner.baseline) > 1.2 * spacing for outer, inner in pairwise(edge)]
        for depth, line in enumerate(edge[:_EDGE_LINES]):
            count, apart = max(map(repeats.__getitem__, _places(line))), any(gaps[depth:])
            own_number = re.search(rf"(?i)\bpage {line.page + 1}\b|[|/·–—] ?{line.page + 1}$", line.text)
            often = count >= max(2, len(pages) / 3) and (count > 2 or apart or not depth)
            alone = any(gaps[depth : depth + 1]) and line.text[-1] not in '.,!?”"' and (count > 1 or own_number)
            if (often or alone) and not _NO_FURNITURE.match(line.text):
                yield line


def _places(line: PrintedLine) -> set[Hashable]:
    """What a header has in common with the next, in which a number may have gone up with the page."""
    height, words = round(line.baseline), re.sub(r"\d+", "", line.text)
    return {(height, line.text), *((height, words, int(n) - line.page) for n in re.findall(r"\d{1,4}", line.text))}


def _lettered(page: Lines) -> Lines:
    """A stray symbol is no fault. Where codes abound, some pass for line ends and leave scraps."""
    codes = [len(_GLYPH_CODE.findall(line.text)) for line in page]
    if all(count < max(4, len(line.text) / 10) for line, count in zip(page, codes, strict=True)):
        return page
    return [line for line, count in zip(page, codes, strict=True) if count < 2 and re.search("[a-z]{2}", line.text)]


def _is_gibberish(text: str) -> bool:
    signs = len(re.sub(r"[\s\d.,]", "", text))
    if signs < 60 or _COMMON_WORD.search(text):
        return False
    return (
        4 * sum(len(word) for word in re.findall(r"[^\W\d]{3,}", text) if word.istitle() or word in _english()) < signs
    )


def _spacing(lines: Sequence[PrintedLine]) -> float:
    """From one line to the next within a sentence."""
    drops = (above.baseline - below.baseline for above, below in pairwise(lines) if below.text[0].islower())
    return median_low([drop for drop in drops if drop > 0] or [1.2 * line.size for line in lines] or [0])


def _with_breaks(lines: Sequence[PrintedLine]) -> Iterator[str]:
    """The lines, with what belongs between each two: a paragraph break, a line break, a space or nothing."""
    margin, spacing = median_low(line.left for line in lines), _spacing(lines)
    width = sorted(line.right for line in lines)[len(lines) * 9 // 10] - margin
    yield lines[0].text
    for above, below in pairwise(lines):
        short, drop = above.right - margin < _FULL_LINE * width, above.baseline - below.baseline
        if _TIED.match(above.text[-2:]) and (below.text[0].islower() or not short):
            yield ""
        elif below.text[0].islower() and (below.page != above.page or drop < 2 * _WIDE_SPACING * spacing):
            yield " "
        elif below.page != above.page:
            yield PARAGRAPH_BREAK if short else " "
        elif drop > _WIDE_SPACING * spacing or below.left - max(above.left, margin) > below.size:
            yield PARAGRAPH_BREAK
        else:
            yield "\n" if short or _SPEAKER.match(below.text) else " "
        yield below.text
