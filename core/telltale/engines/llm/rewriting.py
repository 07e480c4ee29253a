"""A sentence without its tics. A rewrite that changes a name, a number or a link is refused."""

import re

from telltale.engines.llm.passages import defused, restored
from telltale.engines.llm.reader import Reader
from telltale.engines.llm.replies import Rewrite, rewrite_schema
from telltale.errors import TelltaleError

_SPELLED = "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
_FIGURE = re.compile(rf"https?://\S*\w|\d+(?:[.,:]\d+)*|\b(?:{_SPELLED}|hundred|thousand|million)\b")
_NAME = re.compile(r"(?<=[\w,;] )(?!I\b)[^\W\d_a-z]\w+")


def rewrite(reader: Reader, sentence: str) -> str:
    if reader.script.rewrite is None:
        raise TelltaleError("no_rewrite", "This model was not trained to rewrite. Choose another model.")
    original = " ".join(sentence.encode(errors="replace").decode().split())
    if not reader.fits(original):
        raise TelltaleError("too_long", "This is too long for the model to rewrite. Choose one sentence.")
    longest = 2 * len(original) + 40
    (reply,) = reader.write([reader.script.rewrite.fill(text=defused(original))], rewrite_schema(longest), Rewrite)
    rewritten = restored(" ".join(reply.rewrite.split()), original)
    if len(reply.rewrite) >= longest or not any(map(str.isalpha, rewritten)) or rewritten == original:
        raise TelltaleError("no_better", "The model found no better wording for this sentence.")
    if changed := _lacking(original, rewritten) or _lacking(rewritten, original):
        raise TelltaleError("changed_facts", f"The model's rewrite changed a fact (“{changed}”), so it is not offered.")
    return rewritten


def _lacking(these: str, those: str) -> str | None:
    """A number, link or name in `these` that is not in `those`."""
    figures, present = set(_FIGURE.findall(those.lower())), set(re.findall(r"\w+", those.lower()))
    lacking = [
        *(figure for figure in _FIGURE.findall(these.lower()) if figure not in figures),
        *(name for name in _NAME.findall(these) if name.istitle() and name.lower() not in present),
    ]
    return lacking[0] if lacking else None
