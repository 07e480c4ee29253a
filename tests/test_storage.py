import os
from dataclasses import dataclass, replace
from typing import Annotated

import pytest
from pydantic import AfterValidator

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


def test_saving_keeps_a_hard_link_and_leaves_nothing_behind(tmp_path):
    path, other = tmp_path / "letter.txt", tmp_path / "other.txt"
    path.write_text("the old words")
    other.hardlink_to(path)
    storage.write_atomically(path, b"new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["new", "new"]


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can give a file away")
def test_saving_keeps_the_owner(tmp_path):
    path = tmp_path / "letter.txt"
    path.touch()
    os.chown(path, 1234, 5678)
    storage.write_atomically(path, b"new")
    assert (path.read_text(), path.stat().st_uid, path.stat().st_gid) == ("new", 1234, 5678)


def test_a_failed_save_in_place_names_a_whole_copy(tmp_path, monkeypatch):
    def full_at_the_second_write(_):
        if next(fails):
            raise OSError(28, "No space left on device")

    path, fails = tmp_path / "letter.txt", iter([False, True])
    path.touch()
    (tmp_path / "other.txt").hardlink_to(path)
    monkeypatch.setattr("os.fsync", full_at_the_second_write)
    with pytest.raises(TelltaleError) as failure:
        storage.write_atomically(path, b"new")
    (copy,) = tmp_path.glob("*.recovery")
    assert (copy.read_text(), str(copy) in str(failure.value)) == ("new", True)


@dataclass(frozen=True)
class Sizes:
    width: Annotated[int, AfterValidator(lambda width, info: width * (10 if info.context["version"] == 1 else 1))] = 0
    height: int = 7


def test_an_older_file_is_read_by_its_version_and_takes_defaults(tmp_path):
    storage.store(tmp_path / "sizes.json", 1, {"width": 3})
    assert storage.load(tmp_path / "sizes.json", 2, Sizes) == Sizes(30, 7)


def test_each_change_is_made_to_what_the_other_process_stored(tmp_path):
    one, other = (storage.SharedFile(tmp_path / "new" / "sizes.json", 2, Sizes()) for _ in range(2))
    one.update(lambda now: replace(now, width=1))
    other.update(lambda now: replace(now, height=2))
    assert one.refresh() == Sizes(1, 2)


def test_a_change_that_cannot_be_saved_holds_until_the_app_closes(tmp_path):
    (tmp_path / "in the way").touch()
    sizes = storage.SharedFile(tmp_path / "in the way" / "sizes.json", 2, Sizes())
    with pytest.raises(TelltaleError):
        sizes.update(lambda now: replace(now, width=1))
    assert sizes.now.width == 1
