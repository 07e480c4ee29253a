"""Every finding and named trait on the held-out passages, so that a new false alarm shows in a diff.

After a deliberate change, delete snapshot.txt, run this test to write it anew, and read the diff.
"""

import json
from pathlib import Path

from telltale.engines.builtin.calibration import Calibration
from telltale.engines.builtin.engine import PERSONA_FROM, SHIPPED_MODEL, BuiltinEngine
from telltale.engines.builtin.model import Model
from telltale.taxonomy import MODELLED_FORMS, Form

SNAPSHOT = Path(__file__).with_name("snapshot.txt")
HELD_OUT = Path(__file__).parents[3] / "training" / "data" / "held-out"
NEAR = 0.05  # Processors round differently, which can tip a score that lies this near to its threshold.


def margins():
    """Each line of the snapshot, and each that nearly is one, with how far its score is above its threshold."""
    shipped = Calibration.read(SHIPPED_MODEL)
    lowered = {tag: threshold - NEAR for tag, threshold in shipped.thresholds.items()}
    engine = BuiltinEngine(Model(SHIPPED_MODEL), shipped.model_copy(update={"thresholds": lowered}))
    files = [(HELD_OUT / name).read_text(encoding="utf-8") for name in ("plain.jsonl", "tics.jsonl")]
    for passage in (json.loads(row) for file in files for row in file.splitlines()):
        report = engine.analyze(passage["text"])
        for each in report.findings:
            margin = (each.confidence or 1) - shipped.thresholds[each.tic]
            # Below the lowered threshold, only a sure rule shows a finding.
            yield f"{passage['id']}: {each.tic} in {opening(report.text, each)!r}", margin if margin >= -NEAR else 1
        for form in MODELLED_FORMS:
            chances = report.verdicts[form].probabilities or {}
            for trait in form.labels[:-1] if chances else ():
                rivals = max(chance for label, chance in chances.items() if label is not trait)
                yield (
                    f"{passage['id']}: {trait}",
                    chances[trait] - (PERSONA_FROM if form is Form.INTER_TEXTUAL else rivals),
                )


def opening(text, finding):
    """The first words of its sentence. Rounding can move the ends of a finding by a word."""
    return " ".join(text[max(text.rfind(stop, 0, finding.start) for stop in ".!?\n") + 1 :].split()[:12])


def test_the_findings_are_those_of_the_snapshot():
    found = dict(sorted(margins()))
    if not SNAPSHOT.exists():
        SNAPSHOT.write_text("".join(f"{line}\n" for line, margin in found.items() if margin >= 0), encoding="utf-8")
    expected = set(SNAPSHOT.read_text(encoding="utf-8").splitlines())
    assert {line for line, margin in found.items() if margin >= NEAR} - expected == set(), "These are new."
    assert expected - {line for line, margin in found.items() if margin >= -NEAR} == set(), "These are gone."
