import io
import sys

import docx
import pytest

from telltale.documents import open_document
from telltale_app.cli import main

KIND = ("--kind", "cover_letter")


@pytest.fixture(autouse=True)
def letter(tmp_path, monkeypatch, timid):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "letter.txt").write_bytes(timid.encode())
    return path


@pytest.fixture
def fixed(timid):
    return timid.replace("Sorry to bother you. I just wanted", "I would like")


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("cp1252", "\r\n"), ("utf-16", "\r\n")])
def test_the_fixed_text_keeps_its_encoding_and_line_ends(letter, timid, fixed, capsysbinary, encoding, line_end):
    before, after = (each.replace("\n", line_end).encode(encoding) for each in (timid, fixed))
    letter.write_bytes(before)
    assert main(["fix", "letter.txt", *KIND]) == main(["fix", "letter.txt", *KIND, "--output", "new.txt"]) == 0
    assert capsysbinary.readouterr().out == letter.with_name("new.txt").read_bytes() == after
    assert letter.read_bytes() == before


def test_what_is_left_is_listed_apart_with_its_question(timid, fixed, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(timid.encode())))
    assert main(["fix", "-", *KIND]) == 0
    out, err = capsys.readouterr()
    assert out == fixed
    assert "Line 5: Memory gap “I don’t remember" in err
    assert ("?" in err.splitlines()[-1], "Sorry" in err) == (True, False)


def test_the_changes_are_a_patch_in_a_pipe_and_sentences_on_a_terminal(timid, fixed, capsys, monkeypatch):
    assert main(["fix", "letter.txt", *KIND, "--diff"]) == 0
    changed = [line for line in capsys.readouterr().out.splitlines()[3:] if line[0] != " "]
    assert changed == [f"-{timid.splitlines()[2]}", f"+{fixed.splitlines()[2]}"]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert main(["fix", "letter.txt", *KIND, "--diff"]) == 0
    assert "[-just wanted-]" in capsys.readouterr().out


def test_a_word_file_gets_tracked_changes_in_a_copy(letter, timid, fixed):
    word = docx.Document()
    for paragraph in timid.strip().split("\n\n"):
        word.add_paragraph(paragraph, "Body Text")
    word.save("letter.docx")
    assert main(["fix", "letter.docx", *KIND, "--output", "new.docx"]) == 0
    assert open_document(letter.with_name("new.docx")).text == fixed.strip()
    copy = docx.Document("new.docx")
    assert "".join(copy.element.xpath("//w:delText/text()")).startswith("Sorry to bother you. ")
    assert {paragraph.style.name for paragraph in copy.paragraphs} == {"Body Text"}


@pytest.mark.parametrize(("output", "cause"), [("./letter.txt", "being checked"), ("new.pdf", "cannot be saved")])
def test_an_output_that_would_do_harm_is_refused(letter, timid, capsys, output, cause):
    assert main(["fix", "letter.txt", "--output", output]) == 2
    assert cause in capsys.readouterr().err
    assert (list(letter.parent.iterdir()), letter.read_bytes()) == ([letter], timid.encode())
