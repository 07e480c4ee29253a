"""How a model is prompted: by the bundled prompts, or by those in its manifest, which it was trained on."""

import json
import re
import string
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from importlib.resources import files
from pathlib import Path

from pydantic import TypeAdapter

from telltale.backends.protocol import BackendError, Prompt, Question, manifest_path
from telltale.storage import write_atomically
from telltale.taxonomy import MODELLED_FORMS, Form, Label

_MANIFEST_VERSION = 1

# A server reads chat markers even inside a message, and we cannot ask it what its markers are. Nearly all are in angle
# brackets, as is our own fence around the text; Mistral's are capitals in square ones. Look-alikes take their place.
_MARKUP = re.compile(r"<(?=[^\s\d])|\[(?=/?[A-Z_]{3,}\])")
_LOOK_ALIKES = {"<": "‹", "[": "⁅"}


@dataclass(frozen=True)
class Template:
    """A prompt with `$text` where the writer's text goes."""

    system: str
    user: str

    def fill(self, **values: str) -> Prompt:
        return Prompt(*(string.Template(message).safe_substitute(values) for message in (self.system, self.user)))


@dataclass(frozen=True)
class MultipleChoice:
    """The question on one form."""

    template: Template
    lead: str
    labels: Mapping[str, Label]
    """The label that each letter stands for."""

    def about(self, text: str) -> Question:
        return Question(self.template.fill(text=text), tuple(self.labels), self.lead)


@dataclass(frozen=True)
class PromptSet:
    """What a model can be asked. The built-in engine supplies whatever is left out."""

    forms: Mapping[Form, MultipleChoice]
    tics: Template | None = None
    reasons: Mapping[Form, Mapping[Label, Template]] = field(default_factory=dict)
    rewrite: Template | None = None

    def templates(self) -> list[Template]:
        questions = (choice.template for choice in self.forms.values())
        reasons = (template for own in self.reasons.values() for template in own.values())
        return [*questions, *reasons, *filter(None, [self.tics, self.rewrite])]


def bundled_prompts(rotation: int = 0) -> PromptSet:
    """The prompts in the resources. `rotation` moves every label that many letters back, and round."""
    folder = files("telltale_resources") / "prompts"
    system = (folder / "definitions.txt").read_text(encoding="utf-8").strip()
    prompts = tomllib.loads((folder / "deep_read.toml").read_text(encoding="utf-8"))
    headings, names = prompts["headings"], prompts["names"]
    letters = {form: _lettered(form.labels, rotation) for form in Form}
    key = "\n".join(
        f"{headings[form]}: " + ", ".join(f"{letter} {names[label]}" for letter, label in letters[form].items())
        for form in Form
    )
    passage = string.Template(prompts["passage"]).safe_substitute(key=key)

    def task(name: str, **values: str) -> Template:
        return Template(system, f"{passage}\n\n{string.Template(prompts['tasks'][name]).substitute(values)}")

    return PromptSet(
        forms={form: MultipleChoice(Template(system, passage), f"{headings[form]}:", letters[form]) for form in Form},
        tics=task("tics"),
        reasons={
            form: {label: task("reason", heading=headings[form], label=names[label]) for label in form.labels}
            for form in MODELLED_FORMS
        },
        rewrite=task("rewrite"),
    )


def write_manifest(model: Path, prompts: PromptSet) -> Path:
    """Record how the model in this folder or GGUF file is to be prompted."""
    path = manifest_path(model)
    write_atomically(path, json.dumps({"version": _MANIFEST_VERSION, **asdict(prompts)}, indent=1).encode())
    return path


def read_manifest(path: Path) -> PromptSet:
    """A faulty manifest is an error: with other prompts, the model's answers would mean something else."""
    try:
        fields = json.loads(path.read_bytes())
        if fields["version"] > _MANIFEST_VERSION:
            raise BackendError("bad_manifest", f"{path} comes from a newer Telltale. Update to use this model.")
        prompts = TypeAdapter(PromptSet).validate_python(fields)
    except OSError as error:
        raise BackendError("bad_manifest", f"{path}: {error.strerror}.") from error
    except (KeyError, TypeError, ValueError) as error:
        raise BackendError("bad_manifest", f"{path} is damaged, or is not a model's manifest.") from error
    for form, choice in prompts.forms.items():
        if sorted(choice.labels.values()) != sorted(form.labels) or set(choice.labels) - set(string.ascii_uppercase):
            raise BackendError("bad_manifest", f"{path} does not give each {form} label one capital letter.")
    if any(set(own) != set(form.labels) for form, own in prompts.reasons.items()):
        raise BackendError("bad_manifest", f"{path} has reasons for only some of a form's labels.")
    if any(template.fill(text="") == template.fill(text="?") for template in prompts.templates()):
        raise BackendError("bad_manifest", f"{path} has a prompt without $text, where the text goes.")
    return prompts


def defused(text: str) -> str:
    """`text` with nothing in it that a model could take for the end of a message or of the text."""
    return _MARKUP.sub(lambda found: _LOOK_ALIKES[found[0]], text)


def restored(text: str, original: str) -> str:
    """A model's version of `defused(original)`, with the writer's own brackets."""
    return text.translate({ord(alike): mark for mark, alike in _LOOK_ALIKES.items() if alike not in original})


def _lettered(labels: tuple[Label, ...], rotation: int) -> dict[str, Label]:
    return {string.ascii_uppercase[place]: labels[(place + rotation) % len(labels)] for place in range(len(labels))}
