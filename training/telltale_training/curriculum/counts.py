"""The model's count of each label's traits in a passage."""

import json
from collections.abc import Mapping

from telltale.backends.protocol import BackendError, LanguageModel, Schema
from telltale.engines.llm.prompts import Template, defused
from telltale.errors import TelltaleError
from telltale.taxonomy import Form
from telltale_training.corpus import Passage
from telltale_training.prompting.prompts import counted_letters
from telltale_training.running.journal import Entry

_COUNTS = range(10)
_TOKENS_PER_COUNT = 10


def count_traits(model: LanguageModel, template: Template, form: Form, passage: Passage) -> Entry:
    """A failure is an entry like any other: if it were tried again, the halves could change under a resumed run."""
    letters = counted_letters(form)
    prompt = template.fill(text=defused(passage.text))
    try:
        (reply,) = model.generate([prompt], max_tokens=_TOKENS_PER_COUNT * (len(letters) + 1), schema=_schema(letters))
    except BackendError:
        raise
    except TelltaleError as error:
        return {"counts": None, "cause": error.message}
    counts = _parsed(reply.text, letters)
    return {"counts": counts} if counts else {"counts": None, "cause": f"The reply was not counts: {reply.text!r}"}


def candidates(counts: Mapping[str, int] | None) -> int | None:
    return None if counts is None else sum(count > 0 for count in counts.values())


def _schema(letters: str) -> Schema:
    fields = {letter: {"type": "integer", "enum": list(_COUNTS)} for letter in letters}
    return {"type": "object", "properties": fields, "required": list(letters), "additionalProperties": False}


def _parsed(reply: str, letters: str) -> dict[str, int] | None:
    """A local model cannot stray from the schema, but a server may."""
    try:
        fields = json.loads(reply)
        return {letter: int(fields[letter]) for letter in letters}
    except (KeyError, OverflowError, RecursionError, TypeError, ValueError):
        return None
