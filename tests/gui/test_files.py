"""A text is never changed or lost without the writer's act."""

import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QUrl

from telltale import storage

KILLED_WHILE_TYPING = """
import os, pathlib, sys
from PySide6.QtWidgets import QApplication
from telltale.storage import data_folder
from telltale_app.gui.window import MainWindow

app = QApplication([])
window = MainWindow(data_folder())
window.files.open(pathlib.Path(sys.argv[1]))
window.editor.insertPlainText("Maybe. ")
while not list(data_folder().glob("drafts/*.json")):
    app.processEvents()
os._exit(9)
"""


@pytest.fixture
def note(tmp_path):
    path = tmp_path / "note.txt"
    path.write_text("I paid.")
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_keeps_its_encoding_line_ends_and_spaces(writer, note, encoding):
    text = "I\u00a0think the café was shut.\r\nI don’t recall why.\r\n\r\nAn odd line end:\nthe last line.\r\n"
    note.write_bytes(text.encode(encoding))
    writer.open(note)
    writer.wait()
    assert writer.highlights == ["I\u00a0think", "I don’t recall"]
    writer.type("So. ", at=0)
    writer.press("Ctrl+S")
    assert note.read_bytes() == f"So. {text}".encode(encoding)
    assert not writer.window.isWindowModified()


def test_a_character_that_the_old_encoding_lacks_is_not_lost(writer, note):
    note.write_bytes("I don’t like the café.".encode("cp1252"))
    writer.open(note)
    writer.paste("🙂")
    writer.press("Ctrl+S")
    assert (note.read_text(encoding="utf-8"), "UTF-8" in writer.news) == ("🙂I don’t like the café.", True)


@pytest.mark.parametrize(
    ("answer", "closes", "saved"),
    [("Cancel", False, "I paid."), ("Discard", True, "I paid."), ("Save", True, "xI paid.")],
)
def test_closing_asks_about_unsaved_changes(launch, note, answer, closes, saved):
    writer = launch(note)
    writer.type("x", at=0)
    writer.will_answer(answer)
    assert (writer.window.close(), note.read_text()) == (closes, saved)


def test_a_file_that_cannot_be_opened_or_saved_costs_nothing(writer, tmp_path):
    writer.paste("I wrote this.")
    (tmp_path / "broken.docx").write_bytes(b"PK\x03\x04 and no more")
    writer.will_answer("Discard")
    writer.open(tmp_path / "broken.docx")
    assert "broken.docx" in writer.news
    writer.will_answer("Save")
    writer.will_name(tmp_path / "no such folder" / "mine.txt")
    assert not writer.window.close()
    assert ("could not be saved" in writer.news, writer.editor.text()) == (True, "I wrote this.")


def test_a_formatted_original_is_never_overwritten(launch, tmp_path):
    page = tmp_path / "letter.html"
    page.write_text("<p>I <b>guess</b> so.</p>")
    writer = launch(page)
    for name, words in {"letter.html": "overwrite your original", "other.pdf": "cannot be saved as .pdf"}.items():
        writer.will_name(tmp_path / name)
        writer.press("Ctrl+S")
        assert words in writer.news
    writer.will_name(tmp_path / "letter.txt")
    writer.press("Ctrl+S")
    assert (page.read_text(), (tmp_path / "letter.txt").read_text()) == ("<p>I <b>guess</b> so.</p>", "I guess so.")


def test_a_dropped_file_opens_and_is_then_a_recent_one(launch, note):
    first, dropped = launch(), QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(note))])
    first.editor.insertFromMimeData(dropped)
    first.until(lambda: first.editor.text() == "I paid.")
    second = launch()
    second.press("Alt+F")
    second.choose(str(note))
    assert second.editor.text() == "I paid."


def test_the_draft_comes_back_after_a_kill_but_not_in_two_windows(launch, note):
    assert (
        subprocess.run([sys.executable, "-c", KILLED_WHILE_TYPING, note], env=os.environ, timeout=120).returncode == 9
    )
    writer = launch()
    assert (writer.editor.text(), writer.window.isWindowModified()) == ("Maybe. I paid.", True)
    assert launch().editor.text() == ""
    writer.choose("Save")
    assert note.read_text() == "Maybe. I paid."


def test_every_draft_is_reachable_even_beside_a_damaged_one(launch, home):
    for name in ("one", "two", "three"):
        storage.store(home / "drafts" / f"{name}.json", 1, {"text": f"Draft {name}", "path": None})
    (home / "drafts" / "damaged.json").write_text("{")
    first, second = launch(), launch()
    assert "Recovered drafts" in second.news
    seen = {first.editor.text(), second.editor.text()}
    second.will_answer("Discard")
    second.press("Alt+F")
    second.choose("Untitled: ")
    assert {*seen, second.editor.text()} == {"Draft one", "Draft two", "Draft three"}


def test_saving_a_recovered_draft_does_not_overwrite_a_newer_file(launch, note):
    subprocess.run([sys.executable, "-c", KILLED_WHILE_TYPING, note], env=os.environ, timeout=120)
    note.write_text("I paid twice.")
    writer = launch(note)
    writer.will_answer("Keep both")
    writer.choose("Save")
    assert (note.read_text(), note.with_name("note (2).txt").read_text()) == ("I paid twice.", "Maybe. I paid.")


def test_an_unedited_text_follows_its_file_and_an_edited_one_is_warned(launch, note):
    reading, editing = launch(note), launch(note)
    editing.type("So. ", at=0)
    note.write_text("I paid twice.")
    editing.until(lambda: "changed outside" in editing.news and reading.editor.text() == "I paid twice.")
    assert (editing.editor.text(), reading.window.isWindowModified()) == ("So. I paid.", False)


@pytest.mark.parametrize(
    ("answer", "on_disk", "shown"),
    [
        ("Cancel", ["One. I paid."], "Two. I paid."),
        ("Keep both", ["One. I paid.", "Two. I paid."], "Two. I paid."),
        ("Reload", ["One. I paid."], "One. I paid."),
        ("Overwrite", ["Two. I paid."], "Two. I paid."),
    ],
)
def test_saving_over_another_windows_work_asks_first(launch, note, answer, on_disk, shown):
    first, second = launch(note), launch(note)
    first.type("One. ", at=0)
    second.type("Two. ", at=0)
    first.choose("Save")
    second.will_answer(answer)
    second.choose("Save")
    assert (sorted(each.read_text() for each in note.parent.glob("*.txt")), second.editor.text()) == (on_disk, shown)
    if answer == "Reload":
        second.choose("Undo")
        assert (second.editor.text(), second.window.isWindowModified()) == ("Two. I paid.", True)


def test_closing_asks_if_the_file_has_gone(launch, note):
    writer = launch(note)
    note.unlink()
    writer.will_answer("Save")
    assert (writer.window.close(), note.read_text()) == (True, "I paid.")
