from hypothesis import given, settings
from hypothesis import strategies as st

from telltale.facts.ledger import read_page
from telltale.facts.lookup import position
from telltale.facts.searches import Searches
from telltale.text.parsed import Section

SENTENCES = (
    "I lead a team of nine. ",
    "All twelve of my engineers met their targets. ",
    "I packed six boxes on Monday. ",
    "The seven boxes left on Tuesday. ",
    "I never saw the boxes. ",
    "I saw the boxes in the hall. ",
    "Nobody likes boxes. " * 20,  # Enough to make a word too common to look up, or not.
    "We had 3 cats and 4 dogs. " * 11,
    "It rained. ",
)
sections = st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=4)
edits = st.lists(st.tuples(*[st.integers(0, 3)] * 3, st.just([]) | sections, st.booleans()), max_size=5)


def pages(texts):
    return {number: read_page(Section(text, text, (), (), ())) for number, text in enumerate(map("".join, texts))}


def look_up(seekers, index):
    for rule, seeker in seekers:
        yield index.suspects(rule, seeker) if rule.scored else dict.fromkeys(index.neighbours(rule, seeker))


def found(searches, texts):
    with searches.of(pages(texts)) as searched:
        return [
            (
                rule.name,
                position(seeker),
                seeker.entry,
                [(position(each), each.entry, cost) for each, cost in met.items()],
            )
            for (rule, seeker), met in searched.items()
        ]


@settings(max_examples=40, deadline=None)
@given(st.lists(sections, min_size=1, max_size=4), edits)
def test_after_any_edits_each_seeker_finds_what_it_would_in_a_new_index(texts, edits):
    searches = Searches(look_up)
    found(searches, texts)
    for section, place, removed, typed, is_new in edits:
        section %= len(texts)
        if is_new:
            texts.insert(section, [])
        texts[section][place : place + removed] = typed
        texts = list(filter(None, texts)) or [[]]
        assert found(searches, texts) == found(Searches(look_up), texts)


def test_an_edit_repeats_no_search_on_another_subject_even_after_short_texts_were_read():
    searched = []
    searches = Searches(lambda seekers, index: searched.extend(seekers) or look_up(seekers, index))
    texts = [[SENTENCES[0], SENTENCES[1]], *(["It rained. "] * number for number in range(1, 6)), [SENTENCES[4]]]
    found(searches, texts)
    for number in range(10):
        found(searches, [[f"I have {number} cats."]])
    searched.clear()
    texts[0].insert(0, SENTENCES[5])
    found(searches, texts)
    assert {seeker.section for _, seeker in searched} == {6}
