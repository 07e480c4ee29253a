"""Questions for given marks, with no model: [brackets] stand around the mark."""

import re

import pytest

from telltale import Habit, Kind, Tic
from telltale.coach.detection import Detection
from telltale.coach.questions import load_questions, question
from telltale.taxonomy import MARK_NAMES
from telltale.text.ranges import Range
from telltale.wording import quoted


def asked(name, marked, kind=None):
    span = Range(marked.index("["), marked.index("]") - 1)
    mark = Detection(Habit.OVERSTATEMENT if name == "praise" else name, span, 0.9, "model", praise=name == "praise")
    return question(marked.replace("[", "").replace("]", ""), mark, kind)


@pytest.mark.parametrize(
    ("name", "entry"),
    [pytest.param(name, each, id=each.example) for name, entries in load_questions().items() for each in entries],
)
def test_each_question_is_asked_of_its_example(name, entry):
    quote = quoted(entry.example.partition("[")[2].partition("]")[0])
    for kind in map(Kind, entry.kinds) if entry.kinds else [None]:
        assert asked(name, entry.example, kind) == entry.ask.format(quote=quote)


@pytest.mark.parametrize("kind", [None, *Kind])
def test_a_stray_fragment_gets_a_question_that_does_not_quote_it(kind):
    for name in (*MARK_NAMES, "praise"):
        words = asked(name, "He should have [his eyes] tested.", kind)
        assert "?" in words
        assert "his eyes" not in words


def test_a_novelist_is_asked_about_the_narrator():
    assert all("narrator" in asked(tic, "[I think] it cost 40 pounds.", Kind.FICTION) for tic in Tic)


def test_the_next_sentence_does_not_choose_the_question():
    assert asked(Tic.HEDGING, "It was damp, [probably]. Because of that we left.") == asked(Tic.HEDGING, "[Probably].")


def test_or_so_is_a_source_where_it_is_no_estimate():
    source = asked(Tic.HEDGING, "It is [supposedly] shut.")
    assert asked(Tic.HEDGING, "He said twenty minutes, [or so] I understood.") == source
    assert asked(Tic.HEDGING, "He said twenty minutes [or so].") != source


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        (Tic.HEDGING, "She has not rung, and I fear that she [may have] fallen."),
        (Tic.HEDGING, "They will [maybe] build a pool."),
        (Tic.SELECTIVE_MEMORY, "[I have no memory] of him saying so."),
        (Tic.DEFENSIVE_TONE, "[I do not use payday lenders]."),
        (Habit.OVERSTATEMENT, "I had to [twist his arm]."),
        ("praise", "Lovely, [a free sauna in the kitchen!!]"),
    ],
)
def test_a_worry_a_joke_or_an_idiom_is_allowed_to_stay(name, marked):
    assert re.search("(?i)keep it|are right|should stay", asked(name, marked, Kind.COMPLAINT))


def test_a_belief_that_is_doubted_is_asked_about_as_doubt():
    assert asked(Tic.HEDGING, "I'm not sure [I believe] that.") == asked(Tic.HEDGING, "[I'm not sure].")
