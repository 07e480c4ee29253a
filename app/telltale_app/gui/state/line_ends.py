"""Qt knows one kind of line break. These keep a file's own kinds across an edit."""

import re
from collections import Counter, defaultdict, deque

_LINE_END = re.compile(r"(\r\n|[\r\n\u2029])")


def with_line_ends(text: str, original: str) -> str:
    """`text` with each line ended as it was in `original`, and each new line in the way commonest there."""
    pieces = _LINE_END.split(original)
    usual = next(iter(Counter(pieces[1::2]).most_common()), ("\n", 0))[0]
    ends: defaultdict[str, deque[str]] = defaultdict(deque)
    for line, end in zip(pieces[::2], pieces[1::2], strict=False):
        ends[line].append(end)
    *lines, last = text.split("\n")
    return "".join(line + (ends[line].popleft() if ends[line] else usual) for line in lines) + last


def as_edited(original: str) -> str:
    """A file's text as the editor holds it."""
    return _LINE_END.sub("\n", original)
