"""From a paste to a verdict."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QListView,
    QPlainTextEdit,
    QToolTip,
)

from telltale import Form
from telltale_app.gui.highlights import QtOffsets

WORDING = Form.INTRA_NARRATIONAL
REVIEW = (
    "🛎️🧳 We stayed two nights.\r\nI guess the room was clean, and maybe the towels were new. "
    "I don’t remember the number of the room, but we had a view of the station."
)


def test_a_paste_gets_highlights_and_three_verdicts(writer):
    assert writer.panel.welcome.isVisible()
    writer.paste(REVIEW)
    assert writer.highlights == ["I guess", "maybe", "I don’t remember"]
    assert writer.panel.verdicts[WORDING].headline.text() == "May raise doubts: 2 hedges, 1 memory gap"
    assert all(each.isVisible() and "% sure" in each.confidence.text() for each in writer.panel.verdicts.values())
    assert "spelling, grammar or truth" in writer.panel.footnote.text()
    assert writer.window.status.counts.text() == "33 words"


def test_every_sample_opens_and_has_findings(writer):
    for sample in writer.panel.welcome.samples:
        writer.click(sample)
        writer.wait()
        assert writer.highlights
        writer.choose("New")


def test_evidence_selects_its_words_even_after_an_edit(writer):
    writer.paste(REVIEW)
    quotation = writer.panel.verdicts[WORDING].quotations.buttons[0]
    writer.type("Well. ", at=0)
    writer.click(writer.panel.verdicts[WORDING].opener)
    writer.click(quotation)
    assert writer.selected in ("I guess", "maybe", "I don’t remember")
    assert writer.selected in quotation.accessibleName()


def test_hovering_explains_a_highlight(writer, qtbot):
    writer.paste(REVIEW)
    viewport = writer.editor.viewport()
    words = writer.editor.outline_of(next(iter(writer.editor.marks))).translated(-viewport.pos())
    point = words.center() + QPoint(9, 0)
    QApplication.sendEvent(viewport, QHelpEvent(QEvent.Type.ToolTip, point, viewport.mapToGlobal(point)))
    assert ("Hedging" in QToolTip.text(), writer.card.isVisible()) == (True, False)


def test_the_keyboard_walks_through_the_findings_without_changing_the_text(writer):
    writer.paste(REVIEW)
    text, seen = writer.editor.text(), []
    for _ in range(4):
        writer.press("F8")
        seen.append((writer.selected, writer.card.title.text()))
    assert [words for words, _ in seen] == ["I guess", "maybe", "I don’t remember", "I guess"]
    assert seen[2][1] == "Memory gap"
    writer.press("X")
    writer.press("Esc")
    assert (writer.editor.text(), writer.editor.hasFocus(), writer.card.isVisible()) == (text, True, False)


def test_tab_leaves_the_text_and_reaches_the_findings(writer):
    writer.paste(REVIEW)
    for _ in range(40):
        if not writer.panel.marks.hasFocus():
            writer.press("Tab")
    writer.press("Down")
    assert writer.selected == "maybe"


def test_a_filter_hides_a_kind_and_keeps_its_count(writer):
    writer.paste(REVIEW)
    writer.panel.filter.menu().aboutToShow.emit()
    writer.choose("Hedging\t2")
    assert (writer.highlights, writer.answer.count.text()) == (["I don’t remember"], "3 marks")
    assert writer.panel.marks.model().rowCount() == 1


def test_analysis_touches_neither_undo_nor_the_modified_flag(writer, tmp_path):
    (tmp_path / "note.txt").write_text("I guess so. ")
    writer.open(tmp_path / "note.txt")
    writer.wait()
    assert not (writer.window.isWindowModified() or writer.editor.document().isUndoAvailable())
    writer.type("Maybe not.", at=12)
    writer.wait()
    writer.press("Ctrl+Z")
    writer.wait()
    assert (writer.editor.text(), writer.window.isWindowModified()) == ("I guess so. ", False)


def test_highlights_move_with_their_words_and_a_stale_result_is_dropped(writer):
    writer.paste("Maybe it rained.")
    seen = []
    writer.window.checker.changed.connect(lambda shown: seen.append(shown.view.report.text))
    writer.type("One. ", at=0)
    writer.press("F5")  # An analysis starts, and the text changes under it.
    writer.type("Two. ", at=0)
    assert writer.highlights == ["Maybe"]
    writer.wait()
    assert (seen, writer.highlights) == (["Two. One. Maybe it rained."], ["Maybe"])


def test_a_selection_is_checked_alone_and_follows_edits(writer):
    writer.paste(REVIEW)
    writer.editor.select_words(0, "I don’t remember the number of the room")
    writer.press("Ctrl+E")
    writer.wait()
    writer.type("Maybe. ", at=0)
    writer.wait()
    assert writer.highlights == ["I don’t remember"]
    assert "selection alone" in writer.panel.notes.text()
    writer.click(writer.panel.whole)
    writer.wait()
    assert len(writer.highlights) == 4


def test_under_a_notice_nothing_is_judged_and_the_reason_is_given(writer):
    writer.paste("I liked it.")
    card = writer.panel.verdicts[Form.INTER_TEXTUAL]
    assert (card.headline.text(), writer.answer.headline.text()) == ("Not judged", "Not judged")
    assert "short" in card.explanation.text()


def test_markup_in_the_text_stays_text_and_every_control_has_a_name(writer):
    writer.paste("Sorry to bother you, but A&B is <3 &lt; me. " + REVIEW)
    writer.press("F8")
    assert "A&B is <3 &lt; me." in QTextDocumentFragment.fromHtml(writer.card.difference.text()).toPlainText()
    labels = [each for each in writer.window.findChildren(QLabel) if each.text() and each is not writer.card.difference]
    assert {each.textFormat() for each in labels} == {Qt.TextFormat.PlainText}
    kinds = (QAbstractButton, QComboBox, QLineEdit, QListView, QPlainTextEdit)
    controls = [each for kind in kinds for each in writer.window.findChildren(kind) if each.isVisible()]
    assert [each for each in controls if not each.accessibleName()] == []


def test_a_paste_past_the_limit_is_refused(writer, monkeypatch):
    writer.paste(REVIEW)
    monkeypatch.setattr("telltale_app.gui.editor.MAX_CHARACTERS", 200)
    text = writer.editor.text()
    QApplication.clipboard().setText("x" * 100)
    writer.press("Ctrl+V")
    assert (writer.editor.text(), "limit" in writer.news) == (text, True)


@pytest.mark.parametrize("origin", [0, 7])
@given(st.text("a🙂é\n", max_size=20))
def test_offsets_match_utf_16(origin, text):
    offsets = QtOffsets(text, origin)
    for offset in range(len(text) + 1):
        position = origin + len(text[:offset].encode("utf-16-le")) // 2
        assert (offsets.to_qt(offset), offsets.from_qt(position)) == (position, offset)
