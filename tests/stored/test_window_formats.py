"""What the window has ever stored still opens whole. Never edit these files: add one for each new version."""

import shutil
from pathlib import Path

import pytest

from telltale import Habit, Kind, Tic
from telltale.dismissals import Dismissal, Scope, view
from telltale.text.prose import Role
from telltale_app.gui.state.drafts import DraftStore, UnsavedDraft
from telltale_app.gui.state.preferences import Appearance, Decisions, PreferenceStore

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


def test_preferences_of_version_2(tmp_path):
    shutil.copy(HERE / "preferences-2.json", tmp_path / "preferences.json")
    store = PreferenceStore(tmp_path)
    store.refresh()
    assert (store.now.kind, store.now.dismissals) == (Kind.COMPLAINT, (Dismissal(Scope.TIC, Habit.OVERSTATEMENT),))
    kept = Dismissal(Scope.FINDING, Habit.APOLOGY, "sorry to bother you", "dear team", "i am writing")
    assert store.decisions_on(Path("spring.txt")) == Decisions(Kind.COVER_LETTER, (kept,))


@pytest.mark.parametrize(
    ("version", "more"), [(1, {}), (2, {"digest": "9f" * 32, "stretches": ((Role.HEADING, (0, 15)),)})]
)
def test_a_draft_of_each_version(tmp_path, version, more):
    (tmp_path / "drafts").mkdir()
    shutil.copy(HERE / f"draft-{version}.json", tmp_path / "drafts")
    (draft,) = DraftStore(tmp_path).orphans(pytest.fail).values()
    assert draft == UnsavedDraft("Unsaved words 🙂\nand a second line.", "letters/spring.txt", **more)
