"""The recipe of the built-in model, run for real on a few passages."""

from pathlib import Path

import numpy as np
import pytest
import torch

from telltale.engines.builtin.engine import SHIPPED_MODEL, BuiltinEngine
from telltale.engines.builtin.model import TAGS, Model
from telltale_training import reader
from telltale_training.cli import main
from telltale_training.corpus import read_passages
from telltale_training.reader.examples import make_examples, place_of
from telltale_training.reader.gender import has_untied_word, swap_gender
from telltale_training.reader.network import Networks
from telltale_training.reader.outputs import outputs
from telltale_training.recipe import ReaderSettings
from telltale_training.trainer import record_of

DATA = Path(__file__).parents[2] / "training" / "data"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
ENCODERS = {"deberta": [], "bert": [f"model={MINILM}"]}


@pytest.mark.parametrize("changes", ENCODERS.values(), ids=ENCODERS)
def test_the_recipe_resumes_and_makes_a_model_that_the_engine_runs(tmp_path, monkeypatch, changes):
    small = ["data.most_train=6", "data.most_validation=6", "reader.epochs=1", "reader.batch_size=2"]
    settings = [word for each in (*small, *changes, "reader.checkpoint_steps=1") for word in ("--set", each)]
    command = ["run", "reader", "--data", str(DATA / "drafts" / "job-letters.jsonl"), "--out", str(tmp_path), *settings]
    batches, loss = [], reader.loss

    def stopped_once(networks, batch):
        batches.append(batch)
        if len(batches) == 3:
            raise KeyboardInterrupt
        return loss(networks, batch)

    monkeypatch.setattr(reader, "loss", stopped_once)
    assert (main(command), main(command)) == (130, 0)
    assert len(record_of(tmp_path / "reader" / "networks")["losses"]) == 3
    assert [each.id for each in batches[3]] == [each.id for each in batches[2]]
    report = BuiltinEngine.load(tmp_path / "reader" / "model").analyze("I guess the soup was hot. " * 6)
    assert "I guess" in [each.quote for each in report.findings]
    assert all(abs(sum(verdict.probabilities.values()) - 1) < 0.001 for verdict in report.verdicts.values())


@torch.no_grad()
def test_a_passage_is_read_the_same_in_a_batch_as_alone():
    torch.manual_seed(0)
    networks = Networks(MINILM, ReaderSettings()).eval()
    passages = [
        read_passages(DATA / "written" / name)[0] for name in ("reviews.jsonl", "long-posts.jsonl", "blogs.jsonl")
    ]
    examples = make_examples(passages, networks.tokenizer)
    alone = zip(*(outputs(networks, [each]) for each in examples), strict=True)
    for together, parts in zip(outputs(networks, examples), alone, strict=True):
        np.testing.assert_allclose(together, torch.cat(parts), atol=1e-4)


def test_training_labels_the_very_tokens_that_the_engine_reads():
    model, passages = Model(SHIPPED_MODEL), read_passages(DATA / "written" / "long-blogs.jsonl")[:5]
    for passage, example in zip(passages, make_examples(passages, model.tokenizer), strict=True):
        scores = model.score(place_of(passage).section)
        assert example.sentence.tolist() == scores.sentence.tolist()
        for tic, span in passage.tics:
            marked = scores.offsets[example.token_tags[:, TAGS.index(tic)] == 1].tolist()
            assert any(start < span.end and span.start < end for start, end in marked)


def test_habits_that_were_not_labelled_are_not_taught_as_absent():
    tokenizer = Model(SHIPPED_MODEL).tokenizer
    passages = [read_passages(DATA / name)[0] for name in ("written/letters.jsonl", "drafts/job-letters.jsonl")]
    assert [each.labelled[TAGS.index("apology")] for each in make_examples(passages, tokenizer)] == [0, 1]


def test_no_held_out_passage_is_a_training_passage():
    written, held_out = (
        {each.text for each in read_passages(*(DATA / name for name in names))}
        for names in (["written", "drafts"], ["held-out"])
    )
    assert len(written) > 1000
    assert len(held_out) > 150
    assert written.isdisjoint(held_out)


def test_the_commonest_gendered_words_look_alike_to_the_model(engine):
    text = (
        "My brother says that I ruined his wedding. He told our father that I was drunk, and his wife agrees with him. "
        "I only made a speech about the man he used to be."
    )
    assert swap_gender(text).startswith("My sister says that I ruined her wedding. She told our mother")
    before, after = (engine.analyze(each).verdicts.values() for each in (text, swap_gender(text)))
    assert [each.probabilities for each in before] == [each.probabilities for each in after]
    assert not has_untied_word(text)
    assert has_untied_word("Sarah is my landlady.")
