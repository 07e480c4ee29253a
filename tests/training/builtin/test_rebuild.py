"""The recipe of the built-in model, run for real on a few passages."""

import json
import sys
from pathlib import Path

from telltale.engines.builtin.engine import SHIPPED_MODEL, BuiltinEngine
from telltale.engines.builtin.model import Model
from telltale.text.prose import as_prose
from telltale_training.builtin.__main__ import main
from telltale_training.builtin.examples import load_tokenizer, make_examples
from telltale_training.builtin.gender import swap_gender
from telltale_training.builtin.recipe import DEFAULT_RECIPE, Recipe
from telltale_training.corpus import read_passages

DATA = Path(__file__).parents[3] / "training" / "data"


def test_the_recipe_makes_a_model_that_the_engine_runs(tmp_path, monkeypatch):
    rows = (DATA / "written" / "reviews.jsonl").read_text(encoding="utf-8").splitlines()
    with_tics = sorted((row for row in rows if json.loads(row)["tics"]), key=len)[:24]
    (tmp_path / "few.jsonl").write_text("\n".join([*with_tics, *sorted(rows, key=len)[:8]]), encoding="utf-8")
    recipe = DEFAULT_RECIPE.read_text().replace("epochs = 4", "epochs = 1").replace("share = 0.1", "share = 0.6")
    (tmp_path / "recipe.toml").write_text(recipe)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["builtin", "few.jsonl", "--out", "model", "--recipe", "recipe.toml"])
    main()
    report = BuiltinEngine.load(tmp_path / "model").analyze("I guess the soup was hot. " * 6)
    assert "I guess" in [each.quote for each in report.findings]
    assert all(abs(sum(verdict.probabilities.values()) - 1) < 0.001 for verdict in report.verdicts.values())


def test_training_reads_the_same_word_pieces_as_the_engine():
    recipe, shipped = Recipe.read(DEFAULT_RECIPE), Model(SHIPPED_MODEL).tokenizer
    passages = read_passages(DATA / "written" / "long-blogs.jsonl")[:10]
    examples = make_examples(passages, load_tokenizer(recipe).backend_tokenizer, recipe)
    for passage, example in zip(passages, examples, strict=True):
        pieces = [piece for window in example.windows for piece in window.ids]
        assert pieces == shipped.encode(as_prose(passage.text), add_special_tokens=False).ids


def test_no_held_out_passage_is_a_training_passage():
    written, held_out = (
        {p.text for f in DATA.glob(f"{d}/*.jsonl") for p in read_passages(f)} for d in ("written", "held-out")
    )
    assert len(written) > 1000
    assert len(held_out) > 150
    assert written.isdisjoint(held_out)


def test_a_gender_swap_changes_no_probability(engine):
    text = (
        "My brother says that I ruined his wedding. He told our father that I was drunk, and his wife agrees with him. "
        "I only made a speech about the man he used to be."
    )
    assert swap_gender(text).startswith("My sister says that I ruined her wedding. She told our mother")
    before, after = (engine.analyze(each).verdicts.values() for each in (text, swap_gender(text)))
    assert [each.probabilities for each in before] == [each.probabilities for each in after]
