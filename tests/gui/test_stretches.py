"""What a file says is a heading or a quotation stays one while the text is edited."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from telltale.text.prose import Role, Stretch
from telltale.text.ranges import Range
from telltale_app.gui.state.stretches import Stretches

QUOTATION = "I guess we lost your bag."
TEXT = f"They wrote to me:\n\n{QUOTATION}\n\nMaybe they did."
STRETCHES = [Stretch(Role.QUOTATION, Range(TEXT.index(QUOTATION), TEXT.index(QUOTATION) + len(QUOTATION)))]


def quoted_after(*versions):
    stretches = Stretches()
    stretches.set(TEXT, STRETCHES)
    return [[span.of(text) for _, span in stretches.of(text)] for text in versions][-1]


@pytest.mark.parametrize(
    ("old", "new", "quoted"),
    [
        ("They", "In May they", [QUOTATION]),
        ("e", "E", ["I guEss wE lost your bag."]),
        ("bag.", "bag. Sorry.", [f"{QUOTATION} Sorry."]),
        ("I guess", "Well, I guess", [f"Well, {QUOTATION}"]),
        ("bag.", "bag.\n\nI was cross.", [QUOTATION]),
        ("bag.", "bag.\nI was cross.", [QUOTATION]),
        (":\n\n", ":\n\nIt was short.\n\n", [QUOTATION]),
        ("\n", "\r\n", [QUOTATION]),
        (f"{QUOTATION}\n\n", "", []),
    ],
)
def test_a_stretch_follows_an_edit(old, new, quoted):
    assert quoted_after(TEXT.replace(old, new)) == quoted


@given(st.lists(st.tuples(st.integers(0, 70), st.integers(0, 9), st.text("ab \n", max_size=5)), max_size=5))
def test_a_stretch_stays_inside_the_text_and_undo_restores_it(edits):
    stretches, text = Stretches(), TEXT
    stretches.set(text, STRETCHES)
    for start, removed, added in edits:
        text = text[:start] + added + text[start + removed :]
        assert all(0 <= span.start < span.end <= len(text) for _, span in stretches.of(text))
    assert stretches.of(TEXT) == tuple(STRETCHES)


def test_a_quotation_is_not_the_narrators_after_an_edit_in_a_selection_or_in_a_recovered_draft(launch, home):
    writer = launch()
    writer.editor.load(TEXT, STRETCHES)
    writer.type("So. ", at=0)
    writer.wait()
    assert writer.highlights == ["Maybe"]
    writer.editor.select_words(0, TEXT[9:])
    writer.press("Ctrl+E")
    writer.wait()
    assert writer.highlights == ["Maybe"]

    writer.until(lambda: list(home.glob("drafts/*.json")))
    (home / "drafts" / "orphan.json").write_bytes(next(home.glob("drafts/*.json")).read_bytes())
    recovered = launch()
    recovered.wait()
    assert recovered.highlights == ["Maybe"]
