"""Fixes for given marks, with no model: [brackets] stand around the mark, <angles> around a strength."""

import re

import pytest

from telltale import Habit, Kind, Tic
from telltale.coach.detection import Detection
from telltale.coach.fixes import applied, suggest
from telltale.coach.recasts import load_recasts
from telltale.taxonomy import MARK_NAMES
from telltale.text.parsed import parse
from telltale.text.ranges import Range


def fixed(name, marked, kind=Kind.COVER_LETTER, number=0, praise=False):
    def spans(pattern):
        return [Range(*(len(plain(marked[:edge])) for edge in found.span())) for found in re.finditer(pattern, marked)]

    def plain(words):
        return re.sub(r"[][<>]", "", words)

    marks = [Detection(name, span, 0.9, "model", praise=praise) for span in spans(r"\[.*?\]")]
    fixes = suggest(parse(plain(marked), kind).sections[0], marks, [], spans("<.*?>"), kind)[number]
    return applied(plain(marked), fixes[:1]) if fixes else None


@pytest.mark.parametrize(
    ("name", "marked", "result"),
    [(name, *pair) for name in MARK_NAMES for each in load_recasts().get(name, ()) for pair in each.examples.items()],
)
def test_each_recast_does_what_its_example_says(name, marked, result):
    assert fixed(name, marked) == result


@pytest.mark.parametrize(
    ("name", "marked", "result"),
    [
        (Habit.APOLOGY, "[Sorry to bother you]. I am a welder.", "I am a welder."),
        (Habit.APOLOGY, "I am a welder. [Sorry for the long letter].", "I am a welder."),
        (Habit.APOLOGY, "I weld.\n\n[Sorry to go on].\n\nI can start in May.", "I weld.\n\nI can start in May."),
        (Habit.APOLOGY, "[Sorry to ask], but is the post still open?", "Is the post still open?"),
        (Habit.APOLOGY, "Could you ring me this week, [sorry to be a pest]?", "Could you ring me this week?"),
        (Habit.APOLOGY, "[Sorry to say so], but iPhones are what I mend.", "iPhones are what I mend."),
        (Habit.SELF_DEPRECATION, "Sales rose by a fifth, but [it was mostly luck].", "Sales rose by a fifth."),
        (Habit.SELF_DEPRECATION, "I ran the desk ([badly]) for a year.", "I ran the desk for a year."),
        (Habit.SELF_DEPRECATION, "[I am no expert]. However, I passed the test.", "I passed the test."),
        (Habit.BLAME, "I left in May because [my boss hated me].", "I left in May."),
        (Habit.INSULT, "The bill was wrong. The owner is [a pompous toad].", "The bill was wrong."),
        (Habit.INSULT, "Then some [spotty goblin] took my keys.", "Then someone took my keys."),
        (Habit.INSULT, "The chef, [a walking ashtray], came out.", "The chef came out."),
        (Habit.INSULT, "The bill was wrong. The man at the till [is a toad].", "The bill was wrong."),
        (Habit.INSULT, "I want [these bottom feeders] to stop.", "I want these people to stop."),
        (Habit.INSULT, "The guard is [a toad] who fined me twice.", "The guard fined me twice."),
        (Habit.INSULT, "I paid [a pack of apes] to tile it.", "I paid people to tile it."),
        (Habit.BLAME, "I weld. The job failed as [my boss would not read a plan]. I am free.", "I weld. I am free."),
        (Tic.HEDGING, "[I am not sure] if this counts, but I ran a choir.", "I ran a choir."),
        (Tic.DEFENSIVE_TONE, "We ate it all ([to be fair], Jo helped).", "We ate it all (Jo helped)."),
        (Habit.OVERSTATEMENT, "I rang. [Nobody would come!!!]", "I rang. Nobody would come."),
        (Tic.HEDGING, "[I guess] I could work 30 hours.", "I could work 30 hours."),
        (
            Habit.BLAME,
            "The one pupil we lost, Ann, left because [the office slept].",
            "The one pupil we lost, Ann, left.",
        ),
        (Tic.HEDGING, "[I guess] I have long been interested in maps.", "I have long been interested in maps."),
        (Tic.DEFENSIVE_TONE, "[For the record, I had a ticket]. Refund me.", "I had a ticket. Refund me."),
        (Habit.OVERSTATEMENT, "We waited [TWO HOURS!!!]", "We waited two hours."),
        (Habit.OVERSTATEMENT, "The [ATM ATE] my card.", "The ATM ate my card."),
        (Habit.OVERSTATEMENT, "The soup was cold. [My life is ruined].", "The soup was cold."),
        (Tic.HEDGING, "I am, on the whole, [I think], proud of it.", "I am, on the whole, proud of it."),
    ],
)
def test_a_cut_leaves_whole_sentences(name, marked, result):
    assert fixed(name, marked) == result


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        (Habit.SELF_DEPRECATION, "I weld. [By sheer luck <I cut waste by 9%>]."),
        (Habit.APOLOGY, "[Sorry to bother you]."),
        (Habit.BLAME, "I was sacked over the till, but [it was the manager who robbed it]."),
        (Habit.INSULT, "The porter is [a toad]. He lost my bag."),
        (Habit.OVERSTATEMENT, "I wrote in May. [They never, ever replied]."),
        (Tic.DEFENSIVE_TONE, "They fined me. [I had a valid ticket the whole time]."),
        (Tic.ADMISSION_OF_FAULT, "It is a fine shop. [My brother owns it]."),
        (Tic.SELECTIVE_MEMORY, "I paid. [I forget how much]."),
        (Tic.HEDGING, "[I think] the regulars liked me."),
        (Tic.HEDGING, "Waste fell by a third [or something]."),
        (Tic.DIGRESSION, "I teach. [My aunt once kept a goat]. It ate my notes."),
        (Habit.INSULT, "[The guards here are thugs]. They fined me twice."),
        (Habit.OVERSTATEMENT, "I paid it back to [QUICK LOANS] in May."),
        (Habit.MINIMISING, "The fee was waived, [unless I have misread it]."),
        (Habit.BLAME, "I teach. I got no rise, because [the head kept it for her niece]. She hates me."),
        (Habit.INSULT, "We left. The owner is [a crook]. Tea was £9. He would not budge."),
        (Tic.HEDGING, "I had 40 clients, [I think]."),
        (Tic.HEDGING, "I weld. [Maybe] my boss did not think me qualified."),
        (Tic.HEDGING, "[I think] my licence is still valid."),
    ],
)
def test_no_cut_loses_a_fact_a_disclosure_or_what_the_next_sentence_needs(name, marked):
    assert fixed(name, marked) is None


def test_of_two_hedges_on_one_guess_only_one_is_cut():
    assert fixed(Tic.HEDGING, "He [may] [possibly] have taken it.", Kind.REVIEW) is None
    assert fixed(Tic.HEDGING, "He [may] [possibly] have taken it.", Kind.REVIEW, 1) == "He may have taken it."
    assert fixed(Tic.HEDGING, "[I think] he [probably] took it.", Kind.REVIEW) is None
    assert fixed(Tic.HEDGING, "[I think] he [probably] took it.", Kind.REVIEW, 1) == "I think he took it."
    assert fixed(Tic.HEDGING, "He [may] be kind, but he [probably] took it.", Kind.REVIEW, 1) is None


def test_praise_has_no_fix():
    marked = "We ate well. [BEST PIE EVER]."
    assert fixed(Habit.OVERSTATEMENT, marked, Kind.REVIEW)
    assert fixed(Habit.OVERSTATEMENT, marked, Kind.REVIEW, praise=True) is None
