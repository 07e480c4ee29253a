import random
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from telltale.text.outline import SECTION_WORDS
from telltale.text.parsed import parse
from telltale.text.prose import INVISIBLE, Role, Stretch, as_prose
from telltale.text.ranges import Range, group
from telltale.text.sentences import sentences, windows
from telltale.text.speech import speeches
from telltale.text.words import words

PIECES = [
    *"\"'“”’.,?`<>[]()«»—:",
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
    "B: ",
    "\u00ad",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=80).map("".join)


@given(texts)
def test_prose_keeps_every_offset(text):
    assert len(as_prose(text)) == len(text)


@given(texts)
def test_sentences_hold_every_word_once_and_in_order(text):
    prose = as_prose(text)
    ranges = [each.range for each in sentences(prose)]
    assert all(first.end <= second.start for first, second in pairwise(ranges))
    assert "".join("".join(each.of(prose).split()) for each in ranges) == "".join(prose.split())


@given(texts)
def test_words_and_quotations_lie_within_the_text(text):
    prose = as_prose(text)
    found = words(prose)
    spans = [*zip(found.starts, found.ends, strict=True), *(each.range for each in speeches(prose))]
    assert all(0 <= start < end <= len(text) for start, end in spans)


@given(st.lists(st.tuples(st.integers(1, 40), st.integers(0, 9)), min_size=1, max_size=60))
def test_groups_cover_everything_and_fit_the_limit(items):
    sizes, gaps = zip(*items, strict=True)
    groups = group(sizes, gaps[:-1], 100)
    assert [size for members in groups for size in sizes[members]] == list(sizes)
    assert all(sum(sizes[members]) <= 100 for members in groups)


@given(texts)
def test_every_word_of_a_section_is_found_at_its_place_in_the_text(text):
    for place in parse(text).places:
        for start, end in zip(*words(place.section.prose)[1:], strict=True):
            found = place.locate(start, end).of(text)
            assert found.translate(dict.fromkeys(map(ord, INVISIBLE))) == place.section.text[start:end]


def test_chapters_become_sections_with_their_names():
    chapter = "I walked to the quay and counted the boats. " * 70
    assert parse(f"Chapter 1\n\n{chapter}\n\nChapter 2: The Tide\n\n{chapter}").names == [
        "Chapter 1",
        "Chapter 2: The Tide",
    ]
    declared = [Stretch(Role.HEADING, Range(len(chapter) + 2, len(chapter) + 10))]
    assert parse(f"{chapter}\n\nThe Tide\n\n{chapter}", stretches=declared).names == [None, "The Tide"]


def test_a_declared_quotation_is_anothers_and_an_unread_stretch_is_blank():
    stretches = [Stretch(Role.QUOTATION, Range(5, 11)), Stretch(Role.UNREAD, Range(12, 16))]
    (section,) = parse("A\u00adb. Maybe. Page 2.", stretches=stretches).sections
    assert [each.of(section.text) for each in section.others] == ["Maybe."]
    assert section.prose == "Ab. Maybe.      2."


def test_a_paragraph_without_a_full_stop_is_still_divided():
    sections = parse("and then I walked on " * 600).sections
    assert len(sections) == 3
    assert max(sum(each.words for each in run) for s in sections for run in windows(s.sentences, 150)) <= 150


def test_an_edit_moves_no_distant_bound_and_no_section_is_a_scrap():
    draws = random.Random(1)

    def paragraph():
        return " ".join("".join(draws.choices("aeinrst", k=5)) for _ in range(draws.randint(5, 200))) + "."

    paragraphs = [paragraph() for _ in range(300)]
    before = parse("\n\n".join(paragraphs)).sections
    assert all(250 < len(each.prose.split()) < SECTION_WORDS + 200 for each in before)
    for place in range(0, 300, 20):
        after = parse("\n\n".join([*paragraphs[:place], paragraph(), *paragraphs[place:]])).sections
        assert len(set(after) - set(before)) <= 4


def test_headings_in_a_review_do_not_make_it_a_transcript():
    assert not parse("Pros: near the station.\nCons: thin walls.\nPros: good tea.\nCons: no lift.").is_transcript


def test_a_sentence_may_end_in_me_or_in_a_shout():
    text = "Ask Mr. Li about me. He was there!!! I saw him."
    assert [each.range.of(text) for each in sentences(text)] == [
        "Ask Mr. Li about me.",
        "He was there!!!",
        "I saw him.",
    ]
