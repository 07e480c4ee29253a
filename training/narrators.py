"""Measures the well-known narrators with the shipped model: python training/narrators.py FOLDER

The folder holds each book that narrators.json lists, as plain text under the name given there.
"""

import argparse
import json
from pathlib import Path

from telltale import Kind
from telltale.engines import open_engine
from telltale.engines.section import Options
from telltale_resources import FOLDER

FIGURES = FOLDER / "narrators.json"
SAMPLE_WORDS = 20_000
"""Of each book, in whole sections that are spread evenly through it."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, engine = parser.parse_args().folder, open_engine()
    books = json.loads(FIGURES.read_bytes())["books"]
    for book in books:
        text = (folder / book["file"]).read_text(encoding="utf-8")
        sections = engine.parse(text, Kind.FICTION).sections
        count = min(round(len(sections) * SAMPLE_WORDS / len(text.split())), len(sections))
        sample = [sections[int((number + 0.5) * len(sections) / count)] for number in range(count)]
        *_, (_, results) = engine.read(sample, Options(Kind.FICTION))
        book |= {"words": sum(each.words for each in results), "tics": sum(len(each.findings) for each in results)}
        print(f"{book['title']:32}{100 * book['tics'] / book['words']:.2f} per 100 words")
    figures = json.dumps({"model": engine.backend.model, "books": books}, indent=2, ensure_ascii=False)
    FIGURES.write_text(f"{figures}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
