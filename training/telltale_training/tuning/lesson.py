"""A prompt and the answer to learn."""

from dataclasses import dataclass

from telltale.backends.protocol import Prompt


@dataclass(frozen=True)
class Lesson:
    prompt: Prompt
    answer: str
    lead: str = ""
    """The start of the reply that the editor writes for the model. Like the prompt, it is not learnt."""
