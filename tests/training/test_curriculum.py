import math

import pytest

from telltale_training.methods import lora
from telltale_training.methods.curriculum import Curriculum

pytest_plugins = ["tests.stand_ins"]


def seen(command, method, stage):
    return [
        name for step in command.read(f"{method}/inter_textual/stage-{stage}/training.json")["order"] for name in step
    ]


def test_fewer_candidates_come_first_and_the_uncounted_last():
    curriculum = Curriculum({"a": 3, "b": math.inf, "c": 0, "d": 2, "e": 1}, seed=1)
    assert curriculum.halves == (["c", "e", "d"], ["a", "b"])
    assert curriculum.summary()["histogram"] == {"0": 1, "1": 1, "2": 1, "3": 1}
    assert ["1 passages last" in warning for warning in curriculum.warnings("joint")] == [True]


def test_ties_break_by_seed_and_too_many_are_warned_of():
    tied = dict.fromkeys("abcdefghijkl", 2)
    assert Curriculum(tied, seed=1).halves == Curriculum(tied, seed=1).halves != Curriculum(tied, seed=2).halves
    assert "degenerate: 100%" in next(Curriculum(tied, seed=1).warnings("joint"))


def test_the_model_trains_on_the_easy_half_and_then_on_the_difficult_one(
    command, counter, scripted_api, unhosted, tiny_llama, monkeypatch
):
    from transformers import AutoTokenizer

    tokenizer, load, read = AutoTokenizer.from_pretrained(tiny_llama), lora.load_base, []

    def note(module, inputs):
        if module.training:
            read.extend(f"p{text.partition('house number ')[2].split()[0]}" for text in tokenizer.decode(inputs[0]))

    def watched(*arguments):
        base = load(*arguments)
        base.get_input_embeddings().register_forward_pre_hook(note)
        return base

    monkeypatch.setattr(lora, "load_base", watched)
    settings = (*counter, "methods=[curriculum]", "tuning.stage_epochs=[3, 2]", "tuning.batch_size=2")
    results = command.run(*settings)

    curriculum = results["curricula"]["inter_textual"]
    easy, difficult = curriculum["easy"], curriculum["difficult"]
    assert curriculum["histogram"] == {"0": 0, "1": 7, "2": 0, "3": 7}
    assert not curriculum["degenerate"]
    assert {int(name[1:]) % 2 for name in easy} == {0}
    assert (sorted(read[:21]), sorted(read[21:])) == (sorted(easy * 3), sorted(difficult * 2))
    assert seen(command, "curriculum", 1) + seen(command, "curriculum", 2) == read
    counts = {each["id"]: each["counts"] for each in command.read("counts/inter_textual.jsonl")}
    assert counts[easy[0]] == {"A": 4, "B": 0, "C": 0, "D": 0}

    assert command.run(*settings) == results
    assert (len(read), len(scripted_api.requests)) == (35, 14)


def test_the_control_has_halves_that_ignore_the_counts(command, counter, unhosted):
    results = command.run(*counter, "methods=[random_halves]", "tuning.epochs=1", "tuning.learning_rate=0.05")
    first, second = seen(command, "random_halves", 1), seen(command, "random_halves", 2)
    assert len(first) == len(second) == len({*first, *second}) / 2 == 7
    assert {int(name[1:]) % 2 for name in first} == {0, 1}
    earlier, later = results["training"]["random_halves"]["inter_textual"]
    assert later["losses"][0] < earlier["losses"][0] - 0.5, "the second stage goes on from the first"


@pytest.fixture
def ambiguous(rows, write_rows):
    """Half of the passages are `none`. A few of those, and most of the others, show a second trope."""
    for number, row in enumerate(rows):
        row["labels"] = {"inter_textual": "none" if number % 2 else ("naif", "madman")[number % 4 // 2]}
        row["also"] = ["clown", "picaro", "same_character_over_time"] if number % 3 == 0 else []
    write_rows(rows)
    return {row["id"]: row for row in rows}


def test_labels_can_rank_the_passages_and_the_control_then_has_the_same_mix(command, ambiguous, unhosted):
    settings = ("tuning.candidates=labels", "tuning.epochs=1", "data.test_share=0", "data.validation_share=0")
    results = command.run("methods=[curriculum, random_halves]", *settings)
    assert results["curricula"]["inter_textual"]["histogram"] == {"0": 7, "1": 6, "2": 3, "3": 4}
    assert not (command.out / "counts").exists()
    for stage in (1, 2):
        ranked, control = (seen(command, method, stage) for method in ("curriculum", "random_halves"))
        mixes = [sorted(ambiguous[name]["labels"]["inter_textual"] for name in half) for half in (ranked, control)]
        assert mixes[0] == mixes[1]
        assert set(ranked) != set(control)


def test_a_classifier_can_follow_the_curriculum_too(command, ambiguous, tiny_encoders):
    settings = (f"classifiers.bert={tiny_encoders['bert']}", "classifiers.epochs=1", "classifiers.order=curriculum")
    curriculum = command.run("methods=[bert]", "tuning.candidates=labels", *settings)["curricula"]["inter_textual"]
    assert sorted(seen(command, "bert", 1)) == sorted(curriculum["easy"])
    (last,) = command.read("bert/inter_textual/training.json")["order"]
    assert sorted(last) == sorted(curriculum["difficult"])


def test_the_authors_prompt_for_counts_is_sampled_and_answered_with_a_list(
    command, scripted_api, server, unhosted, tmp_path
):
    for kind in ("system", "0-shot", "0-shot-cl"):
        (tmp_path / kind).mkdir()
        (tmp_path / kind / "inter-tex.txt").write_text("Count them.")
    replies = ["[A:2, B:0, C:0, D:11]", "Here it is:\n[<A>: <0>, <B>: <1>, <C>: <0>, <D>: <0>]", "[A:1, B:1]"]
    scripted_api.play(*map(scripted_api.say, replies))
    command.run(*server, "methods=[curriculum]", "data.most_train=3", "tuning.epochs=1", flags=["--prompts", tmp_path])
    found = [each["counts"] and list(each["counts"].values()) for each in command.read("counts/inter_textual.jsonl")]
    assert sorted(found, key=str) == [None, [0, 1, 0, 0], [2, 0, 0, 11]]
    for request in scripted_api.requests:
        assert (request.body["temperature"], request.body["top_p"]) == (0.7, 0.9)
        assert "response_format" not in request.body


def test_a_local_model_that_knows_nothing_still_gives_counts_that_parse(command, unhosted):
    command.run("methods=[curriculum]", "data.most_train=2", "data.most_test=1", "forms=[intra_narrational]")
    assert [list(each["counts"]) for each in command.read("counts/intra_narrational.jsonl")] == [list("ABCDEFG")] * 2


def test_the_loss_is_that_of_the_answer_alone_however_a_batch_is_padded(tiny_llama):
    import torch
    from transformers import AutoModelForCausalLM

    model = AutoModelForCausalLM.from_pretrained(tiny_llama)
    batch = [lora.Exchange("a", [5, 6, 7, 8, 9, 10], [11, 2]), lora.Exchange("b", [12, 13], [14, 15, 16, 2])]
    alone = [
        model(
            torch.tensor([[*each.given, *each.wanted]]),
            labels=torch.tensor([[*[-100] * len(each.given), *each.wanted]]),
        ).loss.item()
        for each in batch
    ]
    assert lora.answer_loss(model, batch).item() == pytest.approx(sum(alone) / 2, abs=1e-4)
