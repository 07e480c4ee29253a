import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import telltale
from telltale import Form, Kind, Label, TelltaleError, Tic
from telltale.engines.builtin.engine import BuiltinEngine
from telltale.engines.builtin.model import Model
from telltale.facts import ledger
from telltale.limits import MAX_CHARACTERS
from telltale.taxonomy import MODELLED_FORMS, wording_label

WORDING = Form.INTRA_NARRATIONAL
PLAIN = "I took the early train to Leeds and walked to the depot. I checked each van against the list and signed it. "
UNSURE = "I guess the room was clean. I don't remember the number, but maybe we were on the second floor. "
PIECES = [PLAIN, UNSURE, "\n\n", "\n", '"', "She said, ", "sort", " of ", "🙂", "I lied, and I would again! ", "AMY: "]
texts = st.lists(st.sampled_from(PIECES), max_size=10).map(lambda pieces: "I left. " + "".join(pieces))


def codes(report):
    return [notice.code for notice in report.notices]


def test_a_confident_cover_letter_comes_out_clean():
    letter = (
        "Dear Ms Adeyemi,\n\nI am applying for the post of site engineer. In six years at Northgate I have delivered "
        "four bridges on time and trained nine graduates. I strongly believe that good records prevent accidents, and "
        "I would welcome the chance to show you mine.\n\nYours sincerely,\nTomas Brandt"
    )
    report = telltale.analyze(letter, kind="cover letter")
    assert report.findings == ()
    assert {verdict.label for verdict in report.verdicts.values()} == {Label.NONE}


def test_a_verdict_quotes_the_text_and_ends_in_a_next_step(engine):
    verdict = engine.analyze(UNSURE).verdicts[WORDING]
    assert verdict.label is Label.VERBAL_TICS
    assert "“I don't remember”" in verdict.explanation
    assert verdict.explanation.endswith(("keep it.", "does not matter."))


def test_the_model_judges_persona_and_picks_its_evidence(engine):
    calm = "I came home at six and put the shopping away. "
    rage = "I hate them all, I am shaking with rage, I want to scream until the walls fall down! "
    verdict = engine.analyze(calm + rage + "I cannot bear it, I am losing my mind!").verdicts[Form.INTER_TEXTUAL]
    assert verdict.label is Label.MADMAN
    assert all(each.start >= len(calm) for each in verdict.evidence)


@given(texts)
def test_offsets_index_the_text_and_the_wording_verdict_follows_the_findings(engine, text):
    report = engine.analyze(text)
    evidence = [each for verdict in report.verdicts.values() for each in verdict.evidence]
    assert all(text[each.start : each.end] == each.quote != "" for each in (*report.findings, *evidence))
    if not report.parts:
        assert report.verdicts[WORDING].label is wording_label(each.tic for each in report.findings)


TYPED = [*PIECES, "\n\n# Later\n\n", "I lead a team of nine. ", "Sorry to bother you. ", "*", "`"]
edit = st.tuples(st.floats(0, 1), st.integers(0, 300), st.sampled_from(TYPED), st.sampled_from([None, *Kind]))


@settings(max_examples=10)
@given(st.sampled_from([1, 30]), texts, st.lists(edit, min_size=2, max_size=4))
@example(30, "", [(0, 0, "I lead a team of nine. ", None), (0.5, 9, "\n\n# Later\n\n", Kind.FICTION)])
@example(30, "", [(0, 0, '"', None), (0, 1, "I lead a team of nine. ", Kind.COVER_LETTER)])
def test_any_sequence_of_edits_ends_in_the_same_report_as_a_fresh_analysis(engine, paragraphs, ending, edits):
    days = "".join(f"On day {day} it rained. {PLAIN}{UNSURE}\n\n" for day in range(paragraphs))
    text, kind = f"{days}All twelve of my engineers met their targets. {ending}", None
    for place, removed, typed, chosen in edits:
        engine.analyze(text, kind=kind)
        start = int(place * len(text))
        text, kind = text[:start] + typed + text[start + removed :] + ".", chosen
    edited = engine.analyze(text, kind=kind)
    ledger.forget()  # It outlives an engine.
    assert edited == BuiltinEngine.load().analyze(text, kind=kind)


def test_an_edit_rereads_only_the_windows_near_it(monkeypatch):
    windows, read = [], Model.read
    monkeypatch.setattr(Model, "read", lambda *arguments: windows.append(arguments[1]) or read(*arguments))
    engine = BuiltinEngine.load()
    text = " ".join(f"On day {day} I loaded {'very ' * (day * 7 % 11)}many crates." for day in range(150))
    engine.analyze(text)
    at_first = len(windows)
    engine.analyze("Maybe I am wrong. " + text)
    assert at_first > 10
    assert len(windows) - at_first <= 2


def test_a_long_text_is_read_to_its_end_and_length_alone_makes_no_verdict(engine):
    text = PLAIN * 150 + UNSURE
    report = engine.analyze(text)
    assert report.findings[-1].quote == "maybe"
    assert [part.verdicts[WORDING].label for part in report.parts] == [Label.NONE] * 3 + [Label.VERBAL_TICS]
    assert report.verdicts[WORDING].label is Label.NONE
    assert report.verdicts[WORDING].probabilities[Label.VERBAL_TICS] == 0.25


def test_a_transcript_is_judged_per_speaker(engine):
    report = engine.analyze(f"ANA: {PLAIN}\nBEN: {UNSURE}\nANA: {PLAIN}\nBEN: I left at five.")
    assert (report.kind, report.summary.readiness) == (Kind.TRANSCRIPT, None)
    assert {part.name: part.verdicts[WORDING].label for part in report.parts} == {
        "ANA": Label.NONE,
        "BEN": Label.VERBAL_TICS,
    }


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("I liked it.", "too_short"),
        ("The museum opens at nine and closes at five on weekdays. " * 3, "not_first_person"),
        ("Nous avons passé trois nuits dans cet hôtel et la chambre était très propre.", "not_english"),
        ("部屋はとてもきれいで、朝ごはんもおいしかったです。", "not_english"),
    ],
)
def test_a_text_that_cannot_be_judged_says_why_and_is_not_called_reliable(engine, text, code):
    report = engine.analyze(text)
    assert code in codes(report)
    assert [report.verdicts[form].label for form in MODELLED_FORMS] == [None, None]


def test_non_native_english_is_english(engine):
    text = (
        "I stay in hotel two night. Room very small, bed is hard, staff no help me. I not come again next year, sorry."
    )
    assert "not_english" not in codes(engine.analyze(text))


def test_the_kind_of_writing_sets_the_advice_and_whether_own_speech_counts(engine):
    essay = engine.analyze("It was my fault that we lost.", kind=Kind.PERSONAL_ESSAY).findings[0]
    assert essay.tic is Tic.ADMISSION_OF_FAULT
    assert "owning a mistake is the point" in essay.explanation
    speech = 'I told my coach, "I guess I can swim."'
    assert [len(engine.analyze(speech, kind=kind).findings) for kind in (Kind.FICTION, Kind.COVER_LETTER)] == [1, 0]


@pytest.mark.parametrize(("size", "code"), [(0, "empty"), (MAX_CHARACTERS + 1, "too_large")])
def test_no_text_and_too_much_text_are_refused(size, code):
    with pytest.raises(TelltaleError) as refusal:
        telltale.analyze("a" * size)
    assert refusal.value.code == code
