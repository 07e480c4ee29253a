"""The JSON that a model is asked to write. Every length is bounded, so that a model in a loop still finishes."""

import json
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import TypeAdapter

from telltale.backends.protocol import Reply, Schema
from telltale.engines.verdicts import MOST_QUOTATIONS
from telltale.errors import TelltaleError
from telltale.taxonomy import Tic

LONGEST_EXPLANATION = 200

Shape = TypeVar("Shape")


@dataclass(frozen=True)
class Claim:
    """A tic as the model reports it, before anything is checked against the text."""

    context: str
    quote: str
    tic: Tic
    conflicts_with: str
    explanation: str


@dataclass(frozen=True)
class Claims:
    tics: tuple[Claim, ...]


@dataclass(frozen=True)
class Reason:
    quotes: tuple[str, ...]
    explanation: str


@dataclass(frozen=True)
class Rewrite:
    rewrite: str


def claims_schema(most: int) -> Schema:
    claim = _object(
        context=_string(200),
        quote=_string(160),
        tic={"type": "string", "enum": [tic.value for tic in Tic]},
        conflicts_with=_string(120),
        explanation=_string(LONGEST_EXPLANATION),
    )
    return _object(tics={"type": "array", "items": claim, "maxItems": most})


def reason_schema() -> Schema:
    quotes = {"type": "array", "items": _string(160), "maxItems": MOST_QUOTATIONS}
    return _object(quotes=quotes, explanation=_string(LONGEST_EXPLANATION))


def rewrite_schema(longest: int) -> Schema:
    return _object(rewrite=_string(longest))


def parse(reply: Reply, shape: type[Shape]) -> Shape:
    if not reply.complete:
        raise TelltaleError("cut_off", "The model's reply was cut off before its end. Try a shorter text.")
    try:
        return TypeAdapter(shape).validate_python(json.loads(reply.text, strict=False))
    except (RecursionError, ValueError):
        raise TelltaleError(
            "malformed_reply", "The model's reply was not in the form asked for. Try another model."
        ) from None


def _object(**fields: Schema) -> dict[str, Any]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _string(longest: int) -> Schema:
    return {"type": "string", "maxLength": longest}
