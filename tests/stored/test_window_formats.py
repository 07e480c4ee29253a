"""What the window has ever stored still opens whole. Never edit these files: add one for each new version."""

import shutil
from pathlib import Path

from telltale import Kind, Tic
from telltale.dismissals import view
from telltale_app.gui.state.preferences import Appearance, PreferenceStore
from telltale_app.gui.state.recovery import DraftStore, UnsavedDraft

HERE = Path(__file__).parent


def test_preferences_of_version_1(tmp_path, engine):
    shutil.copy(HERE / "preferences-1.json", tmp_path / "preferences.json")
    store = PreferenceStore(tmp_path)
    store.refresh()
    now = store.now
    assert (now.kind, now.appearance, now.zoom, now.paper_names) == (Kind.COVER_LETTER, Appearance.DARK, 2, True)
    assert now.recent_files == ("letters/spring.docx",)
    assert now.own_phrases == (("at the end of the day", Tic.DIGRESSION),)
    assert len(now.dismissals) == 4
    text = "We took the roof, and maybe that was wise. It was sort of high. I can't recall the view. Maybe I slept."
    assert [each.quote for each in view(engine.analyze(text), now.dismissals, None).report.findings] == ["Maybe"]


def test_a_draft_of_version_1(tmp_path):
    (tmp_path / "drafts").mkdir()
    shutil.copy(HERE / "draft-1.json", tmp_path / "drafts")
    assert DraftStore(tmp_path).recover(None) == UnsavedDraft(
        "Unsaved words 🙂\nand a second line.", "letters/spring.txt"
    )
