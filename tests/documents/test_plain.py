import gzip
import random

import pytest

from telltale import TelltaleError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    "text",
    [
        "I don’t recall the café.",
        "It’s fine.",
        "I think\u00a0so",
        "Zoë paid £5 – “maybe”…",
        "I guess 1+1 is ~{two~}",
        "BMW sold me a lemon, I guess.",
        "MZ said so, I guess.",
        "ID3 tags are odd, I guess.",
    ],
)
def test_a_short_text_reads_the_same_in_each_encoding(read, text, encoding):
    assert read("a.txt", text.encode(encoding)).text == text


def test_one_accent_at_the_end_of_a_long_file_is_read(read):
    text = "I guess so. " * 50_000 + "Café."
    assert read("a.txt", text.encode("cp1252")).text == text


@pytest.mark.parametrize("name", ["a.txt", "a.md", "NOTES"])
def test_a_text_file_can_be_saved_back_as_it_was(read, name):
    data = "\ufeff# One\r\n\r\nI\u00a0think `so` 🍕.\rTwo\n".encode()
    document = read(name, data)
    assert document.text.encode(document.encoding) == data


def test_a_file_of_plain_letters_can_be_saved_with_an_emoji_added(read):
    assert "🍕".encode(read("a.txt", b"Plain.").encoding) == "🍕".encode()


@pytest.mark.parametrize(
    "data",
    [
        random.Random(1).randbytes(3000),
        bytes(100),
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        gzip.compress(b"I guess", mtime=0),
    ],
)
def test_a_binary_file_is_refused(read, data):
    with pytest.raises(TelltaleError, match=r"a\.txt: This is not a text file"):
        read("a.txt", data)


@pytest.mark.parametrize(
    "data", [b"I guess the job is done, and I have told the owner. " * 3, b"\x1b[1mI\x1b[0m guess"]
)
def test_ascii_means_utf_8(read, data):
    assert read("a.txt", data).encoding == "utf-8"


@pytest.mark.parametrize(
    ("head", "encoding", "words"),
    [
        ('<meta charset="koi8-r">', "koi8-r", "Ирина"),
        ('<meta http-equiv=Content-Type content="text/html; charset=macintosh">', "mac-roman", "Zoë’s"),
        ("<?xml version='1.0' encoding='Shift_JIS'?>", "shift_jis", "東京"),
        ("<meta charset=iso-8859-1>", "cp1252", "Zoë’s"),
        ("<meta charset=utf-8>", "cp1252", "Zoë’s"),
        ("", "cp1252", "Zoë’s £5"),
    ],
)
def test_a_page_is_read_in_the_charset_that_it_declares(read, head, encoding, words):
    assert read("a.html", f"{head}<p>I saw {words}.".encode(encoding)).text == f"I saw {words}."
