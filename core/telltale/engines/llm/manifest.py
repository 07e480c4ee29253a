"""The file beside a trained model that holds the prompts that it was trained on."""

import json
from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter

from telltale.backends.local.runtime import manifest_path
from telltale.backends.protocol import BackendError
from telltale.engines.llm.script import Script
from telltale.storage import write_atomically

VERSION = 1


def write_manifest(model: Path, script: Script) -> Path:
    """Record how the model in this folder or GGUF file is to be prompted."""
    path = manifest_path(model)
    write_atomically(path, json.dumps({"version": VERSION, **asdict(script)}, indent=1).encode())
    return path


def read_manifest(path: Path) -> Script:
    """A faulty manifest is an error: with other prompts, the model's answers would mean something else."""
    try:
        fields = json.loads(path.read_bytes())
        if fields["version"] > VERSION:
            raise BackendError("bad_manifest", f"{path} comes from a newer Telltale. Update to use this model.")
        script = TypeAdapter(Script).validate_python(fields)
    except OSError as error:
        raise BackendError("bad_manifest", f"{path}: {error.strerror}.") from error
    except (KeyError, TypeError, ValueError) as error:
        raise BackendError("bad_manifest", f"{path} is damaged, or is not a model's manifest.") from error
    for form, choice in script.forms.items():
        if sorted(choice.labels.values()) != sorted(form.labels) or not all(map(_is_letter, choice.labels)):
            raise BackendError("bad_manifest", f"{path} does not give each {form} label one capital letter.")
    if any(set(own) != set(form.labels) for form, own in script.reasons.items()):
        raise BackendError("bad_manifest", f"{path} has reasons for only some of a form's labels.")
    if any(template.fill(text="") == template.fill(text="?") for template in script.templates()):
        raise BackendError("bad_manifest", f"{path} has a prompt without $text, where the text goes.")
    return script


def _is_letter(name: str) -> bool:
    return len(name) == 1 and "A" <= name <= "Z"
