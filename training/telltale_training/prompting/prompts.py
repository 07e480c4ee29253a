"""The prompts of a run: ours, or those in a folder laid out like the paper's authors'."""

import re
import string
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from telltale.documents.faults import naming
from telltale.engines.llm.prompts import MultipleChoice, Template
from telltale.errors import TelltaleError
from telltale.tables.lines import read_lines
from telltale.taxonomy import Form, Tic
from telltale_training.corpus import Passage
from telltale_training.data.labels import letters
from telltale_training.methods import SHOTS, TUNED, Method
from telltale_training.prompting.shots import choose_shots
from telltale_training.recipe import Recipe

_FILES = {Form.INTRA_NARRATIONAL: "intra-nar", Form.INTER_NARRATIONAL: "inter-nar", Form.INTER_TEXTUAL: "inter-tex"}
_AUTHORS_QUESTION = "\n\nINPUT: $text\n\nSOLUTION:"


@dataclass(frozen=True)
class Prompts:
    asking: Mapping[int, Mapping[Form, Template]]
    """By the number of shots for each label."""
    counting: Mapping[Form, Template]

    def choice(self, form: Form, shots: int = 0) -> MultipleChoice:
        return MultipleChoice(self.asking[shots][form], "<", letters(form))


def read_prompts(recipe: Recipe, train: Sequence[Passage], folder: Path | None = None) -> Prompts:
    """Only those that the recipe needs."""
    shots = {SHOTS[method] for method in recipe.among(SHOTS)}
    if recipe.among(TUNED) and not recipe.tuning.joint:
        shots.add(0)
    counted = recipe.forms if Method.CURRICULUM in recipe.methods else ()
    if folder:
        return Prompts(
            {count: {form: _theirs(folder, f"{count}-shot", form) for form in recipe.forms} for count in shots},
            {form: _theirs(folder, "0-shot-cl", form) for form in counted},
        )
    return Prompts(
        {
            count: {form: _asking(form, choose_shots(train, form, count, recipe.seed)) for form in recipe.forms}
            for count in shots
        },
        {form: _counting(form) for form in counted},
    )


def counted_letters(form: Form) -> str:
    """The form's unreliable labels. The first form has only one, so there, as in the authors' prompt, its tics."""
    return string.ascii_uppercase[: len(Tic) if form is Form.INTRA_NARRATIONAL else len(form.labels) - 1]


def bundled_prompts(name: str) -> dict[str, Any]:
    path = files("telltale_resources") / "prompts" / "training" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _asking(form: Form, shots: Sequence[tuple[str, str]]) -> Template:
    prompts = bundled_prompts("labels")
    own = prompts[form]
    task = f"{string.Template(own['labels']).substitute(own)}\n\n{prompts['instruction']}"
    shown = [string.Template(prompts["shot"]).substitute(text=text, letter=letter) for text, letter in shots]
    examples = [*(shot.replace("$", "$$") for shot in shown), task] if shots else []
    return Template(own["system"], "\n\n".join([task, *examples, prompts["question"]]))


def _counting(form: Form) -> Template:
    prompts = bundled_prompts("labels")
    task = string.Template(prompts["counting"]).substitute(letters=", ".join(counted_letters(form)))
    return Template(prompts[form]["system"], "\n\n".join([prompts[form]["traits"], task, prompts["question"]]))


def _theirs(folder: Path, kind: str, form: Form) -> Template:
    """The authors' files hold their own shots, and no place for the passage, which then goes last."""
    system, user = (_read(folder / each / f"{_FILES[form]}.txt") for each in ("system", kind))
    return Template(system, user if re.search(r"\$text\b", user) else user + _AUTHORS_QUESTION)


def _read(path: Path) -> str:
    with naming(path), path.open("rb") as file:
        if not (text := "\n".join(line.rstrip("\r\n") for line in read_lines(file)).strip()):
            raise TelltaleError("empty", "The prompt is empty.")
    return re.sub(r"\$(?!text\b)", "$$", text)
