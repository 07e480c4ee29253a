"""The engines that the user has set up in the window, and the servers that their text may go to."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from telltale import storage
from telltale.backends.endpoints import Endpoint, parse_endpoint
from telltale.engines import BACKENDS
from telltale.errors import TelltaleError

_FILE, _VERSION = "engines.json", 1


@dataclass(frozen=True)
class Choice:
    """An engine, as the arguments of `open_engine`."""

    backend: str = "builtin"
    model: str | None = None
    base_url: str | None = None

    @property
    def endpoint(self) -> Endpoint | None:
        return parse_endpoint(self.base_url) if self.backend == "openai" else None

    @property
    def destination(self) -> Endpoint | None:
        """Where the text goes, if it leaves this computer."""
        endpoint = self.endpoint
        return None if endpoint is None or endpoint.is_local else endpoint


BUILTIN = Choice()


@dataclass(frozen=True)
class Settings:
    chosen: Choice = BUILTIN
    saved: tuple[Choice, ...] = ()
    """Servers and `transformers` models. GGUF models are on the shelf."""
    consents: frozenset[str] = frozenset()
    """The URLs of the endpoints that the user has agreed to send text to."""

    def allows(self, choice: Choice) -> bool:
        return choice.destination is None or choice.destination.url in self.consents

    def consenting(self, endpoint: Endpoint) -> Self:
        return replace(self, consents=self.consents | {endpoint.url})

    def adding(self, choice: Choice) -> Self:
        return self if choice in self.saved else replace(self, saved=(*self.saved, choice))

    def without(self, choice: Choice) -> Self:
        """Forgetting a server's last engine also takes back the consent."""
        saved = tuple(each for each in self.saved if each != choice)
        consents = self.consents & {each.endpoint.url for each in saved if each.endpoint}
        return replace(self, chosen=BUILTIN if self.chosen == choice else self.chosen, saved=saved, consents=consents)


def load_settings(folder: Path) -> Settings:
    return storage.load(folder / _FILE, _VERSION, _parse) or Settings()


def save_settings(folder: Path, settings: Settings) -> None:
    load_settings(folder)  # What cannot be read is not replaced: a newer Telltale may have written it meanwhile.
    storage.store(folder / _FILE, _VERSION, {**asdict(settings), "consents": sorted(settings.consents)})


def _parse(fields: Mapping[str, Any]) -> Settings:
    consents = frozenset(map(str, fields["consents"]))
    return Settings(_parse_choice(fields["chosen"]), tuple(map(_parse_choice, fields["saved"])), consents)


def _parse_choice(fields: Mapping[str, Any]) -> Choice:
    choice = Choice(fields["backend"], fields["model"], fields["base_url"])
    if choice.backend not in BACKENDS or not all(isinstance(value, str | None) for value in asdict(choice).values()):
        raise TypeError(choice)
    try:
        parse_endpoint(choice.base_url)
    except TelltaleError as error:
        raise ValueError(choice) from error
    return choice
