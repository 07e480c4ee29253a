"""A model's liking for some letters, whatever they stand for, measured so that it can be divided out.

The usual probe, an empty text, would take a good model's correct "none" for bias. Here one text is asked about with
the labels under every letter in turn. Each letter stands for each label once, so meaning cancels and liking is left.
"""

import math
from collections.abc import Mapping
from statistics import geometric_mean

from telltale.backends.protocol import LanguageModel
from telltale.engines.llm.script import bundled_script
from telltale.taxonomy import Form

Chances = Mapping[str, float]

_PROBE = "I walked home."
_LEAST = 1e-30


def letter_bias(model: LanguageModel) -> dict[Form, Chances]:
    asked = [
        (form, choice.about(_PROBE))
        for rotation in reversed(range(max(len(form.labels) for form in Form)))  # The real key stays in the cache.
        for form, choice in bundled_script(rotation).forms.items()
        if rotation < len(form.labels)
    ]
    rounds: dict[Form, list[Chances]] = {form: [] for form in Form}
    for (form, _), answer in zip(asked, model.score([question for _, question in asked]), strict=True):
        rounds[form].append(answer.probabilities or {})
    return {
        form: {letter: geometric_mean(max(each[letter], _LEAST) for each in own) for letter in own[0]}
        for form, own in rounds.items()
    }


def corrected(chances: Chances, bias: Chances) -> dict[str, float]:
    weights = {letter: chance / bias.get(letter, 1) for letter, chance in chances.items()}
    return {letter: weight / math.fsum(weights.values()) for letter, weight in weights.items()}
