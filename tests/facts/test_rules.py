"""Every rule is tested by its own examples."""

import pytest

from telltale.facts.contradictions import find_contradictions
from telltale.facts.ledger import read_page
from telltale.facts.lookup import comparisons
from telltale.text.parsed import parse


def examples(field):
    return [pytest.param(r, each, id=f"{r.name}: {each}") for r in comparisons() for each in getattr(r, field)]


def shown(text):
    parsed = parse(text)
    found = find_contradictions(dict(enumerate(map(read_page, parsed.sections))))
    return [
        (each.source, [parsed.places[half.section].locate(*half.range).of(text) for half in each.halves])
        for each in found
        if not each.doubt
    ]


@pytest.mark.parametrize(("rule", "example"), examples("must_flag"))
def test_a_rule_pairs_the_two_sentences_of_its_example(rule, example):
    ((source, (first, second)),) = shown(example)
    assert source == f"rule:{rule.name}"
    assert f"{first} {second}" == example if ". " in example else example.index(first) < example.index(second)


def test_distance_hides_no_contradiction():
    filler = [read_page(each) for each in parse("We walked along the river and I looked around. " * 2300).sections]
    for rule in comparisons():
        for example in rule.must_flag:
            if ". " in example:
                first, second = (
                    read_page(parse(each).sections[0]) for each in example.replace(". ", ".|", 1).split("|")
                )
                found = find_contradictions(dict(enumerate([first, *filler, second])))
                assert [(each.source, each.doubt) for each in found] == [(f"rule:{rule.name}", None)], example


@pytest.mark.parametrize(("rule", "example"), examples("must_allow"))
def test_a_rule_allows_its_innocent_examples(rule, example):
    assert shown(example) == []


def test_every_rule_has_examples_of_both_kinds():
    assert [rule.name for rule in comparisons() if not (rule.must_flag and rule.must_allow)] == []
