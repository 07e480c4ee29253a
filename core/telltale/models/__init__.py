"""GGUF models: the catalogue, its downloads, and the user's own files."""

from pathlib import Path

from telltale.models.catalogue import catalogue
from telltale.models.shelf import Shelf
from telltale.storage import data_folder


def open_shelf(folder: Path | None = None) -> Shelf:
    """The models in a data folder, by default the user's."""
    return Shelf((folder or data_folder()) / "models", catalogue())


def resolve(name_or_path: str | None) -> Path:
    """The GGUF file for a catalogue name, an added name or a path. None means the catalogue's default."""
    return open_shelf().resolve(name_or_path)
