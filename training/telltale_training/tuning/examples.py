"""Passages as the tokens that an adapter trains on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from jinja2 import TemplateError

from telltale.backends.local.runtime import shared_length
from telltale.backends.protocol import Prompt
from telltale.engines.llm.prompts import PromptSet
from telltale.taxonomy import Form
from telltale_training.corpus import Passage
from telltale_training.methods import Method
from telltale_training.running.job import Job
from telltale_training.tuning.joint import joint_lessons, joint_script
from telltale_training.tuning.lesson import Lesson


@dataclass(frozen=True)
class Example:
    id: str
    given: Sequence[int]
    wanted: Sequence[int]
    """The answer's tokens or, for a classifier, the label's number."""


def script_of(job: Job, forms: Sequence[Form]) -> PromptSet:
    """The prompts that an adapter for these forms is trained on."""
    if job.recipe.tuning.joint:
        return joint_script(job.splits.train, forms)
    return PromptSet({form: job.prompts.choice(form) for form in forms})


def examples(job: Job, forms: Sequence[Form], passages: Sequence[Passage], tokenizer: Any) -> list[Example]:
    script = script_of(job, forms)
    return [encode(tokenizer, passage.id, lesson) for passage in passages for lesson in _lessons(job, script, passage)]


def encode(tokenizer: Any, name: str, lesson: Lesson) -> Example:
    """The whole is tokenised at once, as a backend does it: a token may span the start of the answer."""
    opening = _chat(tokenizer, lesson.prompt) + lesson.lead
    given, whole = (tokenizer.encode(each, add_special_tokens=False) for each in (opening, opening + lesson.answer))
    start = shared_length(given, whole)
    return Example(name, whole[:start], [*whole[start:], tokenizer.eos_token_id])


def _lessons(job: Job, script: PromptSet, passage: Passage) -> Iterator[Lesson]:
    if job.recipe.tuning.joint:
        yield from joint_lessons(script, passage)
        return
    for form, choice in script.forms.items():
        letter = next(letter for letter, label in choice.labels.items() if label is passage.labels[form])
        yield Lesson(job.quiz(Method.FINE_TUNED, form).about(passage).prompt, f"<{letter}>")


def _chat(tokenizer: Any, prompt: Prompt) -> str:
    def render(**messages: str) -> str:
        turns = [{"role": role, "content": content} for role, content in messages.items()]
        return str(
            tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True, enable_thinking=False)
        )

    try:
        return render(system=prompt.system, user=prompt.user)
    except (TemplateError, ValueError):  # As in the backends: some models' templates refuse a system message.
        return render(user=f"{prompt.system}\n\n{prompt.user}")
