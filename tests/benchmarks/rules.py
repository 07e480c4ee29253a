"""The rules alone, beside retext-intensify, which aims at a wider notion of weak wording than hedging."""

import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from statistics import median

import platformdirs
from workload import first_words, labelled, novel, seconds, show

from telltale import Tic, analyze
from telltale.rules import matcher
from telltale.text.parsed import parse
from telltale.text.ranges import Range, first_overlap
from telltale_training.corpus import read_passages
from telltale_training.evaluation.reports import matched

RUNS, TURNS = 21, 5
PEER = platformdirs.user_cache_path("telltale-tests", appauthor=False) / "retext"


def cues(text):
    return [
        replace(cue, range=place.locate(*cue.range))
        for place in parse(text).places
        for cue in matcher().cues(place.section.prose)
        if cue.flagged and not first_overlap(place.section.others, cue.range)
    ]


def hedging_f1(found, passages):
    hits = sum(
        sum(matched([(Tic.HEDGING, Range(*span)) for span in spans], passage.tics))
        for spans, passage in zip(found, passages, strict=True)
    )
    gold = sum(tic is Tic.HEDGING for passage in passages for tic, _ in passage.tics)
    return f"{200 * hits / (sum(map(len, found)) + gold):.1f}"


def ask_peer(timed, texts):
    if not (PEER / "node_modules").exists():
        packages = ["retext@9.0.0", "retext-intensify@7.0.0"]
        subprocess.run(["npm", "install", "--silent", "--prefix", PEER, *packages], check=True)
    script = shutil.copy(Path(__file__).with_name("retext.mjs"), PEER)
    question = json.dumps({"timed": timed, "runs": RUNS, "texts": texts}).encode()
    return json.loads(subprocess.run(["node", script], input=question, stdout=subprocess.PIPE, check=True).stdout)


def main():
    text, passages = first_words(novel(), 5000), read_passages(labelled())
    has_peer = bool(shutil.which("npm"))
    ours, theirs = [], []
    for _ in range(TURNS):  # In turns, so that a busy spell of the machine slows both.
        for _ in range(RUNS):
            matcher().in_paragraph.cache_clear()
            ours.append(1000 * seconds(cues, text))
        theirs += ask_peer(text, [])["times"] if has_peer else []
    show("Rules, 5,000 words", f"{median(ours):.1f} ms", "under 25")
    ruled = [[cue.range for cue in cues(each.text) if cue.rule.mark is Tic.HEDGING] for each in passages]
    full = [[(f.start, f.end) for f in analyze(each.text).findings if f.tic is Tic.HEDGING] for each in passages]
    show(f"Hedging F1 on {labelled().name}: rules alone", hedging_f1(ruled, passages))
    show("Hedging F1: rules and model", hedging_f1(full, passages))
    if not has_peer:
        print("retext-intensify was not run: it needs Node.js and npm.")
        return
    peer = ask_peer(text, [each.text for each in passages])
    show("Hedging F1: retext-intensify, which aims wider", hedging_f1(peer["spans"], passages))
    show("retext-intensify, 5,000 words", f"{median(theirs):.1f} ms")
    show("Its time over the rules'", f"{median(theirs) / median(ours):.1f} x", "at least 3")


if __name__ == "__main__":
    main()
