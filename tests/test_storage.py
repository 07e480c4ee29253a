import pytest

from telltale import TelltaleError, storage


@pytest.mark.parametrize(("content", "cause"), [('{"version": 2}', "newer"), ('{"vers', "damaged"), ("[]", "damaged")])
def test_a_newer_or_damaged_file_is_set_aside_whole(tmp_path, content, cause):
    path = tmp_path / "kept.json"
    path.write_text(content)
    with pytest.raises(TelltaleError, match=cause):
        storage.load(path, 1, dict)
    storage.store(path, 1, {})
    assert [each.read_text() for each in tmp_path.glob("kept.json.set-aside-*")] == [content]


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "letter.txt"
    path.write_text("old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(TelltaleError, match="No space left"):
        storage.write_atomically(path, b"new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_saving_keeps_a_link_and_the_permissions(tmp_path):
    path, link = tmp_path / "letter.txt", tmp_path / "link.txt"
    path.touch(0o640)
    link.symlink_to(path)
    storage.write_atomically(link, b"new")
    assert (link.is_symlink(), path.read_bytes(), path.stat().st_mode & 0o777) == (True, b"new", 0o640)
