"""Fixing, dismissing, and the comforts of an editor."""

import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel

from telltale import Form
from telltale.taxonomy import Family
from telltale_app.gui.theme import DARK, DASHES, LIGHT, current_theme

DRAFT = "🙂 I think we saved a week. I sort of ran the team, and I wrote the plan that the board approved in June."
RANT = (
    "I hate them all, I am shaking with rage, I want to scream until the walls fall down! "
    "I cannot bear it, I cannot sleep, I am losing my mind!"
)


def test_a_fix_is_one_click_and_one_undo_step_and_the_card_shows_the_gain(writer):
    writer.paste(DRAFT)
    writer.press("F8")
    writer.click(writer.card.apply)
    writer.wait()
    assert writer.editor.text().startswith("🙂 We saved a week.")
    assert writer.panel.verdicts[Form.INTRA_NARRATIONAL].change.text() == "Since opened: hedges 2 → 1"
    writer.press("Ctrl+Z")
    assert writer.editor.text() == DRAFT


def test_a_fix_lands_in_the_right_place_before_the_next_analysis(writer):
    writer.paste(DRAFT)
    writer.type("Hello. ", at=0)
    writer.press("Shift+F8")
    writer.press("Return")
    assert writer.editor.text() == "Hello. " + DRAFT.replace("sort of ", "")


def test_a_fix_is_not_made_on_words_that_were_typed_since(writer):
    rest = " I wrote the plan that the board approved in June, and I ran the team of six that carried it out by May."
    writer.paste(f"Sorry to bother you.{rest}")
    writer.type(" on a Sunday", at=len("Sorry to bother you"))
    typed = writer.editor.text()
    writer.click(writer.answer.priorities[0].act)
    assert (writer.editor.text(), "have changed" in writer.window.status.news.text()) == (typed, True)
    writer.press("F8")
    assert (writer.card.difference.isVisible(), writer.card.boxes[0].toPlainText()) == (
        False,
        typed.removesuffix(rest),
    )


def test_find_takes_straight_and_curly_marks_alike_and_all_else_literally(writer):
    writer.paste('I don’t (say) “no”. I DON\'T (say) "no". I dont say no.')
    bar = writer.window.page.find_bar
    bar.wanted.setText('don\'t (say) "no"')
    bar.replacement.setText("agree")
    bar.replace_all()
    assert writer.editor.text() == "I agree. I agree. I dont say no."


def test_two_windows_do_not_lose_each_others_preferences(launch):
    first, second = launch(), launch()
    second.choose("Dark")
    first.choose("Zoom in")
    now = launch().window.store.now
    assert (now.appearance, now.zoom) == ("dark", 1)


def test_shift_and_enter_make_an_ordinary_line_break(writer):
    writer.press("Shift+Return")
    assert writer.editor.text() == "\n"


def test_a_verdict_can_be_dismissed_and_the_papers_names_are_a_setting(writer):
    writer.paste(RANT)
    card = writer.panel.verdicts[Form.INTER_TEXTUAL]
    assert "madman" not in card.headline.text()
    writer.choose("The paper’s names")
    assert "madman" in card.headline.text()
    writer.click(card.opener)
    writer.click(card.dismiss)
    assert (card.headline.text(), card.restore.isVisible()) == ("Dismissed", True)


def test_own_phrases_are_flagged_until_they_are_removed(writer, qtbot):
    writer.paste("At the end of the day (really) I wrote the plan.")
    writer.choose("Your own phrases")
    qtbot.keyClicks(writer.dialog.phrase, "end of the DAY (really)")
    writer.click(writer.dialog.add)
    writer.until(lambda: writer.highlights == ["end of the day (really)"])
    writer.click(writer.dialog.remove)
    writer.until(lambda: writer.highlights == [])
    assert writer.dialog.list.count() == 0


def test_find_goes_round_and_replace_all_is_one_undo_step(writer, qtbot):
    writer.paste("Tea, more tea, and TEA.")
    bar = writer.window.page.find_bar
    writer.press("Ctrl+F")
    qtbot.keyClicks(bar.wanted, "tea")
    writer.press("Return")
    assert writer.selected == "Tea"
    bar.replacement.setText("iced tea")
    bar.replace()
    assert (writer.editor.text(), writer.selected) == ("iced tea, more tea, and TEA.", "tea")
    bar.replace_all()
    assert (writer.editor.text(), bar.outcome.text()) == ("iced iced tea, more iced tea, and iced tea.", "3 replaced")
    writer.press("Esc")
    writer.press("Ctrl+Z")
    assert writer.editor.text() == "iced tea, more tea, and TEA."


def test_zoom_and_appearance_are_remembered(launch):
    first = launch()
    size = first.editor.font().pointSize()
    first.press("Ctrl+=")
    first.choose("Dark")
    assert (launch().editor.font().pointSize(), current_theme()) == (size + 1, DARK)


def test_damaged_preferences_are_set_aside_with_a_message(launch, home):
    home.mkdir()
    (home / "preferences.json").write_text("{")
    assert "is damaged" in launch().news
    assert [each.read_text() for each in home.glob("preferences.json*")] == ["{"]


def test_the_guide_names_marks_strengths_and_forms(writer):
    writer.press("F1")
    shown = {each.text() for each in writer.dialog.findChildren(QLabel)}
    assert {"Hedging", "Apology", "Strength", "Wording", "Other voices", "Persona"} <= shown


def contrast(ink, paper):
    def luminance(colour):
        red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour.getRgbF()[:3])
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    darker, lighter = sorted(luminance(QColor(each)) for each in (ink, paper))
    return lighter / darker


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_text_has_contrast_and_no_family_is_told_by_colour_alone(theme):
    def tinted(family):
        tint, page = theme.tint(family), QColor(theme.page).getRgbF()[:3]
        return QColor.fromRgbF(*(p + (t - p) * tint.alphaF() for t, p in zip(tint.getRgbF(), page, strict=False)))

    inks, papers = (theme.text, theme.muted, theme.doubtful), (theme.page, theme.window, theme.raised)
    pairs = [(ink, paper) for ink in inks for paper in (*papers, theme.banner)]
    pairs += [(theme.on_accent, theme.accent), (theme.text, theme.selection)]
    pairs += [(theme.text, tinted(family)) for family in (*Family, None)]
    pairs += [(theme.ink(family), theme.page) for family in Family] + [(theme.muted, theme.removed)]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []
    assert len(set(DASHES.values())) == len(Family)
