"""The labelled examples in a few-shot prompt."""

from collections.abc import Sequence

from telltale.engines.llm.prompts import defused
from telltale.errors import TelltaleError
from telltale.taxonomy import Form
from telltale_training.chance import shuffled
from telltale_training.corpus import Passage, short_first
from telltale_training.data.labels import letters

_SHORT = 150
"""Words. Fifteen such shots and a long passage are about what a model with a small context can take."""


def choose_shots(train: Sequence[Passage], form: Form, count: int, seed: int) -> list[tuple[str, str]]:
    """`count` texts of each label, in turns, with their letters: short ones at random, or else the shortest."""
    pool = short_first(shuffled(train, seed, "shots", form), _SHORT)
    chosen = []
    for letter, label in letters(form).items():
        texts = [defused(passage.text) for passage in pool if passage.labels[form] is label]
        if len(texts) < count:
            cause = (
                f"A {count}-shot prompt needs {count} of each label, and {len(texts)} training passages are {label}."
            )
            raise TelltaleError("no_data", cause)
        chosen.append([(text, letter) for text in texts[:count]])
    return [shot for turn in zip(*chosen, strict=True) for shot in turn]
