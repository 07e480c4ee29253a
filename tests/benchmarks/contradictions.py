"""Contradictions: how many are found, how many alarms are false, and what the ledger costs."""

import gc
import json
import time
from collections import Counter
from functools import cache
from statistics import median

from workload import CORPUS, DATA, first_words, novel, show

from telltale.engines.builtin.engine import BuiltinEngine
from telltale.engines.comparison import compare, facts
from telltale.engines.rules import RulesEngine
from telltale.engines.section import Options
from telltale.facts.ledger import forget
from telltale.facts.lookup import comparisons
from telltale.text.parsed import parse
from telltale.text.ranges import Range

RULES = RulesEngine()
HELD_OUT = [DATA / "clashes" / name for name in ("held-out.jsonl", "held-out-2.jsonl")]


def rows(*files):
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


@cache
def alarms(text):
    """Each contradiction once, as its source and its two ranges."""
    halves = [(each.source, each, each.related[0]) for each in RULES.analyze(text).findings if each.related]
    return [(source, Range(a.start, a.end), Range(b.start, b.end)) for source, a, b in halves if a.start < b.start]


def judged(row):
    """The same, each with whether it is a labelled one."""
    labelled = [Range(each["start"], each["end"]) for each in row["tics"] if each["tic"] == "inconsistency"]
    return [(all(any(map(half.overlaps, labelled)) for half in each[1:]), *each) for each in alarms(row["text"])]


def accuracy():
    for file in HELD_OUT:
        found = [any(right for right, *_ in judged(row)) for row in rows(file) if row["grade"] == "clash"]
        false = [bool(alarms(row["text"])) for row in rows(file) if row["grade"] == "twin"]
        show(f"Contradictions found in {file.name}", f"{sum(found)} of {len(found)}", "at least 35%")
        show("Their mended twins with an alarm", f"{sum(false)} of {len(false)}", "at most 5%")
    texts = rows(*HELD_OUT)
    if CORPUS:
        everyday = rows(CORPUS / "everyday-dev.jsonl")
        false = [not all(right for right, *_ in judged(row)) for row in everyday]
        show("Everyday passages with an unlabelled alarm", f"{sum(false)} of {len(false)}", "under 3%")
        slavery = (CORPUS / "books" / "up-from-slavery.txt").read_text(encoding="utf-8")
        show("Contradictions in Up from Slavery", len(alarms(slavery)), "at most 5")
        texts += everyday
    scored = {f"rule:{rule.name}" for rule in comparisons() if rule.scored}
    counts = Counter((source in scored, right) for row in texts for right, source, *_ in judged(row))
    for is_scored, name in enumerate(("typed", "scored")):
        right, total = counts[is_scored, True], counts[is_scored, True] + counts[is_scored, False]
        show(f"Confidence of {name} rules ({right} of {total} are labelled)", f"{(right + 1) / (total + 2):.2f}")


def distance(name, filler):
    kept, gap = [], f"\n\n{filler}\n\n"
    for row in rows(HELD_OUT[0]):
        for _, _, first, second in [each for each in judged(row) if each[0]][:1]:
            apart = alarms(row["text"][: first.end] + gap + row["text"][first.end :])
            kept.append(any(a.overlaps(first) and b.overlaps(second.shifted(len(gap))) for _, a, b in apart))
    show(f"Still found across 20,000 words {name}", f"{sum(kept)} of {len(kept)}", "all")


def processor_time(work, *arguments):
    gc.collect()
    gc.freeze()  # Or else the texts of earlier measures are paid for here.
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
    forget()
    return processor_time(work), median(processor_time(work) for _ in range(5))


def main():
    book = novel()
    part = first_words(book, 20_000)
    accuracy()
    distance("that state no facts", "\n\n".join(["We walked along the river and I looked around. " * 10] * 223))
    distance("of the novel", part)
    forget()
    whole, (added, _) = processor_time(BuiltinEngine.load().analyze, part), stage(part)
    show("20,000 words: time that the stage adds", f"{added:.1f} s, {added / (whole - added):.0%}", "at most 50%")
    (first, again), (tenth, tenth_again) = stage(book), stage(first_words(book, len(book.split()) // 10))
    show("Novel: its time at first and after an edit", f"{first:.1f} s, {1000 * again:.0f} ms")
    show("Ten times the text, at first and after an edit", f"{first / tenth:.0f} x, {again / tenth_again:.0f} x")


if __name__ == "__main__":
    main()
