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


def fixed(name, marked, kind=Kind.COVER_LETTER, number=0, praise=False, spare=False):
    def spans(pattern):
        return [Range(*(len(plain(marked[:edge])) for edge in found.span())) for found in re.finditer(pattern, marked)]

    def plain(words):
        return re.sub(r"[][<>]", "", words)

    marks = [Detection(name, span, 0.9, "model", praise=praise) for span in spans(r"\[.*?\]")]
    spare_words = [mark.range for mark in marks if spare]
    fixes = suggest(parse(plain(marked), kind).sections[0], marks, spare_words, spans("<.*?>"), kind)[number]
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
        (Habit.INSULT, "The porter is [a toad]. He lost my bag.", "The porter lost my bag."),
        (Habit.INSULT, "[The guards here are thugs]. They fined me twice.", "The guards here fined me twice."),
        (Habit.INSULT, "The lad was [a turnip] and dropped my tray.", "The lad dropped my tray."),
        (Habit.INSULT, "Then [the slug behind the glass] sighed.", "Then the person behind the glass sighed."),
        (
            Habit.BLAME,
            "[I failed the exam because the tutor slept], and I passed it later.",
            "I failed the exam, and I passed it later.",
        ),
        (Habit.MIND_READING, "[He fined me because he hates cyclists].", "He fined me."),
        (Habit.MIND_READING, "The staff were slow and [couldn't care less].", "The staff were slow."),
        (
            Habit.SELF_DEPRECATION,
            "For ten years I have swept floors, [which is no career].",
            "For ten years I have swept floors.",
        ),
        (Tic.POTENTIAL_DISBELIEF, "[This will sound odd], but she sang at me.", "She sang at me."),
        (Habit.OVERSTATEMENT, "[OMG the QUEUE] was long.", "OMG the queue was long."),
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
        (Habit.INSULT, "The porter is [a toad]. His trolley hit my shin."),
        (Habit.OVERSTATEMENT, "I wrote in May. [They never, ever replied]."),
        (Tic.DEFENSIVE_TONE, "They fined me. [I had a valid ticket the whole time]."),
        (Tic.ADMISSION_OF_FAULT, "It is a fine shop. [My brother owns it]."),
        (Tic.SELECTIVE_MEMORY, "I paid £40. [I forget how much exactly]."),
        (Tic.SELECTIVE_MEMORY, "I left. [I forget whether I paid]."),
        (Tic.HEDGING, "[I think] the regulars liked me."),
        (Tic.DIGRESSION, "I teach. [My aunt once kept a goat]. It ate my notes."),
        (Habit.INSULT, "[The guards here are thugs]. Twice they fined me."),
        (Habit.OVERSTATEMENT, "I paid it back to [QUICK LOANS] in May."),
        (Habit.MINIMISING, "The fee was waived, [unless I have misread it]."),
        (Habit.BLAME, "I teach. I got no rise, because [the head kept it for her niece]. She hates me."),
        (Habit.INSULT, "We left. The owner is [a crook]. Tea was £9. He would not budge."),
        (Tic.HEDGING, "I won 40 cases, [I think]."),
        (Tic.HEDGING, "I weld. [Maybe] my boss did not think me qualified."),
        (Tic.HEDGING, "[It could be that] I am not what you need."),
        (Habit.OVERSTATEMENT, "I use R, I drive, and [I can see through walls]."),
        (Habit.OVERSTATEMENT, "I sent [STOP] twice."),
        (Habit.INSULT, "The roof leaks. [Send somebody other than that stooge]."),
        (Habit.SELF_DEPRECATION, "I can lift. [I only ever nursed my aunt]. That was for six years."),
        (Tic.HEDGING, "[I think] my licence is still valid."),
    ],
)
def test_no_cut_loses_a_fact_a_disclosure_or_what_the_next_sentence_needs(name, marked):
    assert fixed(name, marked) is None


AFTER_AN_OPENING = (
    "We booked a table for the whole family, and arrived at the time that they had given us on the telephone. "
    "We sat by the door. "
)


@pytest.mark.parametrize(
    ("marked", "result"),
    [
        ("They fined me. [I have not missed a payment]. Refund it.", None),
        ("They fined me. [I always paid my bills on time]. Refund it.", None),
        ("They fined me. [I only checked my rates]. Refund it.", None),
        ("They fined me. [That is because my hours were cut]. Refund it.", None),
        ("They fined me. [I am not a liar]. Refund it.", "They fined me. Refund it."),
        ("They fined me. [I never touched it, ask anyone].", "They fined me. I never touched it."),
        ("[I am no cheat; that was my first claim in years].", "That was my first claim in years."),
    ],
)
@pytest.mark.parametrize("kind", [Kind.COMPLAINT, Kind.REVIEW, Kind.COVER_LETTER])
def test_a_protest_goes_and_a_denial_stays_even_if_the_model_finds_it_spare(marked, result, kind):
    assert fixed(Tic.DEFENSIVE_TONE, marked, kind, spare=True) == result


@pytest.mark.parametrize(
    ("marked", "result"),
    [
        ("We saw a nurse, [I forget her name], and went home.", "We saw a nurse, and went home."),
        ("Our guide, [I forget his name], was kind.", "Our guide was kind."),
        ("I used one other system [whose name escapes me].", "I used one other system."),
        ("I rang the shop, [I can't recall which day].", "I rang the shop."),
        ("I left in 2021 or 2022, [the years run together].", "I left in 2021 or 2022."),
        ("[I forget the exact price], but it was about £40.", "It was about £40."),
        ("I rang on Monday, [I can't recall which day].", None),
        ("I rang the shop in May. [I don't remember when]. Nobody came.", None),
        ("He said I was a thief. [I don't remember his exact words].", None),
        ("I came home in them. [That evening is a blur].", None),
        ("[I forget how many vans we had], but it was a lot.", None),
    ],
)
def test_a_memory_gap_goes_only_if_nothing_becomes_surer_without_it(marked, result):
    assert fixed(Tic.SELECTIVE_MEMORY, marked, Kind.REVIEW) == result


@pytest.mark.parametrize(
    ("marked", "result"),
    [
        ("[I think] they should replace it.", "They should replace it."),
        ("[I guess] the staff were friendly.", "The staff were friendly."),
        ("It works well, [I suppose], but it is loud.", "It works well, but it is loud."),
        ("They were [kind of] slow.", "They were slow."),
        ("[I suppose] I would like a refund.", "I would like a refund."),
        ("[I think] it lasted about six hours.", "It lasted about six hours."),
        ("He may have left early, [I'm not sure].", "He may have left early."),
        ("[I'm not sure] how to put this. The soup was cold.", "The soup was cold."),
        ("[Maybe] I'm being picky, but the soup was cold.", "The soup was cold."),
        ("He left early, [I'm not sure].", None),
        ("[I think] they should have seen the thief.", None),
        ("[I think] he was a bit drunk.", None),
        ("[I think] the fish was old.", None),
        ("He was [kind of] drunk.", None),
        ("The driver [seemed] high.", None),
        ("It is [some kind of] scam.", None),
        ("I only used it for milk [and stuff].", None),
        ("I could be wrong, but [I think] it was overpriced.", None),
    ],
)
def test_a_reviewer_loses_a_hedge_only_on_what_is_theirs_to_say(marked, result):
    assert fixed(Tic.HEDGING, marked, Kind.REVIEW) == result


def test_idle_speculation_goes_whole_but_a_suspicion_that_matters_stays():
    idle, grave = "[Maybe] they were short of cooks.", "[Maybe] they stole my coat."
    assert fixed(Tic.HEDGING, AFTER_AN_OPENING + idle, Kind.REVIEW) == AFTER_AN_OPENING.rstrip()
    assert fixed(Tic.HEDGING, AFTER_AN_OPENING + idle, Kind.PERSONAL_ESSAY) is None
    assert fixed(Tic.HEDGING, AFTER_AN_OPENING + grave, Kind.REVIEW) is None


def test_an_applicant_may_drop_a_weakness_but_not_an_event():
    weakness, event = "I weld. [I tend to panic].", "I weld. [I was sacked for lateness]."
    assert fixed(Tic.ADMISSION_OF_FAULT, weakness) == "I weld."
    assert fixed(Tic.ADMISSION_OF_FAULT, weakness, Kind.COMPLAINT) is None
    assert fixed(Tic.ADMISSION_OF_FAULT, event) is None


def test_a_hedged_verdict_is_kept_though_it_opens_like_speculation():
    marked = AFTER_AN_OPENING + "[I guess] the pie was good."
    assert fixed(Tic.HEDGING, marked, Kind.REVIEW) == AFTER_AN_OPENING + "The pie was good."


def test_an_applicant_keeps_the_admission_and_loses_the_blame():
    text = "I set off the alarm because they changed the code."
    blame = Detection(Habit.BLAME, Range(text.index("they"), len(text) - 1), 0.9, "model")
    marks = [Detection(Tic.ADMISSION_OF_FAULT, Range(0, len(text) - 1), 0.9, "model"), blame]
    for fixes in suggest(parse(text, Kind.COVER_LETTER).sections[0], marks, [], [], Kind.COVER_LETTER):
        assert applied(text, fixes[:1]) == "I set off the alarm."


def test_a_run_on_is_not_parted():
    ending = "but [it was mostly luck]."
    assert fixed(Habit.SELF_DEPRECATION, "sales rose and " * 2 + "we grew, " + ending)
    assert fixed(Habit.SELF_DEPRECATION, "sales rose and " * 60 + "we grew, " + ending) is None


def test_self_doubt_is_no_disclosure():
    assert fixed(Tic.ADMISSION_OF_FAULT, "It bled. [I may be overreacting].", Kind.REVIEW) == "It bled."


def test_of_two_hedges_on_one_guess_only_one_is_cut():
    assert fixed(Tic.HEDGING, "He [may] [possibly] have taken it.", Kind.REVIEW) is None
    assert fixed(Tic.HEDGING, "He [may] [possibly] have taken it.", Kind.REVIEW, 1) == "He may have taken it."
    assert fixed(Tic.HEDGING, "[I think] he [probably] took it.", Kind.REVIEW) is None
    assert fixed(Tic.HEDGING, "[I think] he [probably] took it.", Kind.REVIEW, 1) == "I think he took it."
    assert fixed(Tic.HEDGING, "He [may] be kind, but he [probably] took it.", Kind.REVIEW, 1) is None


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        (Habit.INSULT, "[Another gang of useless wardens]. They fined me twice."),
        (Habit.INSULT, "I cycle. [Bus drivers are brutes]. They cut me up daily."),
        (Habit.SELF_DEPRECATION, "I draw. [The exams will be beyond me]. I have kept May free for them."),
        (Habit.BLAME, "I trained her. [Gordon wrecked my chances]. He left in May."),
        (Habit.MIND_READING, "I coach. [The head resents my success]. I never sought it."),
        (Tic.DIGRESSION, "[I wonder who paints the buoys]. If there is a rota for this, I missed it."),
        (Tic.ADMISSION_OF_FAULT, "I weld. [I tend to panic]. Luckily that is rare."),
        (Habit.APOLOGY, "I weld. [I usually apologise here]. I will not do that today."),
        (Habit.INSULT, "It broke. [Are they fools]? Or is it the design?"),
    ],
)
def test_a_sentence_stays_if_the_next_one_leans_on_it(name, marked):
    assert fixed(name, marked) is None
    assert fixed(name, marked[: marked.index("]") + 2] + " I am free on Monday.")


@pytest.mark.parametrize(
    ("name", "marked", "result"),
    [
        (Tic.ADMISSION_OF_FAULT, "[I am slow with forms]. I have since won a prize.", "I have won a prize."),
        (Tic.ADMISSION_OF_FAULT, "[I tend to panic]. I also lost a key.", "I lost a key."),
        (Habit.BLAME, "I weld. [My boss lost the order]. Since then I have taught.", "I weld. I have taught."),
        (Habit.SELF_DEPRECATION, "I weld. [I am no genius]. I also drive.", "I weld. I also drive."),
        (Habit.BLAME, "I weld. [Gordon wrecked my chances]. [He hid my forms]. I drive.", "I weld. I drive."),
    ],
)
def test_what_leans_on_a_cut_goes_with_it(name, marked, result):
    assert fixed(name, marked) == result


@pytest.mark.parametrize(
    ("name", "marked", "kind"),
    [
        (Tic.HEDGING, "I like a plan, [probably] due to my good teachers.", Kind.COVER_LETTER),
        (Tic.HEDGING, "[I'm not sure] I believe that.", Kind.REVIEW),
        (Tic.HEDGING, "I will [probably] qualify by June.", Kind.COVER_LETTER),
        (Tic.HEDGING, "I will [probably] work on the night shift.", Kind.COVER_LETTER),
        (Tic.HEDGING, "I would [probably] never sail again.", Kind.REVIEW),
        (Tic.HEDGING, "I value a checklist ([probably] due to my first job).", Kind.COVER_LETTER),
        (Tic.HEDGING, "The fire [seems like it could] have been stopped.", Kind.COMPLAINT),
        (Tic.HEDGING, "The strap [seems] flimsy and likely to snap.", Kind.REVIEW),
        (Tic.HEDGING, "The strap is [somewhat] flimsy.", Kind.REVIEW),
        (Tic.HEDGING, "The cloth is [kind of] transparent.", Kind.REVIEW),
        (Tic.HEDGING, "Sorting is my favourite [kind of] work.", Kind.COVER_LETTER),
        (Tic.HEDGING, "[I think] that cyclists should pay.", Kind.POST),
        (Tic.HEDGING, "[I believe] Acme is refusing any fair offer.", Kind.COMPLAINT),
        (Tic.HEDGING, AFTER_AN_OPENING + "[I expect] the charge to be removed.", Kind.COMPLAINT),
        (Tic.DEFENSIVE_TONE, "People talk, so [let me say that] I never took a penny.", Kind.COVER_LETTER),
        (Habit.MINIMISING, "I did nothing much, [just] ran the choir.", Kind.COVER_LETTER),
        (Habit.MINIMISING, "I [try to] read every patch.", Kind.COVER_LETTER),
        (Habit.OVERSTATEMENT, "I texted [STOP till my thumb wore out] in May.", Kind.COMPLAINT),
    ],
)
def test_words_stay_if_the_sentence_would_say_something_else_without_them(name, marked, kind):
    assert fixed(name, marked, kind) is None


@pytest.mark.parametrize(
    ("name", "marked", "result"),
    [
        (Tic.HEDGING, "[I think] that everyone should vote.", "Everyone should vote."),
        (Tic.HEDGING, "I saved the team [maybe] five hours.", "I saved the team about five hours."),
        (Habit.MINIMISING, "[I tried to help] the team and learn.", "I worked to help the team and learn."),
        (Habit.SELF_DEPRECATION, "I liked the quiz even though [I am dim].", "I liked the quiz."),
        (Habit.SELF_DEPRECATION, "The prize was odd because, [I am no painter].", "The prize was odd."),
        (Tic.HEDGING, "[I'd say] I will qualify by June.", "I expect to qualify by June."),
        (Tic.DEFENSIVE_TONE, "[I am no moaner but £900 is a lot].", "£900 is a lot."),
        (
            Tic.SELECTIVE_MEMORY,
            "I taught for six years. [I forget the figures], but marks rose fast.",
            "I taught for six years. Marks rose fast.",
        ),
    ],
)
def test_a_fix_takes_just_the_words_that_belong_to_the_mark(name, marked, result):
    assert fixed(name, marked) == result


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        (Habit.MIND_READING, "The firm has my address, and secondly, [they want me to give up]."),
        (Habit.MIND_READING, "He knows the rule, but for some reason, [he thinks it is beneath him]."),
        (Tic.HEDGING, "[I think] the soup is lovely and that the bread is stale."),
        (Tic.DEFENSIVE_TONE, "It is fair [to clarify that] the van was hired on 3 May."),
        (Tic.DEFENSIVE_TONE, "[I want to stress that] I paid on 3 May, and that the van was locked."),
        (Habit.INSULT, "There is [some oily clerk] who answers the phone."),
    ],
)
def test_no_fix_leaves_half_of_a_construction(name, marked):
    assert fixed(name, marked, Kind.REVIEW) is None


def test_a_shy_opening_is_recast_before_its_sentence_is_cut():
    text = "Hello. I am just writing because my pay is short."
    marks = [Detection(Habit.MINIMISING, Range(text.index("just"), text.index(" writing")), 0.9, "model")]
    (fixes,) = suggest(parse(text, Kind.COMPLAINT).sections[0], marks, [Range(0, len(text))], [], Kind.COMPLAINT)
    assert applied(text, fixes[:1]) == "Hello. I am writing because my pay is short."


def test_a_mark_shares_the_fix_that_takes_it_away():
    text = "We came in June, or maybe it was July."
    hedge = Detection(Tic.HEDGING, Range(text.index("maybe"), text.index(" it")), 0.9, "model")
    other = Detection(Tic.ADMISSION_OF_FAULT, Range(text.index("it was"), text.index(" July")), 0.9, "model")
    for fixes in suggest(parse(text, Kind.REVIEW).sections[0], [hedge, other], [], [], Kind.REVIEW):
        assert applied(text, fixes[:1]) == "We came in June or July."


def test_praise_has_no_fix():
    marked = "We ate well. [BEST PIE EVER]."
    assert fixed(Habit.OVERSTATEMENT, marked, Kind.REVIEW)
    assert fixed(Habit.OVERSTATEMENT, marked, Kind.REVIEW, praise=True) is None
