"""Contradictions and facts as a Report gives them."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from telltale import Form, Label, Tic
from telltale.engines.comparison import compare
from telltale.engines.rules import RulesEngine
from telltale.engines.section import Options
from telltale.engines.whole_text import assemble
from telltale.facts.lookup import comparisons
from telltale.text.parsed import parse

YEARS = "I worked at Arden from 2015 to 2022."
LENGTH = "My four years there taught me to plan."
WRITTEN = Path(__file__).parents[2] / "training" / "data" / "written"
RULES = RulesEngine()


def pairs(report):
    return [(each.quote, each.related[0].quote) for each in report.findings if each.related]


@pytest.fixture(scope="module")
def filler():
    """20,000 words of other people's blogs, with their own figures, relatives and weekdays."""
    texts = [json.loads(line)["text"] for line in (WRITTEN / "long-blogs.jsonl").read_bytes().splitlines()]
    return " ".join("\n\n".join(texts).split(" ")[:20_000]).rpartition("\n\n")[0]


def test_a_contradiction_is_two_findings_with_the_arithmetic_and_a_question(engine):
    report = engine.analyze(f"{YEARS} The work was varied. {LENGTH}")
    assert pairs(report) == [(YEARS, LENGTH), (LENGTH, YEARS)]
    for each in report.findings:
        assert (each.tic, each.source, each.fixes) == (Tic.INCONSISTENCY, "rule:span", ())
        assert each.explanation.startswith("2015 to 2022 is seven years, not four years.")
        assert each.question.endswith("?")
    assert report.verdicts[Form.INTRA_NARRATIONAL].label is Label.VERBAL_TICS


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (YEARS, LENGTH),
        ("I lead a team of nine.", "All twelve of my engineers met their targets."),
        ("I had six hives on the allotment.", "Each of the nine on the allotment needed feeding."),
        ("My sister Ottilie came too.", "Ottilie, my cousin, sleeps lightly."),
    ],
)
def test_halves_are_paired_across_twenty_thousand_words_of_other_facts(first, second, filler):
    assert (first, second) in pairs(RULES.analyze(f"{first}\n\n{filler}\n\n{second}"))


def test_each_part_that_holds_a_half_gets_the_verdict_that_follows():
    calm = "We walked along the river and I looked at the boats. " * 70
    report = RULES.analyze("\n\n".join(f"# {n}\n\n{calm}{half}" for n, half in enumerate([YEARS, "", LENGTH])))
    verdicts = [part.verdicts[Form.INTRA_NARRATIONAL] for part in report.parts]
    assert [each.label for each in verdicts] == [Label.VERBAL_TICS, Label.NONE, Label.VERBAL_TICS]
    assert [quoted.quote for each in verdicts for quoted in each.evidence] == [YEARS, LENGTH]


def test_a_half_replaces_a_vaguer_inconsistency_on_the_same_words():
    report = RULES.analyze(f"{YEARS} No wait, my four years there taught me to plan.")
    assert [each.source for each in report.findings] == ["rule:span"] * 2


def test_speakers_may_disagree_with_each_other_but_not_with_themselves():
    turns = f"ANA: {YEARS}\nBO: Really?\nANA: Yes.\nBO: Well.\n{{}}: {LENGTH}"
    assert [len(pairs(RULES.analyze(turns.format(name)))) for name in ("BO", "ANA")] == [0, 2]


def test_a_half_in_an_endless_sentence_is_cut_to_a_quotable_length():
    padding = "extraordinarily uncharacteristically " * 9
    report = RULES.analyze(f"{YEARS} It was {padding}so, and my four years there were {padding}good.")
    (_, second), _ = pairs(report)
    assert "four years" in second
    assert len(second) <= 250


def test_a_doubtful_pair_is_shown_only_once_an_engine_confirms_it():
    parsed = parse("I lead a team of nine. The firm expanded. All twelve of my engineers met their targets.")
    *_, (_, results) = RULES.read(parsed.sections, Options())
    (doubtful,) = compare(parsed, results)
    assert doubtful.doubt == "change"
    assert pairs(assemble(parsed, results, RULES.backend)) == []
    assert len(pairs(assemble(parsed, results, RULES.backend, [doubtful]))) == 2


def test_a_word_that_the_text_uses_everywhere_does_not_tie_two_figures_together():
    first, second = "I had six hives on the allotment.", "Each of the nine on the allotment needed feeding."
    figures, same_word = "I counted thirty birds by the barn. " * 60, "I dug the allotment. " * 60
    assert pairs(RULES.analyze(f"{first} {figures}{second}")) == [(first, second), (second, first)]
    assert pairs(RULES.analyze(f"{first} {figures}{same_word}{second}")) == []


def test_the_ledger_lists_what_the_narrator_states_and_not_what_others_say():
    text = "My sister Dana keeps six hives. “I have ten goats,” Bo said. I paid £40 on 3 June. I have never flown."
    assert [(each.topic, each.value, each.subject) for each in RULES.analyze(text).facts] == [
        ("person", "sister", "Dana"),
        ("count", "six", "hives"),
        ("sum", "£40", None),
        ("time", "3 June", None),
        ("claim", "never", "flown"),
    ]


EXAMPLES = [each for rule in comparisons() for each in rule.must_flag]


@pytest.mark.parametrize("retype", [lambda text: text.replace(" ", "\n", 5), lambda text: text.replace("'", "’")])
def test_hard_wraps_and_curly_quotes_hide_no_contradiction(retype):
    assert [each for each in EXAMPLES if not pairs(RULES.analyze(retype(each)))] == []


@given(st.lists(st.sampled_from([*" ".join(EXAMPLES).split(), "0", "\n\n", "😀", "\u200b", "@", '"']), min_size=1))
def test_any_jumble_of_statements_gives_offsets_that_hold_their_quotes(words):
    report = RULES.analyze("I " + " ".join(words))
    for each in (*report.facts, *report.findings, *(other for found in report.findings for other in found.related)):
        assert report.text[each.start : each.end] == each.quote != ""
