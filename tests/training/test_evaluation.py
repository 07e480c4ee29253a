import json
import math
import random
from dataclasses import replace

import pytest
from selectolax.lexbor import LexborHTMLParser
from sklearn.metrics import f1_score

from telltale.taxonomy import Form
from telltale_training.corpus import Passage
from telltale_training.evaluation.predictions import Predictions
from telltale_training.evaluation.scores import comparisons, holm, scores
from telltale_training.recipe import Method

pytest_plugins = ["tests.stand_ins"]

FORM = Form.INTER_NARRATIONAL


def outcome(texts, accuracy, seed=0, runs=5, domains=("fiction",)):
    """A method that is sure of its answer on each text, and right on about this share of them."""
    chance = random.Random(seed)
    gold = [FORM.labels[number % 3] for number in range(texts)]
    passages = [Passage(str(n), domains[n % len(domains)], "", "", {FORM: gold[n]}) for n in range(texts)]
    answers = [label if chance.random() < accuracy else chance.choice([*FORM.labels, None]) for label in gold]
    return Predictions(Method.ZERO_SHOT, FORM, runs, passages, [{"labels": [answer] * runs} for answer in answers])


def test_scores_are_scikit_learns_and_the_mean_weighs_domains_alike():
    answered = outcome(61, 0.5, domains=("fiction", "blog"))
    found, predictions = scores(answered, seed=1), list(answered.rows())

    def reference(rows, average):
        gold, labels = [each["gold"] for each in rows], [each["label"] or "?" for each in rows]
        return 100 * f1_score(gold, labels, labels=list(FORM.labels), average=average)

    expected = {name: reference([p for p in predictions if p["domain"] == name], "macro") for name in found["domains"]}
    assert {name: each["macro_f1"] for name, each in found["domains"].items()} == pytest.approx(expected)
    assert found["mean"]["macro_f1"] == pytest.approx(sum(expected.values()) / 2)
    assert found["mean"]["bootstrap"]["mean"] == pytest.approx(found["mean"]["macro_f1"], abs=0.2)
    assert [each["f1"] for each in found["labels"].values()] == pytest.approx(reference(predictions, None))
    assert sum(row["no_answer"] for row in found["confusion"].values()) == found["unparseable"] > 0


def test_few_texts_widen_the_interval_though_not_the_papers_spread():
    few, many = (scores(outcome(texts, 0.5), seed=1)["mean"] for texts in (40, 1000))
    width = [each["interval"][1] - each["interval"][0] for each in (few, many)]
    assert few["bootstrap"]["sd"] == pytest.approx(many["bootstrap"]["sd"], rel=0.2)
    assert width[0] > 4 * width[1]
    assert width[1] == pytest.approx(2 * 1.96 * many["bootstrap"]["sd"], rel=0.15)


def test_a_perfect_method_scores_100_even_where_a_label_is_rare_or_absent():
    assert scores(outcome(2, 1), seed=1)["mean"]["interval"] == [100, 100]


def test_a_real_gap_is_significant_and_no_gap_is_not():
    strong, weak = outcome(90, 0.9), outcome(90, 0.2, seed=1, runs=1)
    real, none, _ = (pair["mean"] for pair in comparisons([strong, weak, strong], seed=1))
    assert real["difference"] > 30
    assert real["p"] < real["p_holm"] < 0.001
    assert (none["difference"], none["p"]) == (0, 1)


def test_equally_good_methods_seldom_look_different_however_many_runs_repeat_them():
    found = [comparisons([outcome(40, 0.5, seed), outcome(40, 0.5, seed + 100)], seed)[0] for seed in range(40)]
    assert sum(pair["mean"]["p"] < 0.05 for pair in found) <= 5


def test_log_loss_parts_two_methods_that_give_the_same_labels():
    def hedged(chance):
        sure = outcome(30, 1)
        return replace(sure, entries=[each | {"chances": {each["labels"][0]: chance}} for each in sure.entries])

    (pair,) = comparisons([hedged(0.8), hedged(0.4)], seed=1)
    assert pair["mean"]["p"] == 1
    assert pair["log_loss"]["difference"] == pytest.approx(-math.log(2))
    assert pair["log_loss"]["p"] < 0.001


def test_p_values_are_corrected_for_their_number():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_the_report_has_our_scores_the_papers_and_the_four_analyses(command, scripted_api, server, rows, write_rows):
    def reply(http, body):
        if "response_format" not in body:
            return scripted_api.say("<A>")(http, body)
        values = body["response_format"]["json_schema"]["schema"]["properties"]["answer"]["enum"]
        naif = int(body["messages"][-1]["content"].partition("number ")[2].split()[0]) % 5 == 0
        return scripted_api.say(json.dumps({"answer": values[0 if naif else 1]}))(http, body)

    scripted_api.play(reply)
    rows[-1]["domain"] = "<script>alert(1)</script>"
    write_rows(rows)
    analysis = ["analysis.enabled=true", *(each.replace("prompting", "analysis") for each in server)]
    results = command.run(*server, *analysis, "answers.decoding=free", "methods=[zero_shot, commonest]")

    right = {
        name: {value: group["correct"]["inter_textual"]["zero_shot"] for value, group in groups.items()}
        for name, groups in results["analyses"].items()
    }
    assert right == {
        "gender": {"female": 100, "male": 0},
        "style": {"conversational": 100, "descriptive": 0},
        "sentiment": {"positive": 100, "negative": 0},
        "characters": {"1": 100, "2": 0},
    }
    page = LexborHTMLParser((command.out / "report.html").read_text(encoding="utf-8"))
    review = next(row.text() for row in page.css("tr") if "Review" in row.text())
    ours = results["scores"]["inter_textual"]["zero_shot"]["domains"]["review"]["bootstrap"]["mean"]
    assert f"{ours:.1f}" in review
    assert "paper 15.75 ±1.31" in review
    assert "from another test set" in page.text()
    assert len(page.css("svg")) == 1 + 4
    assert not page.css("script")


def test_a_run_with_nothing_to_test_on_still_trains_exports_and_reports(command, unhosted):
    settings = ("data.domains=all", "data.test_share=0", "tuning.epochs=1", "export.sample=2")
    results = command.run("methods=[fine_tuned, commonest]", "export.methods=[fine_tuned]", *settings)
    assert (results["scores"], results["data"]["domains"]) == ({}, ["fiction", "review"])
    assert results["exports"][0]["files"]["merged"]["labels"] == 2
    assert "Not tested" in (command.out / "report.html").read_text(encoding="utf-8")
