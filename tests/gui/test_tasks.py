"""Three people's whole tasks."""

import json

import docx

from telltale import Form
from telltale_app.cli import main

WORDING = Form.INTRA_NARRATIONAL
STEADY = "I rowed out at dawn and hauled the pots. I sold the catch at the quay and mended two nets before dark.\n\n"
UNSURE = "I don't remember how the boat came loose. Maybe I tied it badly.\n\n"


def novel(chapters, sentences=20):
    return "".join(
        f"Chapter {number}\n\n"
        + "".join(f"Day {number}-{day}. {STEADY}" for day in range(sentences))
        + UNSURE * (number == 2)
        for number in range(1, chapters + 1)
    )


def test_an_applicant_polishes_a_cover_letter_kept_in_word(writer, tmp_path):
    letter, word = tmp_path / "letter.docx", docx.Document()
    paragraph = word.add_paragraph("I think I ")
    paragraph.add_run("doubled").bold = True
    paragraph.add_run(" our sales. I sort of ran the shop, and I trained the six people who work there today.")
    word.save(letter)
    original = letter.read_bytes()

    writer.open(letter)
    writer.qtbot.keyClicks(writer.window.toolbar.kind, "Cover")
    writer.wait()
    assert "employer" in writer.window.checker.shown.marks[0].explanation
    writer.press("F8")
    writer.press("Return")
    writer.wait()
    assert writer.panel.verdicts[WORDING].headline.text() == "Sounds steady: only 1 hedge"
    writer.will_name(tmp_path / "corrected.docx")
    writer.press("Ctrl+S")
    writer.will_name(tmp_path / "comments.docx")
    writer.choose("Word document with comments")

    corrected = docx.Document(tmp_path / "corrected.docx").paragraphs[0]
    assert corrected.text.startswith("I doubled our sales.")
    assert [run.text for run in corrected.runs if run.bold] == ["doubled"]
    assert any("sort of" in each.text for each in docx.Document(tmp_path / "comments.docx").comments)
    assert letter.read_bytes() == original


def test_an_editor_follows_a_narrator_through_a_novel(launch, tmp_path):
    (tmp_path / "novel.md").write_text(novel(3))
    writer = launch(tmp_path / "novel.md")
    writer.qtbot.keyClicks(writer.window.toolbar.kind, "Fiction")
    writer.wait()
    card, plot = writer.panel.verdicts[WORDING], writer.window.page.profile
    assert card.headline.text().startswith("A low rate")

    writer.click(plot, pos=plot.column_of(1).center().toPoint())
    assert writer.editor.textCursor().block().text() == "Chapter 2"
    assert "I don't remember" in card.explanation.text()

    writer.will_name(tmp_path / "report.html")
    writer.choose("Report as a web page")
    assert "Chapter 2" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_long_text_arrives_in_parts_and_can_be_stopped(launch, tmp_path, monkeypatch):
    monkeypatch.setattr("telltale_app.gui.state.live_check._SECONDS_TO_FIRST_PARTIAL_REPORT", 0)
    (tmp_path / "novel.txt").write_text(novel(60))
    writer = launch(tmp_path / "novel.txt")
    writer.until(writer.window.status.stop.isVisible)
    writer.click(writer.window.status.stop)
    assert "for the first" in writer.panel.notes.text()
    assert not writer.window.status.progress.isVisible()
    writer.choose("JSON")
    assert "has not finished" in writer.news


def test_an_analyst_checks_a_sheet_of_reviews_and_then_a_debate(writer, tmp_path, capsys):
    sheet = tmp_path / "reviews.csv"
    sheet.write_text(f"Stars;Comment\n5;{STEADY.strip()}\n1;{UNSURE.strip()}\n", encoding="utf-8-sig")
    assert main(["batch", str(sheet), "--text-column", "Comment"]) == 0
    reports = map(json.loads, capsys.readouterr().out.splitlines())
    assert [each["verdicts"][WORDING]["label"] for each in reports] == ["none", "verbal_tics"]

    writer.paste(f"ROSA: {STEADY}IVAN: {UNSURE}ROSA: {STEADY}IVAN: I went home.")
    headlines = []
    for _ in range(2):
        writer.panel.parts.chooser.setFocus()
        writer.press("Down")
        headlines.append(
            (writer.panel.parts.chooser.currentText(), writer.panel.verdicts[WORDING].headline.text()[:13])
        )
    assert headlines == [("ROSA", "Sounds steady"), ("IVAN", "May raise dou")]
