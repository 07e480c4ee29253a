"""The texts that the benchmarks read: those of --corpus, or else the project's own training passages."""

import json
import os
import re
import resource
import sys
import time
from itertools import islice
from pathlib import Path

DATA = Path(__file__).parents[2] / "training" / "data"
CORPUS = Path(os.environ["TELLTALE_CORPUS"]) if "TELLTALE_CORPUS" in os.environ else None


def passages():
    files = [CORPUS / "load" / "passages.jsonl"] if CORPUS else sorted(DATA.glob("written/*.jsonl"))
    return [json.loads(line)["text"] for file in files for line in file.read_bytes().splitlines()][:1000]


def novel():
    if CORPUS:
        return next(CORPUS.glob("load/*.txt")).read_text(encoding="utf-8")
    return first_words("\n\n".join(passages()), 75_000)


def labelled():
    return CORPUS / "dev.jsonl" if CORPUS else DATA / "held-out" / "tics.jsonl"


def first_words(text, count):
    return text[: list(islice(re.finditer(r"\S+", text), count))[-1].end()]


def seconds(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def show(name, figure, target=""):
    print(f"{name:58}{figure:>16}   {target}".rstrip(), flush=True)
