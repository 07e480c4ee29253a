from hypothesis import given, settings
from hypothesis import strategies as st

from telltale.facts.ledger import read_page
from telltale.facts.lookup import Index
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
sections = st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=4).map("".join)
edits = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 1), st.lists(sections, max_size=2)), max_size=5)


def pages(texts):
    return {number: read_page(Section(text, text, (), (), ())) for number, text in enumerate(texts)}


def look_up(seekers, index):
    for rule, seeker in seekers:
        yield list(index.suspects(rule, seeker).items() if rule.scored else index.neighbours(rule, seeker))


@settings(max_examples=60, deadline=None)
@given(st.lists(sections, min_size=5, max_size=7), edits)
def test_after_any_edits_each_seeker_finds_what_it_would_in_a_new_index(texts, edits):
    searches = Searches(look_up)
    searches.of(pages(texts))
    for place, removed, added in edits:
        texts[place : place + removed] = added
        fresh = Index(pages(texts))
        expected = zip(fresh.seekers, look_up(fresh.seekers, fresh), strict=True)
        assert list(searches.of(pages(texts)).items()) == [each for each in expected if each[1]]


def test_an_edit_repeats_no_search_on_another_subject_even_after_a_short_text_was_read():
    searched = []
    searches = Searches(lambda seekers, index: searched.extend(seekers) or look_up(seekers, index))
    texts = [SENTENCES[1], "It rained. ", "It snowed. ", "I never saw the boxes. "]
    searches.of(pages(texts))
    for number in range(10):
        searches.of(pages([f"I have {number} cats."]))
    searched.clear()
    searches.of(pages([texts[0], "I saw the boxes. ", *texts[2:]]))
    assert {seeker.section for _, seeker in searched} == {3}
