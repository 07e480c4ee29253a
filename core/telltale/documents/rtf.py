"""Rich Text Format."""

import re

from striprtf.striprtf import rtf_to_text

from telltale.documents.document import SYMBOL_BULLET, Document, formatted
from telltale.documents.faults import damaged, parsing

_CONTROL = re.compile(r"\\(?:[a-z]+\d*|.)", re.DOTALL)
# Left to itself, striprtf keeps tracked deletions, prints link targets, puts bars between cells and makes no
# difference between a line and a paragraph. `\*` makes it skip the rest of a group.
_REWRITTEN = {
    r"\deleted": r"\*\deleted",
    r"\fldinst": r"\*\instruction",
    r"\cell": r"\par",
    r"\nestcell": r"\par",
    r"\line": r"{\uc0\u8232}\linebreak",
}
_LEFT_OUT = {
    r"\footnote": "notes",
    r"\annotation": "comments",
    r"\pict": "pictures",
    r"\shptxt": "text_boxes",
    r"\header": "headers",
    r"\footer": "headers",
    r"\headerr": "headers",
    r"\footerr": "headers",
}


def read(data: bytes) -> Document:
    source = data.decode("cp1252", errors="replace").strip("\0\r\n ")
    if not (source.startswith(r"{\rtf") and source.endswith("}")):
        raise damaged("an RTF document")
    rewritten = _CONTROL.sub(lambda word: _REWRITTEN.get(word[0], word[0]), source)
    with parsing("an RTF document"):
        text = rtf_to_text(rewritten, errors="replace")  # type: ignore[no-untyped-call]
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # An emoji arrives as two halves.
    left_out = [_LEFT_OUT[word] for word in set(_CONTROL.findall(source)) if word in _LEFT_OUT]
    return formatted((line.replace("\u2028", "\n") for line in whole.replace(SYMBOL_BULLET, "•").split("\n")), left_out)
