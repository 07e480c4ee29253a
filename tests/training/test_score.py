import pytest

from telltale.taxonomy import Form, Label, Tic
from telltale.text.ranges import Range
from telltale_training.cli import main
from telltale_training.corpus import STARTER, Passage, read_passages
from telltale_training.evaluation.reports import score_reports

RELIABLE = dict.fromkeys(Form, Label.NONE)


def passage(persona="none", domain="blog", **annotations):
    return Passage("", domain, "", "", RELIABLE | {Form.INTER_TEXTUAL: Label(persona)}, **annotations)


def report(persona=None, chances=None, evidence=(), **marks):
    withheld = {"label": None, "confidence": None, "probabilities": None, "evidence": []}
    given = {"label": persona, "confidence": chances and chances[persona], "probabilities": chances}
    return {"verdicts": dict.fromkeys(Form, withheld) | {"inter_textual": given | {"evidence": evidence}}, **marks}


def figures(*pairs):
    return {name: value for name, (value, *_) in score_reports(*zip(*pairs, strict=True)).items()}


def test_the_domain_mean_leaves_out_rare_labels_and_domains_with_nothing_to_tell_apart():
    blogs = [(passage("naif"), report("naif"))] * 3 + [(passage("naif"), report())] * 2 + [(passage(), report())] * 5
    found = figures(*blogs, (passage("clown"), report("madman")), *[(passage(domain="review"), report("naif"))] * 9)
    assert found["inter_textual.domain_mean"] == pytest.approx((75 + 1000 / 12) / 2)
    assert found["inter_textual.pooled"] == pytest.approx((600 / 17 + 0 + 1000 / 21) / 3)
    assert not {"inter_textual.madman", "intra_narrational.domain_mean", "habits"} & found.keys()


def test_confidence_is_set_against_how_often_it_is_right():
    sure = report("naif", {"naif": 0.9, "none": 0.1})
    found = figures((passage("naif"), sure), (passage(), sure))
    assert found["inter_textual.calibration_error"] == pytest.approx(0.4)
    assert found["inter_textual.brier_skill"] == pytest.approx(1 - (0.02 + 1.62) / 2 / 0.5)


def test_a_labelled_span_is_found_once_and_not_by_a_sprawling_mark():
    marks = [{"tic": "hedging", "start": start, "end": end} for start, end in [(0, 3), (2, 6), (10, 90)]]
    found = figures((passage(tics=((Tic.HEDGING, Range(0, 5)), (Tic.HEDGING, Range(20, 25)))), report(findings=marks)))
    assert (found["spans.precision"], found["spans.recall"], found["spans.hedging"]) == pytest.approx((100 / 3, 50, 40))


def test_habits_are_scored_only_where_they_were_labelled():
    sorry = report(habits=[{"habit": "apology", "start": 0, "end": 5}])
    found = figures(
        (passage(habits=(("apology", Range(0, 5)),)), sorry), (passage(habits=()), sorry), (passage(), sorry)
    )
    assert (found["habits.precision"], found["habits.recall"]) == (50, 100)


def test_only_the_first_quotation_of_a_right_verdict_is_evidence():
    gold = passage("naif", evidence={Form.INTER_TEXTUAL: (Range(0, 9),)})
    hit, miss = {"start": 2, "end": 12}, {"start": 30, "end": 40}
    answers = [report("naif", evidence=[hit]), report("naif", evidence=[miss, hit]), report("clown", evidence=[hit])]
    assert figures(*((gold, answer) for answer in answers))["evidence"] == 50


def test_the_command_scores_an_engine_with_intervals(engine, tmp_path, capsys):
    gold = tmp_path / "gold.jsonl"
    gold.write_bytes(b"".join(STARTER.read_bytes().splitlines(keepends=True)[:30]))
    assert main(["score", str(gold)]) == 0
    passages = read_passages(gold)
    value, low, high = score_reports(passages, [engine.analyze(each.text).to_dict() for each in passages])["spans"]
    assert low < value < high
    assert f"spans {value:.2f} ({low:.2f} to {high:.2f})" in " ".join(capsys.readouterr().out.split())
