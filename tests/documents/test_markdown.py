import pytest
from hypothesis import given
from hypothesis import strategies as st

from telltale.text.prose import HIDDEN, as_prose


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("---\ntitle: Maybe\n---\nSure.", "Sure."),
        ("+++\ntitle = 'Maybe'\n+++\nSure.", "Sure."),
        ("A\n\n```py\nmaybe\n\nmaybe\n```\nB", "A B"),
        ("A\n\n~~~\nmaybe\n~~~\nB", "A B"),
        ("A\n````\n```\nmaybe\n```\n````\nB", "A B"),
        ("A\n\n    x = maybe(y)\n    perhaps\n\nB", "A B"),
        ("A\n\n    $ maybe --help\nB", "A B"),
        ("I&nbsp;guess", "I guess"),
        ("A `maybe` and ``a ` maybe`` B", "A and B"),
        ('I [guess](maybe_(not).md "Perhaps") so', "I guess so"),
        ("[I guess](https://example.com/maybe), yes", "I guess , yes"),
        ("A ![maybe a cat](maybe.png) B", "A B"),
        ("A\n\n[1]: ./maybe.md\n", "A"),
        ('I <em class="maybe">guess</em> so<br/>', "I guess so"),
        ("A <!-- maybe\nnot --> <code>maybe</code> <https://example.com/maybe> B", "A B"),
    ],
)
def test_code_and_markup_are_not_prose(source, words, line_end):
    assert as_prose(source.replace("\n", line_end)).replace(HIDDEN, "").split() == words.split()


@pytest.mark.parametrize(
    "text",
    [
        "---\nI guess it began here.\n---\n",
        "One.\n\n~~~\n\nMaybe two.\n\n~~~\n\nThree.",
        "One.\n~~~\nMaybe two.\n~~~\nThree.",
        "I think x<y and maybe z>w. I <3 it.",
        "I don`t know and I can`t say.",
        "He [maybe] (I guess) left.",
        "[Edit]: maybe",
        "```\nI guess this never closes.",
        "    I guess an indented paragraph is prose.",
    ],
)
def test_prose_that_looks_like_markup_is_kept(text):
    assert as_prose(text) == text


@given(st.lists(st.sampled_from([*'`~<>[]()!\n\r a="', "```\n", "---\n", "<!--", "-->", "<b>", "a: "])).map("".join))
def test_what_is_not_blanked_stays_in_its_place(text):
    assert all(new in (old, " ", "\n", HIDDEN) for old, new in zip(text, as_prose(text), strict=True))


def test_a_finding_in_markdown_has_the_offsets_of_the_source(read, engine):
    text = read("post.md", b"---\ntitle: maybe\n---\nSee [this](maybe.md). It is `maybe` fine, I guess.").text
    assert [text[each.start : each.end] for each in engine.analyze(text).findings] == ["I guess"]
