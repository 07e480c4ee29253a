from math import log

import pytest

from telltale_training.corpus import STARTER, read_passages


def labels(command, method):
    return {each["id"]: each["label"] for each in command.read("predictions.jsonl") if each["method"] == method}


def test_bert_and_modernbert_learn_a_plain_cue_and_say_when_a_text_was_cut(command, tiny_encoders, rows, write_rows):
    for number, row in enumerate(rows):
        row["text"] = f"{'calm quiet sure' if number % 2 else 'maybe perhaps possibly'} {number}"
    rows[-1]["text"] += " calm" * 100
    write_rows(rows)
    results = command.run(
        "methods=[bert, modernbert]",
        "forms=[intra_narrational]",
        "classifiers.learning_rate=0.01",
        "classifiers.epochs=10",
        *(f"classifiers.{name}={folder}" for name, folder in tiny_encoders.items()),
    )
    for name in tiny_encoders:
        assert results["scores"]["intra_narrational"][name]["domains"]["fiction"]["macro_f1"] == 100
        assert any(warning.startswith(f"{name} on intra_narrational: 1 of 8") for warning in results["warnings"])


def test_the_commonest_label_is_that_of_the_training_passages(command, rows, write_rows):
    write_rows([row | {"labels": {"inter_textual": "D" if row["domain"] == "fiction" else "A"}} for row in rows])
    domains = command.run("methods=[commonest]")["scores"]["inter_textual"]["commonest"]["domains"]
    assert set(labels(command, "commonest").values()) == {"clown"}
    assert (domains["fiction"]["macro_f1"], domains["review"]["macro_f1"]) == (100, 0)


def test_the_guesser_draws_labels_at_their_rates_in_training(command, rows, write_rows):
    write_rows([row | {"labels": {"inter_textual": "E" if number % 4 else "A"}} for number, row in enumerate(rows)])
    results = command.run("methods=[label_rates, commonest]", "data.test_share=0", "data.validation_share=0")
    guesses = [each["label"] for each in command.read("predictions.jsonl") if each["method"] == "label_rates"]
    assert set(guesses) == {"naif", "none"}
    assert guesses.count("naif") / len(guesses) == pytest.approx(0.25, abs=0.1)
    scores = results["scores"]["inter_textual"]
    assert scores["label_rates"]["log_loss"]["value"] == pytest.approx(-0.25 * log(0.25) - 0.75 * log(0.75))
    assert scores["commonest"]["log_loss"] is None


def test_the_builtin_baseline_gives_the_editors_verdicts(command, engine):
    command.data = STARTER
    command.run("methods=[builtin]", "data.most_test=1")
    texts, found = {passage.id: passage.text for passage in read_passages(STARTER)}, labels(command, "builtin")
    assert len(found) == 4
    assert found == {name: engine.analyze(texts[name]).verdicts["inter_textual"].label or "none" for name in found}
