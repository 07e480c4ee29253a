"""Plain text and Markdown. The text is the file's own, line ends included, so that it can be saved back."""

import chardet

from telltale.documents.document import Document
from telltale.errors import TelltaleError

# What English is saved in. Given every encoding to choose from, chardet takes a short "don’t" for Czech or Hebrew.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read(data: bytes) -> Document:
    encoding = encoding_of(data)
    try:
        return Document(data.decode(encoding), encoding)
    except UnicodeError as error:
        raise undecodable(encoding) from error


def encoding_of(data: bytes) -> str:
    sample = data[:1].lower() + data[1:]  # chardet goes by the first bytes too, and takes "BMW" for a picture.
    encoding = chardet.detect(sample, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise TelltaleError("not_text", "This is not a text file, or any other kind of file that Telltale reads.")
    return encoding


def undecodable(encoding: str) -> TelltaleError:
    return TelltaleError("not_text", f"Some of the text is not valid {encoding}. Save the file again as UTF-8.")
