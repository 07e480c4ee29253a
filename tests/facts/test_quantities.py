import pytest
from hypothesis import given
from hypothesis import strategies as st

from telltale.facts.quantities import quantities, spelled, spelled_span


def read(text):
    return [(span.of(text), each.measure, round(each.value, 2), each.unit) for span, each in quantities(text)]


@pytest.mark.parametrize(
    ("written", "measure", "value", "unit"),
    [
        ("twenty-six", "number", 26, ""),
        ("a hundred and five", "number", 105, ""),
        ("two dozen", "number", 24, ""),
        ("1,200", "number", 1200, ""),
        ("$1.5 million", "money", 1_500_000, "$"),
        ("£40k", "money", 40_000, "£"),
        ("thirty euros", "money", 30, "€"),
        ("fifty-five pounds", "money", 55, "£"),
        ("following morning", "span", 1, "night"),
        ("12 per cent", "percent", 12, ""),
        ("twenty-first", "nth", 21, ""),
        ("3 February", "date", 33, ""),
        ("February 3rd", "date", 33, ""),
        ("July 2019", "year", 2019.5, "month"),
        ("half past seven", "clock", 450, ""),
        ("quarter to 8 in the evening", "clock", 1185, "day"),
        ("12:15 am", "clock", 15, "day"),
        ("an hour and a half", "span", 1.5, "hour"),
        ("two hours and 15 minutes", "span", 2.25, "hour"),
        ("a fortnight", "span", 2, "week"),
        ("three\nyears", "span", 3, "year"),
        ("ten-year-old", "age", 10, ""),
        ("SUNDAY", "weekday", 6, ""),
    ],
)
def test_a_quantity_is_read_however_it_is_written(written, measure, value, unit):
    assert read(f"It was {written}!") == [(written, measure, value, unit)]


def test_words_that_only_look_like_quantities_are_left():
    assert read("Someone may march on, often, in B12 or 24/7.") == []


def test_a_hedge_widens_a_figure_on_its_own_side():
    ((_, nearly),) = quantities("nearly twenty years")
    assert [nearly.allows(each) for each in (10, 18, 21)] == [False, True, False]


def test_a_result_is_spelled_as_a_person_would_say_it():
    assert spelled_span(135, "hour") == "two hours and fifteen minutes"
    assert spelled(next(quantities("£1250.5"))[1]) == "£1,250.50"


PIECES = "one twenty a half past quarter to at 7 12:30 0 2019 99,999 $ % p.m. May 31st hours and dozen - . both İ ſix"


@given(st.lists(st.sampled_from(PIECES.split()), max_size=12), st.sampled_from([" ", "", "\n"]))
def test_any_jumble_gives_ordered_quantities_that_can_be_spelled(pieces, gap):
    found = list(quantities(gap.join(pieces)))
    edges = [edge for span, _ in found for edge in span]
    assert edges == sorted(edges)
    assert all(spelled(each) for _, each in found)
