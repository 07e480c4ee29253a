import io
import json
import subprocess
import sys

import docx
import pytest

from telltale_app.cli import main

DEBATE = """\
CHAIR: Did you sign the order to close the bridge?
OKORO: I don't remember the day. I guess it was in March, maybe April.
LINDQVIST: I signed my report on the ninth of March.
CHAIR: Did you read it?
OKORO: I read the first page.
LINDQVIST: I delivered it to her office myself.
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "soup.txt").write_text("Good soup, I guess.")
    (tmp_path / "debate.txt").write_text(DEBATE)
    return tmp_path


def test_the_terminal_shows_the_text_with_its_findings(capsys):
    assert main(["check", "soup.txt"]) == 0
    shown = capsys.readouterr().out
    assert "Good soup, [I guess]¹." in shown
    assert "1. Hedging “I guess”" in shown


def test_the_terminal_gives_the_answer_first_and_a_way_out_of_each_mark(folder, capsys, timid):
    (folder / "letter.txt").write_text(timid, encoding="utf-8")
    assert main(["check", "letter.txt", "--kind", "cover_letter"]) == 0
    shown = capsys.readouterr().out
    order = [
        "NEEDS A",
        "Start here",
        "[Sorry to bother you]¹",
        "Fix: Cut “Sorry to bother you”",
        "Ask yourself",
        "WORDING",
    ]
    assert sorted(order, key=shown.index) == order


def test_an_analyst_sees_which_speaker_of_a_debate_hedges(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    assert main(["check", "debate.txt", "--kind", "transcript"]) == 0
    table = capsys.readouterr().out.partition("Speaker by speaker")[2].splitlines()
    rows = {line.split()[0]: line for line in table[2:5]}
    assert list(rows) == ["CHAIR", "OKORO", "LINDQVIST"]
    assert "memory gap" in rows["OKORO"]
    assert "memory gap" not in rows["LINDQVIST"]

    assert main(["check", "debate.txt", "--format", "json"]) == 0
    okoro = json.loads(capsys.readouterr().out)["parts"][1]
    assert (okoro["kind"], okoro["verdicts"]["intra_narrational"]["label"]) == ("speaker", "verbal_tics")
    assert DEBATE[slice(*okoro["ranges"][1])] == "I read the first page."


def test_the_text_cannot_command_the_terminal(folder, capsys):
    (folder / "a.txt").write_text("I guess [bold]so[/bold], \x1b[2J. " + "It was a fine day. " * 20)
    assert main(["check", "a.txt"]) == 0
    shown = capsys.readouterr().out
    assert "[bold]so[/bold]" in shown
    assert "\x1b" not in shown


def test_standard_input_is_read(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("I don’t remember.".encode("cp1252"))))
    assert main(["check", "-", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["findings"][0]["quote"] == "I don’t remember"


@pytest.mark.parametrize(
    ("data", "cause"), [(None, "No such file"), (b"", "no text"), (b" \r\n", "no text"), (bytes(99), "not a text file")]
)
def test_a_bad_file_gets_one_line_and_the_others_are_checked(folder, capsys, data, cause):
    if data is not None:
        (folder / "bad.txt").write_bytes(data)
    assert main(["check", "bad.txt", "soup.txt", "--format", "json"]) == 2
    out, err = capsys.readouterr()
    (line,) = err.splitlines()
    assert line.startswith("telltale: bad.txt: ")
    assert cause in line
    assert json.loads(out)["id"] == "soup.txt"


def test_reports_are_saved_as_a_page_and_as_comments_in_a_copy(folder):
    word = docx.Document()
    word.add_paragraph("I guess I led it.", "Quote")
    word.sections[0].header.paragraphs[0].text = "My address"
    word.save("letter.docx")
    assert main(["check", "letter.docx", "--format", "html", "--output", "report.html"]) == 0
    assert "page headers" in (folder / "report.html").read_text(encoding="utf-8")
    assert main(["check", "letter.docx", "--format", "docx", "--output", "copy.docx"]) == 0
    copy = docx.Document("copy.docx")
    assert copy.paragraphs[0].style.name == "Quote"
    assert any(comment.text.startswith("Hedging.") for comment in copy.comments)


def test_the_input_is_never_overwritten_under_any_name(folder, capsys):
    (folder / "link.txt").hardlink_to("soup.txt")
    for name in ("soup.txt", "./soup.txt", "link.txt"):
        assert main(["check", "soup.txt", "--format", "html", "--output", name]) == 2
        assert "is the file being checked" in capsys.readouterr().err
    assert (folder / "soup.txt").read_text() == "Good soup, I guess."


@pytest.mark.parametrize("options", ["--format docx", "--output a.html", "debate.txt --format html --output a.html"])
def test_options_that_do_not_fit_together_are_refused(folder, capsys, options):
    assert main(["check", "soup.txt", *options.split()]) == 2
    assert "--output" in capsys.readouterr().err
    assert not (folder / "a.html").exists()


def test_no_command_imports_qt(folder):
    (folder / "a.csv").write_text("text\nI guess.")
    program = """
import sys
from telltale_app.cli import main
assert main(["check", "soup.txt"]) == main(["fix", "soup.txt"]) == main(["batch", "a.csv"]) == 0
assert not [name for name in sys.modules if name.startswith(("PySide6", "shiboken6"))]
"""
    subprocess.run([sys.executable, "-c", program], check=True, stdout=subprocess.DEVNULL)
