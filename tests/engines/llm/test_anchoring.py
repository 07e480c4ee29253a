import pytest
from hypothesis import given
from hypothesis import strategies as st

from telltale.text.anchoring import Anchors
from telltale.text.prose import as_prose
from telltale.text.ranges import Range

WORDS = st.lists(st.sampled_from(["we", "think", "so", "café", "rain", "Tea"]), min_size=1, max_size=12)
GAPS = st.sampled_from([" ", "  ", "\n", "\r\n", "\u00a0", ", ", ". ", " 🍕 ", " — "])


def anchors(text):
    return Anchors(as_prose(text), Range(0, len(text)))


@given(WORDS, st.data())
def test_a_quotation_lands_on_the_occurrence_that_its_context_names_however_it_is_respelled(words, data):
    first = data.draw(st.integers(0, len(words) - 1))
    last = data.draw(st.integers(first, len(words) - 1))
    text, starts = "🍕 Start ", []
    for number, word in enumerate(words):
        starts.append(len(text))
        text += f"{word}{data.draw(GAPS)}" + "marker " * (number == last)
    quote = " ".join(words[first : last + 1]).upper()
    span = anchors(text).find(f"“{quote}…”", f"{quote} marker")
    assert span == Range(starts[first], starts[last] + len(words[last]))


@given(WORDS, WORDS, WORDS)
def test_whatever_is_placed_has_the_words_of_the_quotation(words, quote, context):
    text = " ".join(words)
    span = anchors(text).find(" ".join(quote[:2]), " ".join(context))
    assert span is None or span.of(text).split() == quote[:2]


@given(st.text(), st.text(max_size=5), st.text())
def test_no_text_or_quotation_gives_a_span_outside_the_text(text, quote, context):
    span = anchors(text + quote).find(quote, context)
    assert span is None or 0 <= span.start < span.end <= len(text + quote)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("I think in pictures. It is fair, I think.", "I think"),
        ("She was dismayed.", "may"),
        ("Pick a sort\n\nOf course.", "sort of"),
        ("Well... fine.", "..."),
        ("Fine.", ""),
    ],
)
def test_a_quotation_with_no_certain_place_is_not_placed(text, quote):
    assert anchors(text).find(quote) is None


def test_a_contraction_that_the_model_spelled_out_is_found():
    text = "Well, I don’t know."
    assert anchors(text).find("I do not know").of(text) == "I don’t know"
