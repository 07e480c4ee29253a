from dataclasses import replace

from telltale import Form, Habit, HabitMark, Label
from telltale.dismissals import Dismissal, Scope, view

TEXT = "Maybe the lift was broken. We took the stairs to the roof, and maybe that was wise. I guess it was."


def left(engine, text, dismissal):
    return [(each.quote, each.start) for each in view(engine.analyze(text), [dismissal], None).report.findings]


def dismissal(engine, scope, number=0):
    return Dismissal.of(scope, engine.analyze(TEXT).findings[number], TEXT)


def test_each_scope_hides_more(engine):
    scopes = (Scope.FINDING, Scope.PHRASE, Scope.TIC)
    quotes = [[quote for quote, _ in left(engine, TEXT, dismissal(engine, scope))] for scope in scopes]
    assert quotes == [["maybe", "I guess"], ["I guess"], []]


def test_a_dismissed_finding_stays_hidden_when_the_words_before_it_change(engine):
    edited = "We arrived at noon. " + TEXT.replace("to the roof, and", "instead, so")
    assert [quote for quote, _ in left(engine, edited, dismissal(engine, Scope.FINDING, 1))] == ["Maybe", "I guess"]


def test_a_dismissed_phrase_stays_hidden_when_its_mark_grows_to_the_clause():
    text = "Dear team, good morning. I just wanted to apply for the post of night porter."

    def marked(scope, words):
        start = text.index(words)
        return Dismissal.of(scope, HabitMark(Habit.MINIMISING, start, start + len(words), words, ""), text)

    clause = marked(Scope.FINDING, "I just wanted to apply for the post")
    assert marked(Scope.FINDING, "just wanted to").hides(clause)
    assert marked(Scope.PHRASE, "just wanted to").hides(clause)
    assert not marked(Scope.PHRASE, "just want").hides(clause)
    assert not replace(marked(Scope.FINDING, "just wanted to"), before="and so i", after="ask you this").hides(clause)


def test_the_wording_verdict_follows_the_findings_that_are_left_and_the_report_is_unchanged(engine):
    report = engine.analyze(TEXT)
    seen = view(report, [dismissal(engine, Scope.PHRASE)], None)
    assert (seen.findings, seen.report.verdicts[Form.INTRA_NARRATIONAL].label) == (2, Label.NONE)
    assert report.verdicts[Form.INTRA_NARRATIONAL].label is Label.VERBAL_TICS


def test_a_tic_that_is_shown_as_a_habit_is_kept_with_it(engine):
    report = engine.analyze(TEXT)
    hedge = report.findings[2]
    habit = HabitMark(Habit.MINIMISING, hedge.start, hedge.end, hedge.quote, "")
    seen = view(replace(report, habits=(habit,)), [], None, kept=[Dismissal.of(Scope.FINDING, habit, TEXT)])
    assert ([mark.quote for mark in seen.report.marks], seen.kept, seen.ignored) == (["Maybe", "maybe"], 1, 0)
