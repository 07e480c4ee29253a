"""The engines that the user has set up in the window, and the servers that their text may go to."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from telltale.endpoints import OLLAMA_CLOUD, Endpoint, is_cloud_model, parse_endpoint
from telltale.engines import BACKENDS
from telltale.storage import SharedFile

_VERSION = 1


@dataclass(frozen=True)
class Choice:
    """An engine, as the arguments of `open_engine`."""

    backend: str = "builtin"
    model: str | None = None
    base_url: str | None = None
    context_size: int | None = None
    manifest: str | None = None

    def __post_init__(self) -> None:
        if self.backend not in BACKENDS:
            raise ValueError(self.backend)
        parse_endpoint(self.base_url)

    @property
    def endpoint(self) -> Endpoint | None:
        return parse_endpoint(self.base_url) if self.backend == "openai" else None

    @property
    def destination(self) -> Endpoint | None:
        """Where the text goes, if it leaves this computer."""
        endpoint = self.endpoint
        if endpoint is None or not endpoint.is_local:
            return endpoint
        return OLLAMA_CLOUD if is_cloud_model(self.model or "") else None


BUILTIN = Choice()


@dataclass(frozen=True)
class Settings:
    chosen: Choice = BUILTIN
    saved: tuple[Choice, ...] = ()
    """Servers and `transformers` models. GGUF models are in the model store."""
    consents: tuple[str, ...] = ()
    """The URLs of the endpoints that the user has agreed to send text to."""
    alone: bool = False
    """Whether a model gives its own verdicts and marks, where it would otherwise add to the built-in engine's."""

    def allows(self, choice: Choice) -> bool:
        return choice.destination is None or choice.destination.url in self.consents

    def consenting(self, endpoint: Endpoint) -> Self:
        return replace(self, consents=tuple(sorted({*self.consents, endpoint.url})))

    def adding(self, choice: Choice) -> Self:
        """It takes the place of the same model with other settings."""
        saved = {(each.backend, each.model, each.base_url): each for each in (*self.saved, choice)}
        return replace(self, saved=tuple(saved.values()))

    def without(self, choice: Choice) -> Self:
        """Forgetting a server's last engine also takes back the consent."""
        saved = tuple(each for each in self.saved if each != choice)
        consents = tuple(sorted({each.destination.url for each in saved if each.destination} & set(self.consents)))
        return replace(self, chosen=BUILTIN if self.chosen == choice else self.chosen, saved=saved, consents=consents)


def open_settings(folder: Path) -> SharedFile[Settings]:
    return SharedFile(folder / "engines.json", _VERSION, Settings())
