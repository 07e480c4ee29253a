"""Models that run on this computer, each in a child process. Only that process imports their libraries."""

import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path

from telltale.backends.local.hosted import HostedModel
from telltale.backends.protocol import BackendError
from telltale.extras import install_command
from telltale.models.catalogue import SHIPPED_ADAPTER
from telltale.models.store import ModelStore

_PRECISION = re.compile(r"(.+?)(?::([48])bit)?", re.DOTALL)
_HUB_ID = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@([\w./-]+))?")
_LIBRARIES = {
    "llama": ("llama_cpp", "llguidance", "psutil"),
    "transformers": ("accelerate", "llguidance", "peft", "torch", "transformers"),
}


def open_llama(name_or_path: str | None) -> HostedModel:
    """A GGUF model, by its path or its name among the user's models. None is the default one."""
    _require("llama")
    path = ModelStore().resolve(name_or_path).absolute()
    return HostedModel(path.name, "telltale.backends.local.llama:LlamaRuntime", path)


def open_transformers(source: str | None) -> HostedModel:
    """Whole weights or a PEFT adapter, by folder or hub id. With `:8bit` or `:4bit` after it, they are quantised."""
    _require("transformers")
    if not (parts := _PRECISION.fullmatch(source or "")):
        raise BackendError("no_model", "The transformers backend needs a model: a folder or a hub id.")
    place, bits = parts[1], int(parts[2]) if parts[2] else None
    if bits:
        _require("transformers", "bitsandbytes")
    folder, name = Path(os.path.expanduser(place)).absolute(), parts[0]  # noqa: PTH111 (Path's raises on "~nobody")
    folder, revision = SHIPPED_ADAPTER if place == SHIPPED_ADAPTER.name else folder, None
    if os.path.isdir(folder):  # noqa: PTH112 (Path's raises on a name that is too long)
        if not any(folder.glob("config.json")) and not any(folder.glob("adapter_config.json")):
            raise BackendError("bad_model", f"{folder} holds no model: it has no config.json or adapter_config.json.")
        place, name = str(folder), folder.name + name.removeprefix(place)
    elif hub_id := _HUB_ID.fullmatch(place):
        place, revision = hub_id[1], hub_id[2]
    else:
        raise BackendError("no_model", f"{place} is neither a model's folder nor a hub id such as owner/name.")
    return HostedModel(name, "telltale.backends.local.transformers:TransformersRuntime", place, bits, revision)


def install_advice(backend: str, *more_libraries: str) -> str | None:
    """How to install a backend, or None if it is there."""
    if all(map(find_spec, (*_LIBRARIES[backend], *more_libraries))):
        return None
    if getattr(sys, "frozen", False):
        return f"This desktop build has no {backend} backend. Install Telltale from its source to add it."
    return f"The {backend} backend is not installed. To add it, run: {install_command(backend)}"


def _require(backend: str, *more_libraries: str) -> None:
    if advice := install_advice(backend, *more_libraries):
        raise BackendError("missing_extra", advice)
