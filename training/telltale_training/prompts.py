"""The prompts of a run: ours, or those in a folder laid out like the paper's authors'."""

import re
import string
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from telltale.documents.faults import naming
from telltale.engines.llm.prompts import MultipleChoice, PromptSet, Template, bundled_prompts, chunks, defused
from telltale.errors import TelltaleError
from telltale.tables.lines import read_lines
from telltale.taxonomy import Form, Label, Tic
from telltale.text.parsed import parse
from telltale_resources import read_table
from telltale_training.corpus import Passage, letters, short_first
from telltale_training.recipe import SHOTS, TUNED, Method, Recipe
from telltale_training.seeds import shuffled

_FILES = {Form.INTRA_NARRATIONAL: "intra-nar", Form.INTER_NARRATIONAL: "inter-nar", Form.INTER_TEXTUAL: "inter-tex"}
_AUTHORS_QUESTION = "\n\nINPUT: $text\n\nSOLUTION:"
_SHORT = 150
"""Words. Fifteen such shots and a long passage are about what a model with a small context can take."""


@dataclass(frozen=True)
class RunPrompts:
    asking: Mapping[Method, PromptSet]
    counting: Mapping[Form, Template]
    counts_freely: bool
    """The authors' prompt asks for a list, which they sample. Ours asks for JSON, and is held to it."""


def read_prompts(recipe: Recipe, train: Sequence[Passage], folder: Path | None = None) -> RunPrompts:
    """Only those that the recipe needs."""

    def choice(form: Form, shots: int) -> MultipleChoice:
        if folder:
            return MultipleChoice(_theirs(folder, f"{shots}-shot", form), "<", letters(form))
        return MultipleChoice(_asking(form, _shots(train, form, shots, recipe.seed)), "<", letters(form))

    def asked(method: Method) -> PromptSet:
        if method in TUNED and recipe.tuning.letters:
            return _short(recipe.forms)
        if method in TUNED and recipe.tuning.joint:
            return joint_prompts(train, recipe.forms)
        return PromptSet({form: choice(form, SHOTS.get(method, 0)) for form in recipe.forms})

    counted = recipe.forms if recipe.counts_traits else ()
    return RunPrompts(
        {method: asked(method) for method in recipe.among([*TUNED, *SHOTS])},
        {form: _theirs(folder, "0-shot-cl", form) if folder else _counting(form) for form in counted},
        counts_freely=bool(folder),
    )


def joint_prompts(train: Sequence[Passage], forms: Sequence[Form]) -> PromptSet:
    """The editor's prompts that these passages can teach. The built-in engine will supply the rest."""
    editors = bundled_prompts()
    explained = [form for form in forms if any(passage.explains(form) for passage in train)]
    return PromptSet(
        forms={form: editors.forms[form] for form in forms},
        tics=editors.tics if any(passage.tics for passage in train) else None,
        reasons={form: own for form, own in editors.reasons.items() if form in explained},
    )


def as_in_editor(text: str) -> str:
    return "\n\n".join(each.text for section in parse(text).sections for each in chunks(section, lambda _: True))


def counted_letters(form: Form) -> str:
    """The form's unreliable labels. The first form has only one, so there, as in the authors' prompt, its tics."""
    return string.ascii_uppercase[: len(Tic) if form is Form.INTRA_NARRATIONAL else len(form.labels) - 1]


def prompt_file(name: str) -> dict[str, Any]:
    return read_table(f"prompts/training/{name}")


def _short(forms: Sequence[Form]) -> PromptSet:
    def choice(form: Form) -> MultipleChoice:
        labels = {letter: Label(name) for letter, name in prompts[form]["labels"].items()}
        return MultipleChoice(Template(prompts["system"], prompts[form]["user"]), "", labels)

    prompts = prompt_file("letters")
    return PromptSet({form: choice(form) for form in forms})


def _shots(train: Sequence[Passage], form: Form, count: int, seed: int) -> list[tuple[str, str]]:
    """`count` texts of each label, in turns, with their letters: short ones at random, or else the shortest."""
    pool = short_first(shuffled(train, seed, "shots", form), _SHORT)
    chosen = []
    for letter, label in letters(form).items():
        if len(texts := [defused(passage.text) for passage in pool if passage.labels[form] is label]) < count:
            cause = f"needs {count} of each label, and {len(texts)} training passages are {label}."
            raise TelltaleError("no_data", f"A {count}-shot prompt {cause}")
        chosen.append([(text, letter) for text in texts[:count]])
    return [shot for turn in zip(*chosen, strict=True) for shot in turn]


def _asking(form: Form, shots: Sequence[tuple[str, str]]) -> Template:
    prompts = prompt_file("labels")
    own = prompts[form]
    task = f"{string.Template(own['labels']).substitute(own)}\n\n{prompts['instruction']}"
    shown = [string.Template(prompts["shot"]).substitute(text=text, letter=letter) for text, letter in shots]
    examples = [*(shot.replace("$", "$$") for shot in shown), task] if shots else []
    return Template(own["system"], "\n\n".join([task, *examples, prompts["question"]]))


def _counting(form: Form) -> Template:
    prompts = prompt_file("labels")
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
