from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from telltale.text import segments
from telltale.text.outline import outline
from telltale.text.prose import as_prose
from telltale.text.ranges import group
from telltale.text.speech import muted_speech
from telltale.text.words import words

PIECES = [
    *"\"'“”’.,?`<>[]()",
    " ",
    " ",
    "\n",
    "\r\n",
    "\n\n",
    "I",
    "don't",
    "Mr. Li",
    "🙂",
    "İ",
    "said",
    "\u00a0",
    "A: ",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=80).map("".join)


@given(texts)
def test_prose_keeps_every_offset(text):
    assert len(as_prose(text)) == len(text)


@given(texts)
def test_sentences_hold_every_word_once_and_in_order(text):
    prose = as_prose(text)
    ranges = [each.range for each in segments.sentences(prose)]
    assert all(first.end <= second.start for first, second in pairwise(ranges))
    assert "".join("".join(each.of(prose).split()) for each in ranges) == "".join(prose.split())


@given(texts)
def test_words_and_quotations_lie_within_the_text(text):
    prose = as_prose(text)
    found = words(prose)
    spans = [*zip(found.starts, found.ends, strict=True), *muted_speech(prose)]
    assert all(0 <= start < end <= len(text) for start, end in spans)


@given(st.lists(st.tuples(st.integers(1, 40), st.integers(0, 9)), min_size=1, max_size=60))
def test_groups_cover_everything_and_fit_the_limit(items):
    sizes, gaps = zip(*items, strict=True)
    groups = group(sizes, gaps[:-1], 100)
    assert [size for members in groups for size in sizes[members]] == list(sizes)
    assert all(sum(sizes[members]) <= 100 for members in groups)


def test_chapters_become_sections_with_their_names():
    chapter = "I walked to the quay and counted the boats. " * 70
    names = [each.name for each in outline(f"Chapter 1\n\n{chapter}\n\nChapter 2: The Tide\n\n{chapter}")]
    assert names == ["Chapter 1", "Chapter 2: The Tide"]


def test_a_paragraph_without_a_full_stop_is_still_divided():
    sections = outline("and then I walked on " * 600)
    assert len(sections) == 3
    assert max(sum(each.words for each in window) for s in sections for window in s.windows) <= segments.WINDOW_WORDS


def test_headings_in_a_review_do_not_make_it_a_transcript():
    review = "Pros: near the station.\nCons: thin walls.\nPros: good tea.\nCons: no lift."
    assert [each.speaker for each in outline(review)] == [None]
