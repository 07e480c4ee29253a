"""The models on this computer, and those that could be."""

import os
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path, PureWindowsPath

from telltale.errors import TelltaleError, reported, writing
from telltale.models.catalogue import SHIPPED_ADAPTER, Listing, catalogue
from telltale.models.download import OnTransfer, download, exclusive, unfinished
from telltale.storage import SharedFile, data_folder

MANIFEST = "telltale.json"

_VERSION = 1
_MAGIC = b"GGUF"


class State(StrEnum):
    READY = "ready"
    PARTIAL = "partly downloaded"
    ABSENT = "not downloaded"
    MISSING = "file missing"


@dataclass(frozen=True)
class StoredModel:
    """A catalogue entry or, where `entry` is None, a file that the user added."""

    name: str
    path: Path
    state: State
    on_disk: int
    entry: Listing | None = None

    @property
    def title(self) -> str:
        return self.entry.title if self.entry else self.name

    @property
    def size(self) -> int:
        return self.entry.size if self.entry else self.on_disk

    @property
    def status(self) -> str:
        return f"{self.on_disk / self.size:.0%} downloaded" if self.state is State.PARTIAL else self.state


@dataclass(frozen=True)
class _AddedModels:
    models: Mapping[str, str]


class ModelStore:
    """Downloads live in a data folder, by default the user's. An added file stays where the user keeps it."""

    def __init__(self, home: Path | None = None) -> None:
        self.folder = (home or data_folder()) / "models"
        self.entries = catalogue()

    def models(self, on_fault: Callable[[TelltaleError], object] | None = None) -> list[StoredModel]:
        """With `on_fault`, a damaged list of added files is told of, and the catalogue's models are still given."""
        added = self._added()
        with reported(on_fault) if on_fault else nullcontext():
            added.refresh()
        return [*map(self._listed, self.entries), *(_own(name, Path(path)) for name, path in added.now.models.items())]

    def find(self, name: str) -> StoredModel:
        models = {model.name: model for model in self.models()}
        if name not in models:
            raise TelltaleError("unknown_model", f"{name!r} is no model. Use one of: {', '.join(models)}.")
        return models[name]

    def resolve(self, name_or_path: str | None) -> Path:
        """The GGUF file for a catalogue name, an added name or a path. None means the catalogue's default."""
        name = self.entries[0].name if name_or_path is None else name_or_path
        model = next((each for each in self.models() if each.name == name), None)
        if model is None:
            if not os.path.isfile(path := _expanded(name)):  # noqa: PTH113 (pathlib's raises for an overlong name)
                message = f"{name} is neither a GGUF file nor a model's name. See: telltale models list"
                if name == SHIPPED_ADAPTER.name:
                    message = f"{name} needs converting for the llama backend. Run: telltale-train export {name}"
                raise TelltaleError("unknown_model", message)
            return path
        if model.state is State.MISSING:
            raise TelltaleError("model_missing", f"The file of {name} is no longer at {model.path}.")
        if model.state is not State.READY:
            message = f"{model.title} is {model.state}. Get it with: telltale models download {name}"
            raise TelltaleError("not_downloaded", message)
        return model.path

    def manifest(self, served_as: str) -> Path | None:
        """That of the model which a server calls by its name here, or by its file's."""
        wanted = PureWindowsPath(served_as).name.lower().removesuffix(":latest").removesuffix(".gguf")
        named = [each.path for each in self.models() if wanted in (each.name.lower(), each.path.stem.lower())]
        named += [SHIPPED_ADAPTER] if wanted == SHIPPED_ADAPTER.name else []
        return next(filter(Path.is_file, map(manifest_path, named)), None)

    def download(self, name: str, on_transfer: OnTransfer) -> StoredModel:
        model = self.find(name)
        if model.entry is None:
            raise TelltaleError("unknown_model", f"{name} is your own file, so there is nothing to download.")
        download(model.entry, model.path, on_transfer)
        return self.find(name)

    def add(self, path: Path, name: str | None = None) -> StoredModel:
        """Give a name to a GGUF file, by default the file's own."""
        path = _expanded(path).absolute()
        name = (path.stem if name is None else name).strip()
        _check_gguf(path)
        if not name or not name.isprintable():
            raise TelltaleError("bad_name", f"{name!r} cannot be the name of a model.")
        if any(each.name == name and each.path != path and each.state is not State.MISSING for each in self.models()):
            raise TelltaleError("bad_name", f"Another model is already called {name}.")
        self._added().update(lambda added: _AddedModels({**added.models, name: str(path)}))
        return self.find(name)

    def remove(self, name: str) -> StoredModel:
        """Delete a download, whole or not. An added file is only forgotten."""
        model = self.find(name)
        if model.entry is None:
            self._added().update(lambda added: _AddedModels({n: path for n, path in added.models.items() if n != name}))
            return model
        with writing(model.path, "deleted"), exclusive(model.path):
            model.path.unlink(missing_ok=True)
            unfinished(model.path).unlink(missing_ok=True)
        return model

    def _listed(self, entry: Listing) -> StoredModel:
        path = self.folder / entry.file
        if _size(path) == entry.size:
            return StoredModel(entry.name, path, State.READY, entry.size, entry)
        fetched = _size(unfinished(path))
        return StoredModel(entry.name, path, State.PARTIAL if fetched else State.ABSENT, fetched, entry)

    def _added(self) -> SharedFile[_AddedModels]:
        return SharedFile(self.folder / "added.json", _VERSION, _AddedModels({}))


def manifest_path(model: Path) -> Path:
    """Where the manifest of a model's folder or GGUF file belongs."""
    return model / MANIFEST if model.is_dir() else model.with_suffix(f".{MANIFEST}")


def _own(name: str, path: Path) -> StoredModel:
    size = _size(path)
    return StoredModel(name, path, State.READY if size else State.MISSING, size)


def _expanded(path: str | Path) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (pathlib's raises for a name such as "~draft.gguf")


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _check_gguf(path: Path) -> None:
    try:
        with path.open("rb") as file:
            magic = file.read(len(_MAGIC))
    except OSError as error:
        raise TelltaleError("unreadable", f"{path}: {error.strerror}.") from error
    if magic != _MAGIC:
        raise TelltaleError("bad_model", f"{path} is not a GGUF model.")
