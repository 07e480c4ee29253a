"""How a model is prompted: by the bundled prompts, or by those in its manifest, which it was trained on."""

import json
import re
import string
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from telltale.backends.protocol import BackendError, Prompt, Question
from telltale.models.store import manifest_path
from telltale.storage import write_atomically
from telltale.taxonomy import MODELLED_FORMS, Form, Label
from telltale.text.parsed import Section
from telltale.text.ranges import Range
from telltale.text.sentences import Run, extent
from telltale_resources import FOLDER, read_table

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
    headings, names = _bundled()["headings"], _bundled()["names"]
    passage = _passage(rotation)
    return PromptSet(
        {form: MultipleChoice(passage, f"{headings[form]}:", _lettered(form, rotation)) for form in Form},
        tics=bundled_task("tics"),
        reasons={
            form: {label: bundled_task("reason", heading=headings[form], label=names[label]) for label in form.labels}
            for form in MODELLED_FORMS
        },
        rewrite=bundled_task("rewrite"),
    )


def bundled_task(name: str, **values: str) -> Template:
    """A task that follows the passage."""
    passage, task = _passage(0), string.Template(_bundled()["tasks"][name]).safe_substitute(values)
    return Template(passage.system, f"{passage.user}\n\n{task}")


def conflict_questions(first: str, second: str) -> list[Question]:
    """Whether two statements conflict. That they do is A in the first question, and B in the second."""
    pair, template = _bundled()["pair"], Template(_passage(0).system, _bundled()["pair"]["question"])
    prompts = (template.fill(first=defused(first), second=defused(second), key=key) for key in pair["keys"])
    return [Question(prompt, ("A", "B"), pair["lead"]) for prompt in prompts]


def known_pairs() -> list[tuple[str, str, bool]]:
    """Pairs of statements, each with whether they conflict."""
    return [(*each["statements"], each["conflict"]) for each in _bundled()["pair"]["known"]]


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


@dataclass(frozen=True)
class Chunk:
    """What a model reads at once, and its text as the model sees it."""

    range: Range
    text: str


def chunks(section: Section, fits: Callable[[str], bool]) -> list[Chunk]:
    """The whole section if it fits, or else its halves, cut between sentences, and so on."""

    def cut(run: Run) -> list[Chunk]:
        text = defused(re.sub(r" {2,}", " ", extent(run).of(section.prose)))
        if len(run) == 1 or fits(text):
            return [Chunk(extent(run), text)]
        return cut(run[: len(run) // 2]) + cut(run[len(run) // 2 :])

    return cut(section.sentences)


def defused(text: str) -> str:
    """`text` with nothing in it that a model could take for the end of a message or of the text."""
    return _MARKUP.sub(lambda found: _LOOK_ALIKES[found[0]], text)


def restored(text: str, original: str) -> str:
    """A model's version of `defused(original)`, with the writer's own brackets."""
    return text.translate({ord(alike): mark for mark, alike in _LOOK_ALIKES.items() if alike not in original})


@cache
def _bundled() -> dict[str, Any]:
    definitions = (FOLDER / "prompts" / "definitions.txt").read_text(encoding="utf-8")
    return {"system": definitions.strip(), **read_table("prompts/deep_read")}


def _passage(rotation: int) -> Template:
    headings, names = _bundled()["headings"], _bundled()["names"]
    key = "\n".join(
        f"{headings[form]}: " + ", ".join(f"{each} {names[label]}" for each, label in _lettered(form, rotation).items())
        for form in Form
    )
    return Template(_bundled()["system"], string.Template(_bundled()["passage"]).safe_substitute(key=key))


def _lettered(form: Form, rotation: int) -> dict[str, Label]:
    turn = rotation % len(form.labels)
    return dict(zip(string.ascii_uppercase, form.labels[turn:] + form.labels[:turn], strict=False))
