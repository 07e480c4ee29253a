"""Every finding and label on the held-out passages, so that a new false alarm shows in a diff.

After a deliberate change, delete snapshot.txt, run this test to write it anew, and read the diff.
"""

import json
from pathlib import Path

SNAPSHOT = Path(__file__).with_name("snapshot.txt")
HELD_OUT = Path(__file__).parents[3] / "training" / "data" / "held-out"
# Processors round int8 sums differently, which can tip a score that lies on its threshold.
LINES_THAT_MAY_TIP = 3


def describe(passage, engine):
    report = engine.analyze(passage["text"])
    yield from (f"{passage['id']}: {each.tic} at {each.start} {each.quote!r}" for each in report.findings)
    yield f"{passage['id']}: {' / '.join(str(verdict.label) for verdict in report.verdicts.values())}"


def test_the_findings_are_those_of_the_snapshot(engine):
    files = [(HELD_OUT / name).read_text(encoding="utf-8") for name in ("plain.jsonl", "tics.jsonl")]
    lines = [line for file in files for row in file.splitlines() for line in describe(json.loads(row), engine)]
    expected = SNAPSHOT.read_text(encoding="utf-8").splitlines() if SNAPSHOT.exists() else []
    if not expected:
        SNAPSHOT.write_text("\n".join(lines) + "\n", encoding="utf-8")
    changed = sorted(set(lines) ^ set(expected))
    assert len(changed) <= LINES_THAT_MAY_TIP, "\n".join(changed)
