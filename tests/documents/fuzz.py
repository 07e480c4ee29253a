"""Damaged files through every reader: ./run fuzz [SEED [CASES]]. Too slow for CI.

A file must be refused with a TelltaleError, or give a report whose offsets hold and that can be exported, and quickly.
"""

import io
import random
import re
import sys
import tempfile
import time
import traceback
import zipfile
from copy import deepcopy
from pathlib import Path

import docx
import openpyxl
from lxml import etree
from test_formats import BOOK, NAMESPACES
from test_pdf import PICTURE, at, page, pdf

from telltale import TelltaleError
from telltale.documents import open_document, read_document
from telltale.engines.rules import RulesEngine
from telltale.exports.docx import corrected_copy, with_comments
from telltale.tables import read_rows

SLOW_SECONDS = 5
PROSE = (
    "# Maybe So\n\nI said to Mr. Li, “I *guess* so.\n\n“Maybe.” « No », 'he said.' ~~Or~~ `x` [a](b) &amp; <b>c</b>\n"
    "> Perhaps\n\n—Maybe —she said—. So.\n\nAnn wrote:\n\n\x1b[1mA: I_think_ a@b.com\nB: Sort of a Life\nA: Hi.\n"
)
PAGE = (
    "<meta charset=latin2><style>.a>b, p:not(.c) i { display: none } @media print { p { x: url(a) } }</style><h1>A</h1>"
    '<blockquote><p class="a">I <b>guess</b><br/><s>so</s></blockquote><div style="color: red"><font><img alt=M>aybe'
)
RTF = (
    r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 A;}}{\stylesheet{\s1 Quote;}}\pard\s1\f0 I \v not\v0 guess"
    r"\uc1\u-10180?\u-8363?\'e9\par{\pict\bin2 ab}{\field{\*\fldinst A}{\fldrslt b}}\deleted so\plain\line.\cell}"
)
ODT = (
    f'<office:document {NAMESPACES}><style:style style:name="Quote" style:parent-style-name="Quote"/><office:text>'
    '<text:h>A</text:h><text:p text:style-name="Quote">I<text:s text:c="2"/>guess</text:p>'
    "</office:text></office:document>"
)


def unzipped(saved):
    saved.save(file := io.BytesIO())
    archive = zipfile.ZipFile(file)
    return {name: archive.read(name) for name in archive.namelist()}


def samples():
    word, book = docx.Document(), openpyxl.Workbook()
    word.add_heading("Maybe")
    word.add_paragraph("I guess\tso.\nSorry to bother you.", "Quote").add_run("No.").font.strike = True
    word.add_table(1, 2).cell(0, 1).text = "I think it sank."
    small = {"word/styles.xml": re.sub(rb"(?s)<w:latent.*</w:style>", b"", unzipped(word)["word/styles.xml"])}
    small["word/stylesWithEffects.xml"] = b"<styles/>"
    for row in (["id", "text"], [1, "I guess."]):
        book.active.append(row)
    lines = page("1 It was prob-", "2 ably fine", "", "Page 1") + at(50, 706, "P", 30)
    return {
        ".md": PROSE.encode(),
        ".html": PAGE.encode(),
        ".rtf": RTF.encode(),
        ".pdf": pdf(lines, PICTURE, lines),
        ".docx": unzipped(word) | small,
        ".odt": {"content.xml": ODT.encode()},
        ".epub": {name: content.encode() for name, content in {**BOOK, "book/a.xhtml": PAGE}.items()},
        ".csv": 'Title\nid;text\n1;"I ""guess"",\né"\n2;So\n'.encode(),
        ".jsonl": b'{"id": 1, "text": "I guess\\ud83c"}\n{"text": null, "id": [NaN]}\n',
        ".xlsx": unzipped(book),
    }


def damaged(data, draws):
    """Tokens are dropped, moved, respelled or repeated by the thousand, which finds a cost that grows too fast."""
    tokens = re.findall(rb"(?s)<[^<>]*>|\\?[a-zA-Z]+|\d+|[\xc0-\xff][\x80-\xbf]*|.", data)
    for _ in range(draws.randint(1, 4)):
        start = draws.randrange(len(tokens) + 1)
        piece = slice(start, start + draws.randint(1, 4))
        odd = draws.choice([draws.randbytes(1), b"0", b"-1", b"99999999", "²".encode()])
        repeated = [b"".join(tokens[piece])[:20] * draws.choice([2, 2, 10_000])]
        tokens[piece] = draws.choice([[], draws.choices(tokens or [b""], k=2), [odd], repeated])
    return b"".join(tokens)


def rearranged(xml, draws):
    """Still well formed, so that it gets past the XML parser."""
    elements = list((root := etree.fromstring(xml)).iter())
    for _ in range(draws.randint(1, 4)):
        one, other = draws.choices(elements, k=2)
        match draws.randrange(3):
            case 0:
                copies = draws.choice([1, 1, 300]) if sum(1 for _ in other.iter()) < 50 else 1
                one.extend([deepcopy(other) for _ in range(copies)])
            case 1:
                one.tag = other.tag
            case 2:
                one.attrib.update(dict.fromkeys([*one.attrib, *other.attrib], draws.choice(["", "-1", "Quote"])))
    return etree.tostring(root)


def mutant(sample, draws):
    if isinstance(sample, bytes):
        return damaged(sample, draws)
    victim = draws.choice([*sample, *[name for name in sample if name.endswith(("document.xml", "sheet1.xml"))] * 20])
    harm = draws.choice([damaged, rearranged, rearranged]) if victim.endswith((".xml", ".rels", ".opf")) else damaged
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in sample.items():
            archive.writestr(name, harm(content, draws) if name == victim else content)
    return damaged(file.getvalue(), draws) if draws.random() < 0.03 else file.getvalue()


def check(path):
    if path.suffix in (".csv", ".jsonl", ".xlsx"):
        assert all(isinstance(row.text, str) for row in read_rows(path))
        return
    document = open_document(path)
    text = document.text
    text.encode()
    assert all(0 <= start < end <= len(text) for _, (start, end) in document.stretches)
    report = RulesEngine().analyze(text, stretches=document.stretches)
    assert all(mark.quote and mark.quote == text[mark.start : mark.end] for mark in report.marks)
    if original := document.original_docx:
        with_comments(report, original=original)
        edited = f"So. {text.replace('guess', 'know')}"
        assert read_document(io.BytesIO(corrected_copy(original, edited)), ".docx").text == edited


def main(seed=1, cases=300):
    folder, faults = Path(tempfile.mkdtemp(prefix="telltale-fuzz-")), 0
    for suffix, sample in samples().items():
        refused = 0
        for number in range(cases):
            path = folder / f"{seed}-{number}{suffix}"
            path.write_bytes(mutant(sample, random.Random(path.name)))
            started, fault = time.process_time(), None
            try:
                check(path)
            except TelltaleError:
                refused += 1
            except Exception:
                fault = traceback.format_exc(-1)
            if fault or time.process_time() - started > SLOW_SECONDS:
                print(path, fault or "is slow", flush=True)
                faults += 1
            else:
                path.unlink()
        print(f"{suffix}: {cases - refused} read, {refused} refused", flush=True)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
