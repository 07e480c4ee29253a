from dataclasses import replace

import pytest

from telltale import Form, Label, Tic
from telltale.backends.protocol import Answer
from telltale.engines.llm.engine import LLMEngine
from telltale.engines.llm.prompts import PromptSet, bundled_prompts, known_pairs, write_manifest

LETTER = (
    "Sorry to bother you. I guess I am a fair cook, but I don't remember my last review. "
    "I cut waste from 9% to 4% in May, and I trained six new staff."
)
RANT = (
    "They are all against me! I hate them, I hate every one of them! I cannot sleep, I cannot eat, I scream at the "
    "walls all night and my head is on fire! They will pay for this! Nobody listens, nobody cares, and I am going mad!"
)
VEGAN, STEAK = "I keep strictly to plants", "I tucked into the steak"
DINNER = f"{VEGAN} at every meal. The room was warm and the staff were quick. {STEAK} and went home happy."
REMARK = "A reader may wonder whether you can cook."


@pytest.fixture
def combined(model, engine):
    model.replies |= {"explanation": {"explanation": REMARK}, "pairs": {"pairs": []}}
    model.letters = {"Voices:": "A", "Persona:": "C"}
    return LLMEngine("scripted", model, builtin=engine)


def believe(model, *conflicting):
    """Has the model judge pairs well: it finds a conflict in the known ones, and wherever these words are."""
    signs = [*conflicting, *(second for _, second, conflict in known_pairs() if conflict)]

    def answer(prompt):
        return Answer("A" if any(each in prompt for each in signs) == ("A they conflict" in prompt) else "B", None)

    model.score = lambda questions: [answer(question.prompt.user) for question in questions]


def propose(model, first, second):
    model.replies["pairs"] = {"pairs": [{"first": first, "second": second, "explanation": "Steak is not a plant."}]}


def codes(report):
    return {notice.code for notice in report.notices}


def test_the_built_in_marks_and_verdicts_stand_and_the_model_adds_a_sentence(combined, engine):
    report, plain = (each.analyze(LETTER) for each in (combined, engine))
    assert plain.findings and plain.habits
    for mark, own in zip([*report.findings, *report.habits], [*plain.findings, *plain.habits], strict=True):
        assert REMARK in mark.explanation
        assert replace(mark, explanation=mark.explanation.replace(f" {REMARK}", "")) == own
    assert (report.verdicts, report.strengths) == (plain.verdicts, plain.strengths)
    assert "combined" in codes(report)


@pytest.mark.parametrize("remark", ["You are lying about the soup.", "Your words “I swear it” are weak.", "Hm."])
def test_a_remark_that_accuses_or_misquotes_is_left_out(combined, model, engine, remark):
    model.replies["explanation"] = {"explanation": remark}
    assert combined.analyze(LETTER).findings == engine.analyze(LETTER).findings


@pytest.mark.parametrize(("quote", "shown"), [("my head is on fire", True), ("my hair is on fire", False)])
def test_an_unreliable_verdict_gets_the_models_grounds_if_they_are_in_the_text(combined, model, engine, quote, shown):
    model.replies["quotes"] = {"quotes": [quote], "explanation": "Your feeling runs very high."}
    verdict, plain = (each.analyze(RANT).verdicts[Form.INTER_TEXTUAL] for each in (combined, engine))
    assert plain.label is Label.MADMAN
    assert verdict == replace(plain, explanation="Your feeling runs very high. " * shown + plain.explanation)


def test_a_contradiction_that_the_model_proposes_and_confirms_is_marked(combined, model):
    believe(model, STEAK)
    propose(model, STEAK, VEGAN)
    report = combined.analyze(DINNER)
    halves = [(each.quote, each.related[0].quote) for each in report.findings if each.tic is Tic.INCONSISTENCY]
    assert halves == [(VEGAN, STEAK), (STEAK, VEGAN)]
    assert report.verdicts[Form.INTRA_NARRATIONAL].label is Label.VERBAL_TICS


@pytest.mark.parametrize("second", ["the staff were quick", f"{STEAK} and the lobster"])
def test_a_pair_that_is_not_confirmed_or_not_in_the_text_is_not_marked(combined, model, engine, second):
    believe(model, STEAK)
    propose(model, VEGAN, second)
    assert len(combined.analyze(DINNER).findings) == len(engine.analyze(DINNER).findings)


def test_a_model_that_sees_conflicts_everywhere_is_not_believed(combined, model, engine):
    believe(model, "")
    propose(model, VEGAN, STEAK)
    report = combined.analyze(DINNER)
    assert len(report.findings) == len(engine.analyze(DINNER).findings)
    assert "no_conflicts" in codes(report)


@pytest.mark.parametrize("agrees", [True, False])
def test_a_distant_pair_that_the_ledger_doubts_is_marked_if_the_model_confirms_it(combined, model, engine, agrees):
    first, second = "I lead a team of nine.", "All twelve of my engineers met their targets."
    filler = "\n\n".join(f"I walked to gate{number} and then I came home again." for number in range(250))
    text = f"{first}\n\n{filler}\n\nThe firm expanded. {second}"
    believe(model, *[f"{first}\n…\n{second}"] * agrees)
    assert not any(each.related for each in engine.analyze(text).findings)
    for report in (combined.analyze(text), *combined.analyze_all([text])):
        assert [(each.quote, each.source) for each in report.findings if each.related] == [
            (first, "llm"),
            (second, "llm"),
        ] * agrees


def test_a_trained_model_and_one_asked_for_verdicts_only_give_their_own(combined, model, engine, tmp_path):
    assert combined.analyze(LETTER, explain=False).verdicts[Form.INTER_TEXTUAL].label is Label.PICARO
    model.manifest = write_manifest(tmp_path, PromptSet(bundled_prompts().forms))
    report = LLMEngine("scripted", model, builtin=engine).analyze(LETTER)
    assert report.verdicts[Form.INTER_TEXTUAL].probabilities[Label.PICARO] == 0.9
    assert "combined" not in codes(report)


def test_an_adapter_without_a_manifest_gives_its_own_verdicts_and_says_so(combined, model, monkeypatch):
    model.is_adapter = True
    monkeypatch.setattr("telltale.engines.llm.prompter.HostedModel", type(model))
    assert codes(combined.analyze(LETTER)) & {"combined", "no_manifest"} == {"no_manifest"}


def test_a_model_asked_alone_leaves_the_habits_and_strengths_with_their_fixes(deep, engine):
    report, plain = (each.analyze(LETTER) for each in (deep, engine))
    assert any(each.fixes for each in plain.habits)
    assert (report.findings, report.habits, report.strengths) == ((), plain.habits, plain.strengths)


@pytest.mark.parametrize("batch_size", [1, 4])
def test_a_batch_is_combined_too(combined, model, batch_size):
    model.batch_size = batch_size
    assert list(combined.analyze_all([LETTER, RANT])) == [combined.analyze(LETTER), combined.analyze(RANT)]
