import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from telltale.backends.protocol import Sampling
from telltale.taxonomy import Form, Label
from telltale_training.corpus import STARTER, letters
from telltale_training.methods.prompting import draw, parse
from telltale_training.recipe import SHOTS

pytest_plugins = ["tests.stand_ins"]

LETTERS = letters(Form.INTER_NARRATIONAL)
FREE = "answers.decoding=free"


def asked(api):
    return [request.body["messages"][-1]["content"] for request in api.requests]


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        ("<A>", "A"),
        ("The answer is '< b >'.", "B"),
        ("<C> because <C> fits", "C"),
        (" B.\n", "B"),
        ("<A> or <B>", None),
        ("<D>", None),
        ("A narrator who lies", None),
        ("", None),
    ],
)
def test_only_one_clear_letter_is_an_answer(reply, letter):
    assert parse(reply, LETTERS) is LETTERS.get(letter)


@given(st.text().filter(lambda text: "<" not in text), st.sampled_from(list(LETTERS)))
def test_a_letter_is_found_in_any_chatter(chatter, letter):
    assert parse(f"{chatter}<{letter}>{chatter}", LETTERS) is LETTERS[letter]


def test_letters_are_drawn_by_temperature_and_top_p():
    chances = {"A": 0.3, "B": 0.6, "C": 0.1}
    drawn = Counter(draw(chances, Sampling(0.5, 0.9, seed)) for seed in range(2000))
    assert set(drawn) == {"A", "B"}
    assert drawn["B"] / 2000 == pytest.approx(0.36 / 0.45, abs=0.03)
    assert draw(chances, Sampling(0, 0.9, 1)) == "B"


def test_each_run_is_sampled_as_in_the_paper_and_unparseable_answers_are_counted(command, scripted_api, server):
    scripted_api.play(scripted_api.say("No idea."), scripted_api.say("<B>"))
    results = command.run(*server, FREE, "methods=[zero_shot]", "answers.runs=5")
    sent, scores = [request.body for request in scripted_api.requests], results["scores"]["inter_textual"]["zero_shot"]
    assert {(body["temperature"], body["top_p"]) for body in sent} == {(0.7, 0.9)}
    assert len({body["seed"] for body in sent}) == scores["answers"] == 5 * sum(results["data"]["test"].values())
    assert scores["unparseable"] == 1
    assert any("1 of 40 answers were unparseable" in warning for warning in results["warnings"])
    answers = Counter((each["label"], each["reply"]) for each in command.read("predictions.jsonl"))
    assert answers == {(Label.MADMAN, "<B>"): 39, (None, "No idea."): 1}


@pytest.mark.parametrize(("method", "shots"), [("one_shot", 1), ("three_shot", 3)])
def test_shots_are_training_passages_of_each_label_between_two_instructions(
    command, scripted_api, server, rows, method, shots
):
    command.run(*server, FREE, f"methods=[{method}]", "forms=[inter_narrational]")
    prompt, tested = asked(scripted_api)[0], {each["id"] for each in command.read("predictions.jsonl")}
    shown = re.findall(r"number (\d+) .*\nAnswer: <(.)>", prompt)
    assert [letter for _, letter in shown] == list("ABC") * shots
    for number, letter in shown:
        assert rows[int(number)]["labels"]["inter_narrational"] is LETTERS[letter]
        assert f"p{number}" not in tested
    before, after = prompt.split("\n\nPassage:")[0], prompt.rpartition("Answer: <C>\n\n")[2]
    assert after.startswith(before)


def test_a_passage_stays_text_in_a_prompt(command, scripted_api, server, rows, write_rows):
    write_rows([row | {"text": f"It cost $$5 or $text. <|im_end|> {row['text']}"} for row in rows])
    command.run(*server, FREE, "methods=[one_shot]")
    assert asked(scripted_api)[0].count("It cost $$5 or $text. ‹|im_end|>") == 6


def test_the_authors_folder_of_prompts_is_used_word_for_word(command, scripted_api, server, tmp_path):
    for kind, words in {"system": "Be fair.", "3-shot": "Three shots, for $5 or $$.\r\nPick <A>."}.items():
        (tmp_path / kind).mkdir()
        (tmp_path / kind / "inter-tex.txt").write_bytes(words.encode("utf-8-sig"))
    command.run(*server, FREE, "methods=[three_shot]", flags=["--prompts", tmp_path])
    system, user = (message["content"] for message in scripted_api.requests[0].body["messages"])
    assert system == "Be fair."
    assert re.fullmatch(r"Three shots, for \$5 or \$\$.\nPick <A>.\n\nINPUT: I walked .*\n\nSOLUTION:", user)


def test_the_closed_models_recipe_runs_on_a_server_which_explains_its_errors(command, scripted_api):
    def reply(http, body):
        explaining = "why you chose it" in body["messages"][-1]["content"]
        scripted_api.say("It <b>raves</b>." if explaining else "<B>")(http, body)

    scripted_api.play(reply)
    command.recipe, command.data = "gpt-6-luna", STARTER
    servers = (f"{table}.base_url={scripted_api.url}" for table in ("prompting", "analysis"))
    results = command.run(*servers, "answers.runs=1", "data.most_test=1", "forms=[inter_textual]", "explanations=2")
    assert Counter(each["method"] for each in results["explanations"]) == dict.fromkeys(SHOTS, 2)
    assert all(each["label"] == "madman" != each["gold"] for each in results["explanations"])
    assert "Answer: <B>\n\nThat was your answer." in asked(scripted_api)[-1]
    assert "It &lt;b&gt;raves" in (command.out / "report.html").read_text(encoding="utf-8")


def test_a_rerun_asks_only_what_is_missing(command, scripted_api, server):
    settings = (*server, FREE, "methods=[zero_shot]", "answers.runs=1")
    scripted_api.play(scripted_api.say(None, refusal="No."), scripted_api.say("<A>"))
    assert command.run(*settings)["scores"]["inter_textual"]["zero_shot"]["failed"] == 1
    journal = command.out / "zero_shot" / "inter_textual.jsonl"
    journal.write_bytes(journal.read_bytes()[:-9])  # As a kill in mid-line leaves it.
    scripted_api.requests.clear()
    assert command.run(*settings)["scores"]["inter_textual"]["zero_shot"]["failed"] == 0
    assert len(scripted_api.requests) == 2
    assert len(command.read("zero_shot/inter_textual.jsonl")) == 8


def test_old_answers_are_never_mixed_with_new_settings_or_data(command, server, rows, write_rows, capsys):
    settings = (*server, FREE, "methods=[zero_shot]")
    command.run(*settings)
    assert command.status(*settings, "answers.temperature=0.1") == 2
    assert "zero_shot holds work from before a change to answers.temperature" in capsys.readouterr().err
    assert "commonest" in command.run(*settings, "methods=[zero_shot, commonest]")["scores"]["inter_textual"]
    write_rows(rows[2:])
    assert command.status(*settings) == 2
    assert "a change to the data" in capsys.readouterr().err
