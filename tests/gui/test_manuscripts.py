"""A book in the window: its profile, its chapters and its facts."""

import re

import pytest
from PySide6.QtCore import Qt

from telltale import Form


def open_as(writer, text, kind):
    writer.paste(text)
    writer.window.toolbar.kind.activated.emit(writer.window.toolbar.kind.findText(kind))
    writer.wait()


def click_row(writer, view, words):
    model = view.model()
    rows = (model.index(number) for number in range(model.rowCount()))
    index = next(each for each in rows if words in each.data(Qt.ItemDataRole.AccessibleTextRole))
    view.scrollTo(index)
    writer.click(view.viewport(), pos=view.visualRect(index).center())


def test_the_chapter_that_stands_out_is_a_click_from_its_words_and_its_marks(writer, books):
    open_as(writer, books["calm"], "Fiction")
    card, report = writer.panel.narrator, writer.window.checker.shown.view.report
    assert card.headline.text() == f"{report.rate:.1f} tics per 100 words"
    assert writer.panel.parts.chooser.currentText() == "All 6 chapters (6 sections)"

    writer.click(card.rows[0].quotations.buttons[0])
    assert writer.selected == report.chapters[3].contrast.evidence[0].quote
    writer.click(card.rows[0].name)
    assert writer.panel.parts.chooser.currentText() == writer.editor.textCursor().block().text() == "Chapter 4"
    assert writer.panel.marks.model().rowCount() == report.chapters[3].tics
    assert card.headline.text() == f"{report.chapters[3].rate:.1f} tics per 100 words"

    profile = writer.window.page.profile
    writer.click(profile, pos=profile.column_of(3).center().toPoint())
    assert writer.panel.marks.model().rowCount() == len(report.findings)


def test_the_profile_can_be_put_away_and_goes_when_the_book_does(writer, books):
    open_as(writer, books["calm"], "Fiction")
    for is_shown in (False, True):
        writer.choose("The profile")
        assert writer.window.page.profile.isVisible() is is_shown
    writer.editor.selectAll()
    writer.paste("I rowed out at dawn and hauled the pots.")
    assert not any(each.isVisible() for each in (writer.window.page.profile, writer.panel.narrator, writer.panel.parts))


@pytest.mark.parametrize("kind", ["Fiction", "Personal essay"])
def test_a_book_fits_a_narrow_window(writer, qtbot, books, kind):
    writer.window.resize(700, 720)
    open_as(writer, books["rant"], kind)
    qtbot.wait(50)
    panel = writer.panel
    assert writer.window.size().toTuple() == (700, 720)
    for each in (writer.window.page.profile, panel.narrator, panel.verdicts[Form.INTER_TEXTUAL]):
        assert each.width() >= each.minimumSizeHint().width()
        assert each.mapTo(writer.window, each.rect().topRight()).x() < 700
    tabs = panel.lists.tabBar()
    assert tabs.tabRect(tabs.count() - 1).right() <= panel.filter.x()


def test_a_fact_is_a_click_from_its_place(writer):
    writer.paste("Zoë 🙂 hired me. I lead a team of nine people. I have worked at the mill for four years.")
    writer.panel.lists.setCurrentWidget(writer.panel.facts)
    click_row(writer, writer.panel.facts, "four years")
    assert "four years" in writer.selected
    click_row(writer, writer.panel.facts, "nine")
    assert "nine" in writer.selected


def test_a_contradictions_card_has_both_sentences_the_reason_and_the_other_chapter(writer, books):
    first, second = "I lead a team of nine people.", "I lead a team of twelve people."
    text = books["calm"].replace("Chapter 1\n\n", f"Chapter 1\n\n{first} ") + second
    open_as(writer, text, "Fiction")
    half = next(each for each in writer.window.checker.shown.view.report.findings if each.related)
    click_row(writer, writer.panel.marks, half.quote)
    assert [box.toPlainText() for box in writer.card.boxes] == [first, second]
    assert [each.text() for each in writer.card.captions if each.isVisible()] == ["Here", "Later, in Chapter 6"]
    assert {"nine", "twelve"} <= {*re.findall(r"\w+", writer.card.reason.text())}


def test_the_card_on_two_long_sentences_keeps_its_buttons_in_a_small_window(writer, qtbot, books):
    writer.window.resize(700, 720)
    tail = ", and we work " + "in the long shed by the river and " * 6 + "on the quay."
    open_as(
        writer, f"{books['calm']}I lead a team of nine people{tail} I lead a team of twelve people{tail}", "Fiction"
    )
    half = next(each for each in writer.window.checker.shown.view.report.findings if each.related)
    writer.window.marks.show(half, False)
    qtbot.wait(50)
    for each in (*writer.card.boxes, writer.card.keep):
        assert each.visibleRegion().boundingRect() == each.rect()
