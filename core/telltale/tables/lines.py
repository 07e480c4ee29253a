"""The lines of a text file of any size."""

import io
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO

from telltale.documents.plain import encoding_of, undecodable
from telltale.errors import TelltaleError
from telltale.limits import MAX_FILE_BYTES

_SAMPLE_BYTES = 4_000_000


def read_lines(file: BinaryIO) -> Iterator[str]:
    """Each with its own line end. The first stretch that is not plain ASCII decides the encoding."""
    first = file.read(_SAMPLE_BYTES)
    samples = chain([first], iter(partial(file.read, _SAMPLE_BYTES), b""))
    encoding = encoding_of(next((each + file.read(4) for each in samples if not each.isascii()), first))
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, newline="")
    try:
        while line := text.readline(MAX_FILE_BYTES):
            if len(line) == MAX_FILE_BYTES:
                raise TelltaleError("too_large", f"A line is longer than the limit of {MAX_FILE_BYTES // 10**6} MB.")
            yield line
    except UnicodeError as error:
        raise undecodable(encoding) from error
