"""The JSON that a model is asked to write. Every length is bounded, so that a model in a loop still finishes."""

import json
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import Field, TypeAdapter

from telltale.backends.protocol import Reply, Schema
from telltale.engines.verdicts import MOST_QUOTATIONS
from telltale.errors import TelltaleError
from telltale.taxonomy import Tic

LONGEST_QUOTE, LONGEST_CONTEXT, LONGEST_EXPLANATION = 160, 200, 200

Shape = TypeVar("Shape")

# Bounds are asked for and not checked: a reply from a server that ignores them is still of use.
_Quote = Annotated[str, Field(json_schema_extra={"maxLength": LONGEST_QUOTE})]
_Explanation = Annotated[str, Field(json_schema_extra={"maxLength": LONGEST_EXPLANATION})]


@dataclass(frozen=True)
class Claim:
    """A tic as the model reports it."""

    context: Annotated[str, Field(json_schema_extra={"maxLength": LONGEST_CONTEXT})]
    quote: _Quote
    tic: Tic
    conflicts_with: _Quote
    explanation: _Explanation


@dataclass(frozen=True)
class Claims:
    tics: tuple[Claim, ...]


@dataclass(frozen=True)
class Reason:
    quotes: Annotated[tuple[_Quote, ...], Field(json_schema_extra={"maxItems": MOST_QUOTATIONS})]
    explanation: _Explanation


@dataclass(frozen=True)
class Remark:
    explanation: _Explanation


@dataclass(frozen=True)
class Conflict:
    first: _Quote
    second: _Quote
    explanation: _Explanation


@dataclass(frozen=True)
class Conflicts:
    pairs: tuple[Conflict, ...]


@dataclass(frozen=True)
class Rewrite:
    rewrite: str


def schema_of(shape: type[Shape], **bounds: dict[str, Any]) -> Schema:
    """`bounds` are more keywords for the fields that they name."""
    schema = TypeAdapter(shape).json_schema()
    for name, keywords in bounds.items():
        schema["properties"][name] |= keywords
    definitions = {f"#/$defs/{name}": each for name, each in schema.pop("$defs", {}).items()}

    def strict(node: dict[str, Any]) -> Any:
        if "$ref" in node:  # Not every server follows a reference.
            return json.loads(json.dumps(definitions[node["$ref"]]), object_hook=strict)
        return node | {"additionalProperties": False} if "properties" in node else node

    return dict(json.loads(json.dumps(schema), object_hook=strict))


def parse(reply: Reply, shape: type[Shape]) -> Shape:
    if not reply.complete:
        raise TelltaleError("cut_off", "The model's reply was cut off before its end. Try a shorter text.")
    try:
        return TypeAdapter(shape).validate_python(json.loads(reply.text, strict=False))  # Models leave line breaks raw.
    except (RecursionError, ValueError):
        message = "The model's reply was not in the form asked for. Try another model."
        raise TelltaleError("malformed_reply", message) from None
