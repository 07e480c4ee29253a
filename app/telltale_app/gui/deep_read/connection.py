"""What "Test connection" finds out. None of the user's text is sent."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from telltale.errors import TelltaleError

if TYPE_CHECKING:
    from telltale.backends.openai import OpenAIModel


@dataclass(frozen=True)
class Outcome:
    models: tuple[str, ...]
    message: str | TelltaleError


def try_out(server: "OpenAIModel", model: str) -> Outcome:
    """List the server's models and, if one is named, have it answer a greeting."""
    shutdowns = server.models()
    models = tuple(sorted(shutdowns))
    if not model:
        advice = "Choose a model from the list." if models else "The server has no models yet."
        return Outcome(models, f"Connected. {advice}")
    try:
        server.greet()
    except TelltaleError as error:
        return Outcome(models, error)
    warning = f" Its shutdown date is {shutdowns[model]}, so choose another soon." if shutdowns.get(model) else ""
    return Outcome(models, f"Connected, and {model} answered.{warning}")
