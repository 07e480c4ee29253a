"""The ways to a deep read that can work on this computer, and the next step on each."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from telltale.backends.local import install_advice
from telltale.endpoints import LOCAL_SERVERS, OPENAI_MODEL, OPENAI_URL
from telltale.extras import can_install
from telltale.models.catalogue import SHIPPED_ADAPTER, readable_size
from telltale.models.store import State, StoredModel
from telltale.settings import Choice
from telltale.taxonomy import Form
from telltale.wording import say
from telltale_resources import FOLDER

if TYPE_CHECKING:
    from telltale.backends.discovery import FoundModel

_CHAT_WEIGHTS = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_HERE = "This computer"


class NextStep(Enum):
    """Its value is the button's text."""

    USE = "Use this model"
    DOWNLOAD = "Download"
    RESUME = "Resume"
    INSTALL = "Install"


@dataclass(frozen=True)
class Offer:
    choice: Choice
    title: str
    place: str
    status: str
    details: str
    step: NextStep | None = NextStep.USE
    stored: StoredModel | None = None
    folder: Path | None = None
    """Where its measured scores would be."""


def offers(found: Sequence["FoundModel"], stored: Sequence[StoredModel]) -> list[Offer]:
    """The quickest to start first."""
    ggufs = [] if install_advice("llama") else [*map(_gguf, stored)]
    openai = Offer(
        Choice("openai", OPENAI_MODEL, OPENAI_URL), OPENAI_MODEL, "OpenAI", "Needs a key", say("set_up.openai")
    )
    served = sorted(map(_served, found), key=lambda each: each.choice.destination is not None)
    return [*served, *ggufs, *_weights(), openai]


def measured(offer: Offer) -> dict[str, list[str]]:
    """The offer's score on each form and the built-in engine's, on the same passages. Empty if it has none."""
    if offer.folder is None or not (offer.folder / "scores.json").exists():
        return {}
    own, builtin = (json.loads((each / "scores.json").read_bytes()) for each in (offer.folder, FOLDER / "model"))
    return {
        offer.title: [f"{own['domain_mean'][form]['value']:.0f}" for form in Form],
        "Built-in": [f"{builtin['dev'][form]:.0f}" for form in Form],
    }


def _served(model: "FoundModel") -> Offer:
    choice = Choice("openai", model.name, model.endpoint.url, model.context_size)
    server = LOCAL_SERVERS.get(model.endpoint.url, model.endpoint.name)
    if far := choice.destination:
        return Offer(choice, model.name, far.host, "Ready", say("set_up.cloud", server=server, host=far.host))
    return Offer(choice, model.name, f"{server}, here", "Ready", say("set_up.served", address=model.endpoint.url))


def _gguf(model: StoredModel) -> Offer:
    details = f"Your own file, at {model.path}"
    if entry := model.entry:
        sizes = {"size": readable_size(entry.size), "memory": readable_size(entry.memory)}
        details = say("set_up.gguf", note=entry.note, host=urlsplit(entry.url).hostname, licence=entry.licence, **sizes)
        details += "" if entry.measured else f" {say('set_up.unmeasured')}"
    step = {State.READY: NextStep.USE, State.ABSENT: NextStep.DOWNLOAD, State.PARTIAL: NextStep.RESUME}.get(model.state)
    folder = SHIPPED_ADAPTER if model.name == SHIPPED_ADAPTER.name else None
    return Offer(
        Choice("llama", model.name), model.title, _HERE, model.status.capitalize(), details, step, model, folder
    )


def _weights() -> Iterator[Offer]:
    if (is_missing := bool(install_advice("transformers"))) and not can_install():
        return
    step, status = (NextStep.INSTALL, "Needs an install") if is_missing else (NextStep.USE, "Fetched at first use")
    for name, key, folder in (
        (_CHAT_WEIGHTS, "chat_weights", None),
        (SHIPPED_ADAPTER.name, "adapter", SHIPPED_ADAPTER),
    ):
        if folder is None or folder.exists():
            details = say(f"set_up.{key}") + f" {say('set_up.install')}" * is_missing
            yield Offer(
                Choice("transformers", name), name.rpartition("/")[2], _HERE, status, details, step, None, folder
            )
