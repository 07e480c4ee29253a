import struct

import pytest

from telltale import TelltaleError
from telltale.documents import open_document
from telltale.limits import MAX_CHARACTERS, MAX_FILE_BYTES

ARCHIVES = ["a.docx", "a.odt", "a.epub"]
OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)


def claiming(archive, size):
    """The archive, with its last member said to unpack to `size` bytes."""
    field = archive.rindex(b"PK\1\2") + 24
    return archive[:field] + struct.pack("<I", size) + archive[field + 4 :]


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "a.pdf").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(TelltaleError, match="limit of 40 MB"):
        open_document(tmp_path / "a.pdf")


def test_a_text_past_the_limit_is_refused(read):
    with pytest.raises(TelltaleError, match="limit of 10,000,000 characters"):
        read("a.txt", b"a" * (MAX_CHARACTERS + 1))


@pytest.mark.parametrize("name", ARCHIVES)
def test_a_small_archive_that_unpacks_to_gigabytes_is_refused(read, zipped, name):
    with pytest.raises(TelltaleError, match="unpacks to more than the limit"):
        read(name, claiming(zipped({"content.xml": " " * 9999}), 3_000_000_000))


def test_an_archive_that_understates_its_size_is_refused(read, word_file):
    with pytest.raises(TelltaleError, match="damaged"):
        read("a.docx", claiming(word_file("<w:p><w:r><w:t>Hello.</w:t></w:r></w:p>"), 10))


@pytest.mark.parametrize("name", [*ARCHIVES, "a.pdf", "a.rtf"])
def test_a_file_that_is_not_what_its_name_says_is_called_damaged(read, zipped, word_file, name):
    for data in (b"I guess so.", zipped({"other.txt": "I guess so."}), word_file("")[:500]):
        with pytest.raises(TelltaleError, match=f"{name}: The file is damaged"):
            read(name, data)


def test_an_empty_word_file_is_not_opened_as_plain_text(read):
    with pytest.raises(TelltaleError, match="is empty"):
        read("a.docx", b"")


def test_a_password_is_named_as_the_cause(read, zipped):
    with pytest.raises(TelltaleError, match="password"):
        read("a.docx", OFFICE_CONTAINER + "EncryptedPackage".encode("utf-16-le"))
    with pytest.raises(TelltaleError, match="password"):
        read("a.odt", zipped({"META-INF/manifest.xml": "<manifest><encryption-data/></manifest>"}))


def test_an_old_word_file_under_a_new_name_is_named_as_such(read):
    with pytest.raises(TelltaleError, match="old Office format"):
        read("a.docx", OFFICE_CONTAINER)


def test_a_page_of_pictures_says_that_it_has_no_text(read):
    with pytest.raises(TelltaleError, match=r"has no text.*pictures"):
        read("a.html", b"<img src='scan.png'>")
