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
from telltale.engines.builtin.model import READER, TOKENIZER, onnxruntime
from telltale_app.cli import main as command_line

WINDOW_TOKENS = 256


def bare_pass(texts):
    """The encoder alone over the texts' tokens, with onnxruntime's own settings and no tokenizing."""
    tokenizer = Tokenizer.from_file(str(SHIPPED_MODEL / TOKENIZER))
    session = onnxruntime.InferenceSession(SHIPPED_MODEL / READER)
    rows = [np.array([tokenizer.encode(text).ids]) for text in texts]
    windows = [ids[:, start : start + WINDOW_TOKENS] for ids in rows for start in range(0, ids.size, WINDOW_TOKENS)]
    return sum(seconds(session.run, None, {"ids": window}) for window in windows)


def fresh(text):
    """With the libraries warm, and nothing remembered of this text."""
    engine = BuiltinEngine.load()
    engine.analyze("I am warming up, I think.")
    return seconds(engine.analyze, text)


def batch(texts):
    with tempfile.TemporaryDirectory() as folder, Path(os.devnull).open("w") as null, contextlib.redirect_stdout(null):
        rows = Path(folder, "rows.jsonl")
        rows.write_text("".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts)))
        return seconds(command_line, ["batch", str(rows)])


def main():
    book, rows = novel(), passages()
    short = [first_words(row, 300) for row in rows if len(row.split()) >= 300][:15]
    show("Full analysis of 300 new words, median", f"{1000 * median(map(fresh, short)):.0f} ms", "under 150")

    engine, bare = BuiltinEngine.load(), bare_pass([book])
    full = seconds(engine.analyze, book)
    show(f"Novel of {len(book.split()):,} words: bare encoder pass", f"{bare:.1f} s")
    show("Novel: full analysis", f"{full:.1f} s, {full / bare:.2f} x", "under 1.4 x")
    middle = book.index(" ", len(book) // 2)
    show("Novel: analysis after an edit", f"{seconds(engine.analyze, book[:middle] + ' maybe' + book[middle:]):.2f} s")

    bare, full = bare_pass(rows), batch(rows)
    show(f"{len(rows):,} passages: bare encoder pass", f"{bare:.1f} s")
    show("Passages: telltale batch", f"{full:.1f} s, {full / bare:.2f} x", "under 1.4 x")

    for name, text in {"as prose": book, "as one endless sentence": " ".join(re.findall(r"[\w']+", book))}.items():
        small = median(fresh(first_words(text, 3000)) for _ in range(3))
        show(f"Ten times the text, {name}", f"{fresh(first_words(text, 30_000)) / small:.1f} x", "at most 12")


if __name__ == "__main__":
    main()
