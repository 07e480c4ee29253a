"""How a model is prompted: by the bundled prompts, or by those that it was trained on."""

import string
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files

from telltale.backends.protocol import Prompt, Question
from telltale.taxonomy import MODELLED_FORMS, Form, Label


@dataclass(frozen=True)
class Template:
    """A prompt with `$text` where the writer's text goes."""

    system: str
    user: str

    def fill(self, **values: str) -> Prompt:
        return Prompt(*(string.Template(message).safe_substitute(values) for message in (self.system, self.user)))


@dataclass(frozen=True)
class Choice:
    """The question on one form."""

    template: Template
    lead: str
    labels: Mapping[str, Label]
    """The label that each letter stands for."""

    def about(self, text: str) -> Question:
        return Question(self.template.fill(text=text), tuple(self.labels), self.lead)


@dataclass(frozen=True)
class Script:
    """What a model can be asked. The built-in engine supplies whatever is left out."""

    forms: Mapping[Form, Choice]
    tics: Template | None = None
    reasons: Mapping[Form, Mapping[Label, Template]] = field(default_factory=dict)
    rewrite: Template | None = None

    def templates(self) -> list[Template]:
        reasons = (template for own in self.reasons.values() for template in own.values())
        return [
            *(choice.template for choice in self.forms.values()),
            *reasons,
            *filter(None, [self.tics, self.rewrite]),
        ]


def bundled_script(rotation: int = 0) -> Script:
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

    return Script(
        forms={form: Choice(Template(system, passage), f"{headings[form]}:", letters[form]) for form in Form},
        tics=task("tics"),
        reasons={
            form: {label: task("reason", heading=headings[form], label=names[label]) for label in form.labels}
            for form in MODELLED_FORMS
        },
        rewrite=task("rewrite"),
    )


def _lettered(labels: tuple[Label, ...], rotation: int) -> dict[str, Label]:
    return {string.ascii_uppercase[place]: labels[(place + rotation) % len(labels)] for place in range(len(labels))}
