from dataclasses import replace

import pytest

from telltale import Habit, Kind, Readiness
from telltale.coach.fixes import applied, safe_fixes
from telltale.coach.summary import summarise

TIMID = (
    "Dear Ms Okoro,\n\nSorry to bother you. I just wanted to apply for the post of stock clerk. "
    "I am sure you have far better candidates than me. Last year I cut picking errors from 7% to 2% in six months, "
    "but it was mostly luck. I can start on 3 March.\n\nYours sincerely,\nIda Voss"
)
ANGRY = (
    "We booked a double room for 4 May and paid £140. These clowns gave it away and they did it on purpose. "
    "I rang the desk a million times. This is the worst hotel on earth!!!"
)
DELIGHTED = (
    "We stayed for three nights in June and paid £90 a night. Our room was quiet, and I slept well. "
    "They serve the BEST PANCAKES ON EARTH!!! I have already booked for next year."
)


def test_a_timid_letter_is_coached_to_ready_and_keeps_its_result(engine):
    report = engine.analyze(TIMID)
    assert (report.kind, report.summary.readiness) == (Kind.COVER_LETTER, Readiness.REVISE)
    assert {Habit.APOLOGY, Habit.MINIMISING, Habit.SELF_DEPRECATION} <= {each.habit for each in report.habits}
    assert len(report.summary.priorities) == 3
    assert any("7% to 2%" in each.quote for each in report.strengths)
    mended = engine.analyze(applied(TIMID, safe_fixes(report)))
    assert mended.summary.readiness is Readiness.READY
    assert "I cut picking errors from 7% to 2% in six months." in mended.text


def test_every_mark_in_an_angry_review_has_a_fix_or_a_question(engine):
    report = engine.analyze(ANGRY)
    assert report.kind in (Kind.REVIEW, Kind.COMPLAINT)
    assert {Habit.INSULT, Habit.MIND_READING, Habit.OVERSTATEMENT} <= {each.habit for each in report.habits}
    assert all(bool(mark.fixes) != bool(mark.question) for mark in report.marks)


def test_overstated_praise_is_listed_and_costs_nothing(engine):
    report = engine.analyze(DELIGHTED, kind=Kind.REVIEW)
    assert [(each.habit, each.fixes) for each in report.habits] == [(Habit.OVERSTATEMENT, ())]
    assert (report.summary.readiness, report.summary.priorities) == (Readiness.READY, ())


def test_the_answer_follows_the_marks(engine):
    report = engine.analyze(TIMID)
    apology = tuple(each for each in report.habits if each.habit is Habit.APOLOGY)
    answers = [summarise(replace(report, findings=(), habits=habits)) for habits in (apology, ())]
    assert [each.readiness for each in answers] == [Readiness.TOUCH_UP, Readiness.READY]
    assert "apologise" in answers[0].explanation


@pytest.mark.parametrize(("text", "kind"), [(TIMID, Kind.FICTION), ("Nous avons passé trois nuits ici.", None)])
def test_fiction_and_unjudged_text_are_not_coached(engine, text, kind):
    report = engine.analyze(text, kind=kind)
    assert (report.summary.readiness, report.habits) == (None, ())
