import pytest


def fixed(text, engine):
    fixes = [fix for finding in engine.analyze(text).findings for fix in finding.fixes]
    return text[: fixes[0].start] + fixes[0].text + text[fixes[0].end :] if fixes else None


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("I think I led the project.", "I led the project."),
        ("I think that we saved a week.", "We saved a week."),
        ("I paid. Maybe we helped.", "I paid. We helped."),
        ("Good coffee, I guess.", "Good coffee."),
        ("I sort of ran the team.", "I ran the team."),
        ("I was, I think, good at it.", "I was good at it."),
        ("It is a probably overpriced shop.", "It is an overpriced shop."),
        ("I probably sent forty invoices a week.", "I sent about forty invoices a week."),
        ("To be clear, the ticket was valid.", "The ticket was valid."),
    ],
)
def test_a_fix_mends_capitals_commas_and_articles(text, result, engine):
    assert fixed(text, engine) == result


@pytest.mark.parametrize(
    "text",
    [
        "I think the waiter stole my phone.",
        "I think I got food poisoning there.",
        "I paid. Maybe we were early.",
        "She probably lied to me.",
        "Maybe Daniel broke it.",
        "I think I was overcharged.",
        "I think I saw the porter take it.",
        "I may be biased, since I work there.",
        "Apparently I was on the wrong list.",
    ],
)
def test_no_fix_turns_a_guess_into_an_accusation_or_hides_a_disclosure(text, engine):
    assert engine.analyze(text).findings
    assert fixed(text, engine) is None


@pytest.mark.parametrize("text", ["I guess [I led](plan.md) it.", "I think `make` I ran it."])
def test_no_fix_deletes_markup_or_code(text, engine):
    assert engine.analyze(text).findings
    assert fixed(text, engine) is None
