"""The built-in engine: on a short text, on a novel, in a batch, and as the text grows."""

import contextlib
import json
import os
import re
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from tokenizers import Tokenizer
from workload import first_words, novel, passages, seconds, show

from telltale.engines.builtin.engine import SHIPPED_MODEL, BuiltinEngine
from telltale.engines.builtin.model import ENCODER, TOKENIZER, onnxruntime
from telltale_app.cli import main as command_line

WINDOW_TOKENS = 256


def bare_pass(texts):
    """The encoder alone over the texts' tokens, with onnxruntime's own settings and no tokenizing."""
    tokenizer = Tokenizer.from_file(str(SHIPPED_MODEL / TOKENIZER))
    session = onnxruntime.InferenceSession(SHIPPED_MODEL / ENCODER)
    rows = [np.array([tokenizer.encode(text).ids]) for text in texts]
    windows = [ids[:, start : start + WINDOW_TOKENS] for ids in rows for start in range(0, ids.size, WINDOW_TOKENS)]
    return sum(seconds(session.run, None, {"ids": window}) for window in windows)


def fresh(text):
    """With the libraries warm, and nothing remembered of this text."""
    engine = BuiltinEngine.load()
    engine.analyze("I am warming up, I think.")
    return seconds(engine.analyze, text)


def edit(engine, text, number):
    place = text.index(" ", int(len(text) * (number + 0.5) / 41))
    return seconds(engine.analyze, f"{text[:place]} maybe{' so' * (len(text) > 10_000)}{text[place:]}")


def batch(texts):
    with tempfile.TemporaryDirectory() as folder, Path(os.devnull).open("w") as null, contextlib.redirect_stdout(null):
        rows = Path(folder, "rows.jsonl")
        rows.write_text("".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts)))
        return seconds(command_line, ["batch", str(rows)])


def main():
    book, rows = novel(), passages()
    short = [first_words(row, 300) for row in rows if len(row.split()) >= 300][:15]
    show("Full analysis of 300 new words, median", f"{1000 * median(map(fresh, short)):.0f} ms", "under 250")

    engine, bare = BuiltinEngine.load(), bare_pass([book])
    full = seconds(engine.analyze, book)
    show(f"Novel of {len(book.split()):,} words: bare encoder pass", f"{bare:.1f} s")
    show("Novel: full analysis", f"{full:.1f} s, {full / bare:.2f} x", "under 1.4 x")
    page = first_words(book, 1000)
    engine.analyze(page)
    in_page, in_book = map(
        median, zip(*((edit(engine, page, n), edit(engine, book, n)) for n in range(40)), strict=True)
    )
    show("An edit in 1,000 words, median", f"{1000 * in_page:.0f} ms")
    show("An edit in the novel, median", f"{1000 * in_book:.0f} ms, {in_book / in_page:.2f} x", "at most 2 x")

    bare, full = bare_pass(rows), batch(rows)
    show(f"{len(rows):,} passages: bare encoder pass", f"{bare:.1f} s")
    show("Passages: telltale batch", f"{full:.1f} s, {full / bare:.2f} x", "under 1.4 x")

    for name, text in {"as prose": book, "as one endless sentence": " ".join(re.findall(r"[\w']+", book))}.items():
        small = median(fresh(first_words(text, 3000)) for _ in range(3))
        show(f"Ten times the text, {name}", f"{fresh(first_words(text, 30_000)) / small:.1f} x", "at most 12")


if __name__ == "__main__":
    main()
