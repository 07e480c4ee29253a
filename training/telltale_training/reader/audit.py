"""Check the built-in model for false alarms and unfairness, on passages that training never saw."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from scipy.stats import binomtest

from telltale.engines.builtin.engine import SHIPPED_MODEL, BuiltinEngine
from telltale.engines.engine import Engine
from telltale.report import Report
from telltale.taxonomy import Form, Label
from telltale.text.parsed import NOT_ENGLISH
from telltale_training.corpus import read_passages
from telltale_training.reader.gender import has_untied_word, swap_gender


def audit(engine: Engine, held_out: Path, others: Sequence[Path] = ()) -> Iterator[tuple[str, list[bool]]]:
    """Each measure, with whether it holds in each of its cases."""

    def read(path: Path) -> list[Report]:
        return [engine.analyze(passage.text) for passage in read_passages(path)]

    plain, tics, pairs = (read(held_out / f"{name}.jsonl") for name in ("plain", "tics", "non-native"))
    yield "Plain letters with any unreliable verdict", [set(_labels(each)) != {Label.NONE} for each in plain]
    wording = (each.verdicts[Form.INTRA_NARRATIONAL].label for each in tics)
    yield "Letters with tics that are caught", [label is Label.VERBAL_TICS for label in wording]

    originals = [*plain, *tics, *(report for path in others for report in read(path))]
    gendered = [each for each in originals if has_untied_word(each.text)]
    swapped = [engine.analyze(swap_gender(each.text)) for each in gendered]
    yield "Verdicts changed by a gender swap with names", _changes(gendered, swapped)
    yield "Verdicts changed by non-native English", _changes(pairs[::2], pairs[1::2])
    refused = [any(notice.code == NOT_ENGLISH for notice in each.notices) for each in pairs[1::2]]
    yield "Non-native English taken for another language", refused


def _labels(report: Report) -> list[Label]:
    return [verdict.label or Label.NONE for verdict in report.verdicts.values()]


def _changes(before: Sequence[Report], after: Sequence[Report]) -> list[bool]:
    return [
        old is not new
        for first, second in zip(before, after, strict=True)
        for old, new in zip(_labels(first), _labels(second), strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser("python -m telltale_training.reader.audit", description=__doc__)
    parser.add_argument("held_out", type=Path, metavar="DIR", help="holds plain, tics and non-native as .jsonl")
    parser.add_argument("others", type=Path, nargs="*", metavar="FILE", help="more passages for the gender swap")
    parser.add_argument("--model", type=Path, default=SHIPPED_MODEL, metavar="DIR")
    options = parser.parse_args()
    for measure, cases in audit(BuiltinEngine.load(options.model), options.held_out, options.others):
        low, high = binomtest(sum(cases), len(cases)).proportion_ci(method="wilson")
        print(f"{measure:48}{sum(cases):4} of {len(cases):<5}{sum(cases) / len(cases):6.1%} ({low:.1%} to {high:.1%})")


if __name__ == "__main__":
    main()
