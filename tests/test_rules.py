"""Every rule is tested by its own examples."""

import pytest

from telltale.rules import Matcher, Strength, load_rules
from telltale.text.prose import as_prose

RULES = load_rules()
MATCHER = Matcher(RULES)


def examples(field):
    return [pytest.param(rule, each, id=f"{rule.name}: {each}") for rule in RULES for each in getattr(rule, field)]


def flagged_by(rule, text):
    return [cue.range for cue in MATCHER.cues(as_prose(text)) if cue.flagged and cue.rule is rule]


@pytest.mark.parametrize(("rule", "example"), examples("must_flag"))
def test_a_rule_flags_exactly_the_bracketed_words(rule, example):
    text = example.replace("[", "").replace("]", "")
    assert flagged_by(rule, text) == [(example.index("["), example.index("]") - 1)]


@pytest.mark.parametrize(("rule", "example"), examples("must_allow"))
def test_a_rule_allows_its_innocent_examples(rule, example, engine):
    if rule.strength is Strength.SURE:
        assert flagged_by(rule, example) == []
    else:  # The model has a say in these.
        assert [each.quote for each in engine.analyze(example).marks if each.name is rule.mark] == []


def test_every_rule_has_examples():
    lacking = [
        rule.name for rule in RULES if not (rule.must_allow and (rule.must_flag or rule.strength is Strength.INNOCENT))
    ]
    assert lacking == []
