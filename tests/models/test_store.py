import re
import shutil

import pytest

from telltale import TelltaleError
from telltale.models.catalogue import catalogue
from telltale.models.store import ModelStore, State

pytest_plugins = ["tests.stand_ins"]


def download(hub, on_transfer=lambda _: None):
    return ModelStore().download(hub.entry.name, on_transfer)


def state(hub):
    return ModelStore().find(hub.entry.name).state


@pytest.fixture
def own(tmp_path):
    path = tmp_path / "mine.gguf"
    path.write_bytes(b"GGUF and weights")
    return path


def test_every_catalogue_entry_is_pinned():
    for entry in catalogue():
        assert re.fullmatch("[0-9a-f]{40}", entry.revision)
        assert re.fullmatch("[0-9a-f]{64}", entry.sha256)
        assert entry.revision in entry.url
        assert entry.memory > entry.size


def test_a_model_that_is_not_downloaded_names_the_command_and_fetches_nothing(hub):
    with pytest.raises(TelltaleError, match=f"telltale models download {hub.entry.name}"):
        ModelStore().resolve(None)
    assert not hub.starts


def test_a_download_shows_progress_and_becomes_the_default(hub):
    seen = []
    download(hub, seen.append)
    fetched = [each.done for each in seen if not each.checking]
    assert fetched == sorted(fetched)
    assert (fetched[0], fetched[-1], seen[-1].checking) == (0, hub.entry.size, True)
    assert ModelStore().resolve(None).read_bytes() == hub.model
    download(hub)
    assert hub.starts == [0]


def test_a_download_cut_off_is_not_usable_and_resumes_where_it_broke(hub):
    hub.cut_at = hub.entry.size * 2 // 5
    with pytest.raises(TelltaleError, match=r"failed with (3\d|40)% .* resume"):
        download(hub)
    kept = ModelStore().find(hub.entry.name).on_disk
    with pytest.raises(TelltaleError, match="partly downloaded"):
        ModelStore().resolve(None)
    hub.cut_at = None
    assert download(hub).path.read_bytes() == hub.model
    assert hub.starts[-1] == kept > 0


def test_one_wrong_byte_is_caught_and_the_next_try_starts_afresh(hub):
    hub.served = hub.model[:-1] + bytes([hub.model[-1] ^ 1])
    with pytest.raises(TelltaleError, match="wrong checksum"):
        download(hub)
    assert state(hub) is State.ABSENT
    hub.served = hub.model
    assert download(hub).state is State.READY


@pytest.mark.parametrize("checking", [False, True])
def test_a_download_paused_at_either_step_can_be_finished(hub, checking):
    def pause(transfer):
        if transfer.done and transfer.checking == checking:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        download(hub, pause)
    assert state(hub) is State.PARTIAL
    assert download(hub).path.read_bytes() == hub.model


def test_a_withdrawn_file_gives_the_servers_reason(hub):
    hub.served = None
    with pytest.raises(TelltaleError, match="404 Not Found"):
        download(hub)


def test_a_full_disk_is_found_before_downloading(hub, monkeypatch, tmp_path):
    usage = shutil.disk_usage(tmp_path)._replace(free=1_000_000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(TelltaleError, match=r"needs 2 MB.*1 MB free"):
        download(hub)
    assert not hub.starts


def test_a_second_window_cannot_disturb_a_download(hub):
    def meddle(transfer):
        if transfer.checking:
            for action in (lambda: download(hub), lambda: ModelStore().remove(hub.entry.name)):
                with pytest.raises(TelltaleError, match="being downloaded"):
                    action()

    assert download(hub, meddle).state is State.READY


def test_removing_a_download_frees_the_disk(hub):
    path = download(hub).path
    ModelStore().remove(hub.entry.name)
    assert not path.exists()


def test_an_own_file_is_found_by_name_or_path_and_is_never_deleted(own):
    ModelStore().add(own)
    assert ModelStore().resolve("mine") == ModelStore().resolve(str(own)) == own
    ModelStore().remove("mine")
    assert own.exists()
    with pytest.raises(TelltaleError, match="neither a GGUF file nor"):
        ModelStore().resolve("mine")


def test_an_own_file_that_moved_says_so_and_can_be_added_again(own):
    ModelStore().add(own)
    moved = own.rename(own.with_name("moved.gguf"))
    with pytest.raises(TelltaleError, match="no longer at"):
        ModelStore().resolve("mine")
    ModelStore().add(moved, "mine")
    assert ModelStore().resolve("mine") == moved


def test_adding_refuses_a_taken_name_and_a_file_that_is_no_model(own):
    with pytest.raises(TelltaleError, match="already called"):
        ModelStore().add(own, catalogue()[0].name)
    own.write_text("<html>Sign in to download</html>")
    with pytest.raises(TelltaleError, match="not a GGUF model"):
        ModelStore().add(own)
