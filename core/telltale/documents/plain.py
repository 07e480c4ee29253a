"""Plain text and Markdown. The text is the file's own, line ends included, so that it can be saved back."""

import re

import chardet

from telltale.documents.document import Document
from telltale.errors import TelltaleError

# What English is saved in. Given every encoding to choose from, chardet takes a short "don’t" for Czech or Hebrew.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_OTHER_DECLARED = re.compile(rb"""(?:charset|encoding)\s*=[\s"']*+(?!utf|us-ascii)""", re.IGNORECASE)


def read(data: bytes, *, is_page: bool = False) -> Document:
    encoding = encoding_of(data, declared=is_page and bool(_OTHER_DECLARED.search(data, 0, 4096)))
    try:
        return Document(data.decode(encoding), encoding)
    except UnicodeError as error:
        raise undecodable(encoding) from error


def encoding_of(data: bytes, *, declared: bool = False) -> str:
    # chardet takes a text that opens with "BMW" for a picture, and one with colour codes for a program.
    sample = (data[:1].lower() + data[1:]).replace(b"\x1b[", b" [")
    choices = None if declared else _ENCODINGS
    found = chardet.detect(sample, max_bytes=len(data) + 1, include_encodings=choices, prefer_superset=True)["encoding"]
    if found is None:
        raise TelltaleError("not_text", "This is not a text file, or any other kind of file that Telltale reads.")
    return "utf-8" if found == "Windows-1252" and data.isascii() else found


def undecodable(encoding: str) -> TelltaleError:
    return TelltaleError("not_text", f"Some of the text is not valid {encoding}. Save the file again as UTF-8.")
