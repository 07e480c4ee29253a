"""Fit the weights by which Telltale judges whether two statements speak of one thing.

    python training/pair_scorer.py FILE_OR_FOLDER...

A passage with two `inconsistency` spans shows a pair that does. One with none shows pairs that do not.
docs/contradictions.md has the command with its data.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from telltale.facts.changes import is_explained
from telltale.facts.checks import CHECKS
from telltale.facts.ledger import read_page
from telltale.facts.lookup import Index, Placed, position
from telltale.facts.scorer import features
from telltale.taxonomy import Tic
from telltale.text.parsed import parse
from telltale.text.ranges import Range
from telltale_training.corpus import Passage, read_passages

WEIGHTS = Path(__file__).parents[1] / "resources" / "telltale_resources" / "facts" / "weights.json"
FALSE_ALARMS = {"restated": 0.009, "spans": 0.002, "sums": 0.003, "gainsaid": 0.0025}
"""The share of innocent passages in which each check may raise an alarm. It sets the check's threshold."""
_PLANTED = 3
"""The weight of a planted contradiction, and of its mended twin."""


class Example(NamedTuple):
    passage: Passage
    check: str
    features: Sequence[str]
    conflicts: bool


def examples(passage: Passage) -> list[Example]:
    found = list(_candidates(passage))
    counts = Counter(each.check for each in found if each.conflicts)
    # Where the labelled spans hold several figures, the slip is in their arithmetic and no two are one thing.
    return [each for each in found if each.check != "restated"] if counts.total() > 1 else found


def fit(found: Sequence[Example], alarms: int) -> tuple[dict[str, float], float]:
    """The weights, and the share of contradictions that cross-validation finds at so many false alarms."""
    planted = {each.passage.group for each in found if each.passage.id.endswith("-twin")}
    truth = np.array([each.conflicts for each in found])
    weight = [_PLANTED if each.conflicts or each.passage.group in planted else 1 for each in found]
    counter = CountVectorizer(analyzer=list, min_df=4, dtype=np.float64)
    counts = counter.fit_transform(each.features for each in found)
    model = LogisticRegression(C=0.04, fit_intercept=False, solver="liblinear", dual=True, tol=0.01, random_state=0)
    groups = [each.passage.group or each.passage.id for each in found]
    scores = cross_val_predict(
        model,
        counts,
        truth,
        groups=groups,
        cv=GroupKFold(4),
        method="decision_function",
        params={"sample_weight": weight},
    )
    highest = {found[each].passage.id: scores[each] for each in np.argsort(scores) if not truth[each]}
    threshold = sorted(highest.values(), reverse=True)[min(alarms, len(highest) - 1)]
    weights = dict(zip(counter.get_feature_names_out(), model.fit(counts, truth, weight).coef_[0], strict=True))
    weights["bias"] -= threshold
    rounded = {name: round(float(each), 2) for name, each in weights.items() if abs(each) >= 0.02}
    return rounded, float(np.mean(scores[truth] > threshold))


def _halves(passage: Passage) -> list[Range]:
    return [span for tic, span in passage.tics if tic is Tic.INCONSISTENCY]


def _candidates(passage: Passage) -> Iterator[Example]:
    halves, places = _halves(passage), parse(passage.text).places
    if len(places) != 1:
        return

    def touched(placed: Placed) -> set[Range]:
        whole = placed.entry.topic in ("negation", "clause")
        span = places[0].locate(*(placed.sentence if whole else placed.locate(placed.entry.values[0].range)))
        return set(filter(span.overlaps, halves))

    index = Index({0: read_page(places[0].section)})
    for rule, seeker in index.seekers:
        others = index.suspects(rule, seeker) if rule.scored else {}
        tried = [(other, outcome) for other in others if (outcome := CHECKS[rule.check](seeker.entry, other.entry))]
        is_new = not any(outcome.agrees for _, outcome in tried)
        for other, outcome in tried:
            conflicts = any(one != two for one in touched(seeker) for two in touched(other))
            if outcome.agrees or not (conflicts or (is_new and not halves)):
                continue
            in_order = (each.entry for each in sorted((seeker, other), key=position))
            if conflicts or not (outcome.doubt or is_explained(rule.check, tuple(outcome.cues), *in_order)):
                yield Example(passage, rule.check, features(seeker.entry, other.entry, outcome.cues), conflicts)


def main(paths: Sequence[str], target: Path = WEIGHTS) -> None:
    passages = [each for each in read_passages(*map(Path, paths), forms=()) if len(_halves(each)) in (0, 2)]
    by_check = defaultdict(list)
    for example in (each for passage in passages for each in examples(passage)):
        by_check[example.check].append(example)
    innocent, weights = sum(not _halves(each) for each in passages), {}
    for check, share in FALSE_ALARMS.items():
        weights[check], recall = fit(by_check[check], int(share * innocent))
        print(f"{check}: {sum(each.conflicts for each in by_check[check])} pairs, of which {recall:.0%} are found")
    target.write_text(json.dumps(weights, indent=0, sort_keys=True) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
