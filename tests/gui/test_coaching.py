"""From a doubtful draft to one that can be sent."""

from dataclasses import replace
from threading import Event

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QToolButton

from telltale import Finding, Fix, Form, Habit, HabitMark, Kind, Quotation, Tic
from telltale.coach.difference import Difference, sentence_around
from telltale.coach.summary import summarise
from telltale.engines.builtin.engine import BuiltinEngine
from telltale.text.ranges import Range

APOLOGY, SHRINKING = "Sorry to bother you", "I just wanted to apply"
FACTS = "I have run the night shift for three years. I cut late orders from 9% to 2%. I have led it since 2016."
LETTER = f"Dear team, 🙂\n\n{APOLOGY}. {SHRINKING} for the post.\n\n{FACTS}"


def place(words):
    return Quotation(LETTER.index(words), LETTER.index(words) + len(words), words)


def show(writer, findings=(), habits=(), strengths=(), **more):
    """Put a report with just these marks on screen."""
    report = replace(writer.window.checker.shown.view.report, findings=findings, habits=habits, **more)
    report = replace(report, strengths=strengths)
    writer.window.checker.take_deep_read(replace(report, summary=summarise(report)), True)


def half(words, other):
    at = place(words)
    return Finding(Tic.INCONSISTENCY, at.start, at.end, words, "They differ.", (place(other),), question="Which?")


def priority(writer, words):
    return next(each for each in writer.answer.priorities if words in each.quote.accessibleName() and each.isVisible())


def choose_kind(writer, name):
    box = writer.window.toolbar.kind
    box.activated.emit(box.findText(name))
    if writer.editor.text():
        writer.wait()


@pytest.fixture
def applicant(writer):
    writer.paste(LETTER)
    return writer


def test_the_answer_moves_with_cut_and_keep_and_undo_takes_them_back_in_order(applicant):
    answer = applicant.answer
    assert answer.headline.text().startswith("Needs")
    applicant.click(priority(applicant, APOLOGY).act)
    applicant.wait()
    cut = applicant.editor.text()
    assert (cut, "down from" in answer.count.text()) == (LETTER.replace(f"{APOLOGY}. ", ""), True)

    show(applicant, habits=applicant.window.checker.shown.view.report.habits[:1])
    applicant.click(priority(applicant, SHRINKING).keep)
    assert (answer.headline.text(), applicant.highlights) == ("Ready to send, 1 kept", [])
    applicant.click(answer.copy)
    assert QApplication.clipboard().text() == cut

    applicant.editor.setFocus()
    applicant.press("Ctrl+Z")
    assert (applicant.editor.text(), applicant.highlights) == (cut, [SHRINKING])
    applicant.press("Ctrl+Z")
    assert applicant.editor.text() == LETTER


def test_keep_stays_with_its_file_and_ignore_holds_in_every_text(launch, tmp_path):
    (letter := tmp_path / "letter.txt").write_text(LETTER, encoding="utf-8")
    first = launch(letter)
    first.wait()
    first.click(priority(first, APOLOGY).keep)
    first.click_on(SHRINKING)
    first.card.ignore_phrase.trigger()
    assert first.window.status.dismissed.text() == "1 kept, 1 ignored"

    other = launch()
    other.paste(LETTER)
    assert (APOLOGY in other.highlights, SHRINKING in other.highlights) == (True, False)
    again = launch(letter)
    again.wait()
    assert APOLOGY not in again.highlights
    again.click(again.window.status.dismissed)
    again.dialog.list.selectAll()
    again.click(again.dialog.remove)
    assert again.highlights[:2] == [APOLOGY, SHRINKING]


def test_enter_never_dismisses_and_a_key_after_keep_deletes_nothing(applicant):
    show(applicant, findings=(half("three years", "since 2016"),))
    applicant.press("F8")
    applicant.press("Return")
    assert (applicant.highlights, applicant.editor.text()) == (["three years"], LETTER)
    applicant.click(applicant.card.keep)
    applicant.click(applicant.window.status.undo)
    assert (applicant.highlights, applicant.selected) == (["three years"], "")


@pytest.mark.parametrize("button", [Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton])
def test_a_click_opens_the_card_with_the_fix_in_its_sentence(applicant, button):
    at = place(SHRINKING)
    fixes = Fix(at.start + 2, at.end, "would like to apply"), Fix(at.start + 2, at.start + 7, "")
    show(applicant, habits=(HabitMark(Habit.MINIMISING, at.start, at.end, SHRINKING, "Too small.", fixes),))
    applicant.click_on(SHRINKING, button)
    card = applicant.card
    assert card.difference.accessibleName() == "Change “just wanted” to “would like”."
    assert "apply for the post." in card.difference.text()
    assert applicant.editor.rect().contains(card.geometry())
    applicant.click(card.another)
    applicant.click(card.apply)
    assert applicant.editor.text() == LETTER.replace("just ", "")


def test_a_question_is_set_apart_from_its_guidance(applicant):
    show(applicant, findings=(replace(half("three years", "2016"), question="Is it so? If it is, keep it."),))
    applicant.click_on("three years")
    card = applicant.card
    assert (card.question.text(), card.guidance.text()) == ("Is it so?", "If it is, keep it.")
    assert card.guidance.isVisible()
    assert card.accessibleDescription().endswith("Is it so? If it is, keep it.")


def test_a_sentence_is_reworded_in_the_card_and_a_stray_click_loses_none_of_it(applicant, qtbot):
    applicant.click_on(SHRINKING)
    applicant.click(applicant.card.reword)
    qtbot.keyClicks(applicant.card.boxes[0], "I am glad to apply")
    applicant.click(applicant.editor.viewport(), pos=QPoint(3, 8))
    assert (applicant.card.isVisible(), applicant.editor.text()) == (False, LETTER)
    applicant.click_on(SHRINKING, Qt.MouseButton.RightButton)
    applicant.press("Return")
    assert applicant.editor.text() == LETTER.replace(SHRINKING, "I am glad to apply")


def test_a_contradiction_shows_both_sentences_and_is_kept_as_one(applicant):
    show(applicant, findings=(half("three years", "since 2016"), half("since 2016", "three years")))
    row = priority(applicant, "“three years” / “since 2016”")
    applicant.click(row.keep)
    assert (applicant.highlights, applicant.answer.headline.text()) == ([], "Ready to send, 1 kept")
    applicant.choose("Undo")

    assert row.act.text() == "Show both"
    applicant.click(row.act)
    first, second = applicant.card.boxes
    assert (first.toPlainText(), second.toPlainText()) == (FACTS.partition(" I cut")[0], "I have led it since 2016.")
    second.insertPlainText("since 2023")
    applicant.click(applicant.card.apply)
    assert applicant.editor.text() == LETTER.replace("2016", "2023")


def test_review_all_is_one_undo_step_and_ends_with_the_text_to_copy(applicant):
    applicant.click(applicant.answer.review_all)
    dialog = applicant.dialog
    assert (APOLOGY in dialog.now.toPlainText(), APOLOGY in dialog.fixed.toPlainText()) == (True, False)
    applicant.click(dialog.skip)
    applicant.click(dialog.back)
    applicant.click(dialog.take)
    assert applicant.editor.text() == LETTER
    applicant.click(dialog.accept_rest)
    applicant.click(dialog.copy)
    fixed = applicant.editor.text()
    assert (APOLOGY in fixed, SHRINKING in fixed, FACTS in fixed) == (False, False, True)
    assert QApplication.clipboard().text() == dialog.final.toPlainText() == fixed
    dialog.reject()
    applicant.choose("Undo")
    assert applicant.editor.text() == LETTER


def test_review_all_on_a_selection_changes_only_what_was_accepted(applicant):
    applicant.editor.select_words(0, LETTER[LETTER.index(APOLOGY) :])
    applicant.press("Ctrl+E")
    applicant.wait()
    applicant.choose("Review all")
    applicant.click(applicant.dialog.take)
    while applicant.dialog.skip.isVisible():
        applicant.click(applicant.dialog.skip)
    assert applicant.editor.text() == LETTER.replace(f"{APOLOGY}. ", "")


def test_the_lists_show_marks_and_strengths_in_their_sentences(applicant):
    show(applicant, findings=(half("three years", "since 2016"),), strengths=(place("from 9% to 2%"),))
    described = Qt.ItemDataRole.AccessibleDescriptionRole
    views = applicant.panel.marks, applicant.panel.strengths
    sentences = [view.model().index(0).data(described) for view in views]
    assert sentences == ["I have run the night shift for three years.", "I cut late orders from 9% to 2%."]
    applicant.panel.lists.setCurrentWidget(views[1])
    applicant.click(views[1].viewport(), pos=QPoint(20, 12))
    assert applicant.selected == "from 9% to 2%"


def test_a_chosen_kind_is_for_one_text_and_a_stored_default_for_all(launch):
    writer = launch()
    box = writer.window.toolbar.kind
    choose_kind(writer, "Post")
    writer.paste(LETTER)
    assert writer.window.checker.shown.view.report.kind is Kind.POST
    writer.editor.selectAll()
    writer.paste(LETTER)
    show(writer, kind=Kind.COMPLAINT)
    assert box.currentText() == "Complaint (detected)"

    writer.choose("Personal essay")
    later = launch()
    later.paste(LETTER)
    choose_kind(later, "Post")
    later.editor.selectAll()
    later.paste(FACTS)
    assert later.window.checker.shown.view.report.kind is Kind.PERSONAL_ESSAY


def test_for_fiction_the_verdicts_lead_and_there_is_no_readiness(applicant):
    explanation = applicant.panel.verdicts[Form.INTER_TEXTUAL].explanation
    assert (applicant.answer.isVisible(), explanation.isVisible()) == (True, False)
    choose_kind(applicant, "Fiction")
    assert (applicant.answer.isVisible(), explanation.isVisible()) == (False, True)


def test_the_rules_mark_while_the_model_is_still_loading(launch, monkeypatch, engine):
    loaded = Event()
    monkeypatch.setattr(BuiltinEngine, "load", lambda: loaded.wait(60) and engine)
    writer = launch()
    writer.editor.load(f"{APOLOGY}. ")
    writer.until(lambda: writer.highlights == [APOLOGY])
    writer.type("I just wanted to ask.", at=len(APOLOGY) + 2)
    writer.until(lambda: writer.highlights == [APOLOGY, "I just wanted to"])
    assert writer.answer.headline.text() == "Reading…"
    loaded.set()
    writer.wait()
    assert writer.answer.headline.text().startswith("Needs")


@pytest.mark.parametrize("width", [700, 1280])
def test_the_answer_the_verdicts_and_the_toolbar_fit_a_small_screen(writer, qtbot, width):
    window = writer.window
    window.resize(width, 720)
    writer.click(writer.panel.welcome.samples[0])
    writer.wait()
    qtbot.wait(50)
    assert window.size().toTuple() == (width, 720)
    for each in (writer.answer, *writer.panel.verdicts.values(), window.toolbar.kind, window.deep_read):
        assert each.visibleRegion().boundingRect() == each.rect()
        assert each.width() >= each.minimumSizeHint().width()


def test_the_buttons_of_a_file_dialog_have_room_for_their_icons(writer):
    dialog = QFileDialog(writer.window, options=QFileDialog.Option.DontUseNativeDialog)
    dialog.show()
    for each in filter(QToolButton.isVisible, dialog.findChildren(QToolButton)):
        assert each.width() >= each.sizeHint().width()
        assert not each.icon().isNull()
    dialog.close()


@pytest.mark.parametrize(
    ("fix", "removed", "added", "is_cut"),
    [(Fix(6, 15, "W"), "I think we", "We", True), (Fix(8, 13, "know"), "think", "know", False)],
)
def test_a_difference_is_in_whole_words_of_one_sentence(fix, removed, added, is_cut):
    difference = Difference.of("Look. I think we won. Then we left.", fix)
    assert (difference.removed, difference.added, difference.is_cut) == (removed, added, is_cut)
    assert difference.before + removed + difference.after == "I think we won."


def test_a_long_sentence_is_offered_whole():
    sentence = "I ran, " * 15 + "and maybe I sat, " * 4 + "and I left."
    text = f"Dear all,\n\n{sentence} It rained."
    assert sentence_around(text, Range(text.index("maybe"), text.index("maybe") + 5)).of(text) == sentence
