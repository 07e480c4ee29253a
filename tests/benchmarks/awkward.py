"""Awkward files at one size and at ten times that size. The time and the memory should grow no faster than they do."""

import contextlib
import io
import random
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import docx
from workload import peak_megabytes, show

from telltale.documents import open_document, read_document
from telltale.engines import open_engine
from telltale.exports.docx import corrected_copy
from telltale.exports.html import to_html
from telltale_app.cli.terminal import show as to_terminal

LINE = "I guess the ferry left at noon"


def check(suffix, source):
    """Reads, analyses and shows a file."""
    path = Path(tempfile.mkdtemp(), f"awkward{suffix}")
    path.write_text(source)
    engine = open_engine()

    def work():
        document = open_document(path)
        report = engine.analyze(document.text, stretches=document.stretches)
        to_html(report, title="")
        with contextlib.redirect_stdout(io.StringIO()):
            to_terminal(report)

    return work


def read(suffix, source):
    return lambda: read_document(io.BytesIO(source.encode()), suffix)


def correct(paragraphs):
    word = docx.Document()
    for paragraph in paragraphs:
        word.add_paragraph(paragraph)
    word.save(file := io.BytesIO())
    return lambda: corrected_copy(file.getvalue(), "\n\n".join(paragraphs).replace("I guess the", "The"))


def sentences(count):
    draws, words = random.Random(1), f"{LINE} and we went home on foot in the rain".split()[2:]
    return [f"{LINE}. {' '.join(draws.choices(words, k=30))}." for _ in range(count)]


def name(number):
    return "".join(chr(97 + int(digit)) for digit in str(number)).title()


CASES = {
    "Corrected copy, 1,000 paragraphs all edited": (1000, lambda n: correct(sentences(n))),
    "Corrected copy, 1,000 like paragraphs": (1000, lambda n: correct([f"{LINE}.", "No."] * (n // 2))),
    "Corrected copy, 1,000 edits in one paragraph": (1000, lambda n: correct([" ".join(sentences(n))])),
    "A word of 100,000 letters": (100_000, lambda n: check(".txt", "a" * n)),
    "A transcript of 300 speakers": (
        300,
        lambda n: check(".txt", "".join(f"Mr {name(each)}: {LINE}.\n" for each in range(n)) * 2),
    ),
    "5,000 unclosed <font> tags": (
        5000,
        lambda n: read(".html", "".join(f'<p><font size="{each}">{LINE}.' for each in range(n))),
    ),
    "20,000 nested <div> tags": (20_000, lambda n: read(".html", f"{'<div>' * n}{LINE}.{'</div>' * n}")),
    "20,000 nested RTF groups": (20_000, lambda n: read(".rtf", rf"{{\rtf1 {'{a ' * n}{'}' * n}}}")),
}


def cost(case, times):
    """In a process of its own: CPU seconds, and the megabytes of its peak."""
    size, prepare = CASES[case]
    prepare(4)()
    work = prepare(size * times)
    started = time.process_time()
    work()
    return time.process_time() - started, peak_megabytes()


def main():
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for case in (each for each in CASES if all(word in each for word in sys.argv[1:])):
            (seconds, memory), (more_seconds, more_memory) = pool.map(cost, [case] * 2, [1, 10])
            show(case, f"{seconds:.2f} s, {memory:.0f} MB")
            show(
                "  ten times: time, memory",
                f"{more_seconds / seconds:.1f} x, {more_memory / memory:.1f} x",
                "at most 12",
            )


if __name__ == "__main__":
    main()
