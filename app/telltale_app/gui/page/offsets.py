"""The one place where Python's code points meet Qt's UTF-16 units, of which an emoji is two."""

import re
from bisect import bisect_left

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Offsets:
    """For a text that starts at Qt's position `origin`."""

    def __init__(self, text: str, origin: int = 0) -> None:
        self._origin = origin
        self._wide = [found.start() for found in _ASTRAL.finditer(text)]
        self._wide_in_qt = [origin + offset + count for count, offset in enumerate(self._wide)]

    def to_qt(self, offset: int) -> int:
        return self._origin + offset + bisect_left(self._wide, offset)

    def from_qt(self, position: int) -> int:
        return position - self._origin - bisect_left(self._wide_in_qt, position)
