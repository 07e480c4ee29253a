"""The lines of a text file of any size."""

import io
from collections.abc import Iterator
from typing import BinaryIO

from telltale.documents.plain import encoding_of, undecodable
from telltale.errors import TelltaleError
from telltale.limits import MAX_FILE_BYTES

_SAMPLE_BYTES = 4_000_000


def read_lines(file: BinaryIO) -> Iterator[str]:
    """Each with its own line end. The start of the file decides the encoding."""
    encoding = encoding_of(file.read(_SAMPLE_BYTES))
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, newline="")
    try:
        while line := text.readline(MAX_FILE_BYTES):
            if len(line) == MAX_FILE_BYTES:
                raise TelltaleError("too_large", f"A line is longer than the limit of {MAX_FILE_BYTES // 10**6} MB.")
            yield line
    except UnicodeError as error:
        raise undecodable(encoding) from error
