"""Contradictions: how many are found, how many alarms are false, and what the ledger costs."""

import json
import time
from collections import Counter
from statistics import median

from workload import CORPUS, DATA, first_words, novel, show

from telltale.engines.builtin.engine import BuiltinEngine
from telltale.engines.comparison import compare, facts
from telltale.engines.rules import RulesEngine
from telltale.engines.section import Options
from telltale.facts.contradictions import comparisons
from telltale.facts.ledger import read_page
from telltale.text.parsed import parse
from telltale.text.ranges import Range

RULES = RulesEngine()


def rows(*files):
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


def alarms(text):
    """Each contradiction once, as its source and its two ranges."""
    halves = [(each.source, each, each.related[0]) for each in RULES.analyze(text).findings if each.related]
    return [(source, Range(a.start, a.end), Range(b.start, b.end)) for source, a, b in halves if a.start < b.start]


def judged(row):
    """The same, each with whether it is a labelled one."""
    labelled = [Range(each["start"], each["end"]) for each in row["tics"] if each["tic"] == "inconsistency"]
    return [(all(any(map(half.overlaps, labelled)) for half in each[1:]), *each) for each in alarms(row["text"])]


def accuracy():
    for name in ("held-out", "train"):
        texts = rows(DATA / "clashes" / f"{name}.jsonl")
        found = [any(right for right, *_ in judged(row)) for row in texts if row["grade"] == "clash"]
        false = [bool(alarms(row["text"])) for row in texts if row["grade"] == "twin"]
        show(f"{name}: found", f"{sum(found)} of {len(found)}", "at least 35%")
        show(f"{name}: mended twins with an alarm", f"{sum(false)} of {len(false)}", "at most 5%")
    if CORPUS:
        false = [not all(right for right, *_ in judged(row)) for row in rows(CORPUS / "everyday-dev.jsonl")]
        show("Everyday passages with an unlabelled alarm", f"{sum(false)} of {len(false)}", "under 3%")


def confidence():
    """The figures for the table in rules.toml, by the rule of succession."""
    files = [*DATA.glob("clashes/*"), *DATA.glob("drafts/*"), *DATA.glob("written/*")]
    check = {f"rule:{rule.name}": rule.check for rule in comparisons()}
    texts = rows(*files, *(CORPUS.glob("*train.jsonl") if CORPUS else ()))
    counts = Counter((check[source], right) for row in texts for right, source, *_ in judged(row))
    for name in dict.fromkeys(check.values()):
        right, total = counts[name, True], counts[name, True] + counts[name, False]
        show(f"Confidence of {name} ({right} of {total} alarms are labelled)", f"{(right + 1) / (total + 2):.2f}")


def distance(filler):
    kept = []
    for row in rows(DATA / "clashes" / "held-out.jsonl", DATA / "clashes" / "train.jsonl"):
        for _, _, first, second in [each for each in judged(row) if each[0]][:1]:
            gap = f"\n\n{filler}\n\n"
            apart = alarms(row["text"][: first.end] + gap + row["text"][first.end :])
            kept.append((first, second.shifted(len(gap))) in [each[1:] for each in apart])
    show("Still found with 20,000 words of the novel between", f"{sum(kept)} of {len(kept)}", "all")


def processor_time(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def stage(text):
    """The seconds that the ledger adds to a first analysis, and to one after an edit."""
    parsed = parse(text)
    *_, (_, results) = RULES.read(parsed.sections, Options())

    def work():
        return compare(parsed, results), list(facts(parsed, results))

    for each in results:
        assert each.section.sentences  # The engine needs them anyway.
    read_page.cache_clear()
    return processor_time(work), median(processor_time(work) for _ in range(15))


def main():
    book = novel()
    accuracy()
    confidence()
    distance(first_words(book, 20_000))
    read_page.cache_clear()
    whole = processor_time(BuiltinEngine.load().analyze, book)
    (first, again), (tenth, tenth_again) = stage(book), stage(first_words(book, len(book.split()) // 10))
    show("Novel: time that the ledger adds", f"{first:.1f} s, {first / (whole - first):.0%}", "at most 50%")
    show("Novel: its time after an edit", f"{1000 * again:.0f} ms")
    show("Ten times the text, at first and after an edit", f"{first / tenth:.0f} x, {again / tenth_again:.0f} x")


if __name__ == "__main__":
    main()
