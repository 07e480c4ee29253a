import importlib.util
import json
from pathlib import Path

import pytest

from telltale.facts.checks import CHECKS
from telltale.facts.ledger import read_page
from telltale.facts.scorer import features
from telltale.text.parsed import parse

TRAINING = Path(__file__).parents[2] / "training"


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    spec = importlib.util.spec_from_file_location("pair_scorer", TRAINING / "pair_scorer.py")
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    target = tmp_path_factory.mktemp("scorer") / "weights.json"
    script.main([str(TRAINING / "data" / "clashes" / "pairs.jsonl")], target)
    return json.loads(target.read_bytes())


def test_fresh_weights_rank_one_thing_counted_twice_above_two_things(weights):
    def score(text):
        earlier, later = (each for _, each in read_page(parse(text).sections[0]).entries if each.topic == "value")
        found = features(later, earlier, CHECKS["restated"](later, earlier).cues)
        return sum(weights["restated"].get(each, 0) for each in found)

    assert score("I keep six hives. All nine hives swarmed.") > score("I keep six hives. A fox took nine hens.")
