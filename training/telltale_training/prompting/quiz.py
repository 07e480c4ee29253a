"""One form's question, put to a model several times for each passage."""

import random
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import accumulate

from telltale.backends.protocol import LanguageModel, Question, Sampling
from telltale.engines.llm.prompts import MultipleChoice
from telltale.taxonomy import Label
from telltale_training.chance import seed_for
from telltale_training.corpus import Passage
from telltale_training.recipe import Answers
from telltale_training.running.journal import Entry

_BRACKETED = re.compile(r"<\s*([A-Za-z])\s*>")


@dataclass(frozen=True)
class Quiz:
    choice: MultipleChoice
    shown: Callable[[str], str]
    """A passage's text as the model is to see it."""

    def about(self, passage: Passage) -> Question:
        return self.choice.about(self.shown(passage.text))

    def ask(self, model: LanguageModel, settings: Answers, seed: int, passage: Passage) -> Entry:
        """A label for each run, or None for a reply that has none.

        Each passage has its own seeds: with one seed a run, all its passages would be lucky or unlucky together.
        """
        question, labels = self.about(passage), self.choice.labels
        runs = [
            Sampling(settings.temperature, settings.top_p, seed_for(seed, passage.id, *labels.values(), run))
            for run in range(settings.runs)
        ]
        if settings.decoding == "letters":
            (answer,) = model.score([question])
            chances = answer.probabilities or {answer.letter: 1}
            return {"labels": [labels[draw(chances, run)] for run in runs], "probabilities": answer.probabilities}
        replies = [model.generate([question.prompt], max_tokens=settings.max_tokens, sampling=run)[0] for run in runs]
        return {"labels": [parse(reply.text, labels) for reply in replies], "replies": [each.text for each in replies]}


def parse(reply: str, labels: Mapping[str, Label]) -> Label | None:
    """The label of the only letter in angle brackets, or of a reply that is just a letter."""
    found = {letter.upper() for letter in _BRACKETED.findall(reply)} or {reply.strip().removesuffix(".")}
    return labels.get(found.pop()) if len(found) == 1 else None


def draw(chances: Mapping[str, float], sampling: Sampling) -> str:
    """A letter, by temperature and top-p."""
    ranked = sorted(chances, key=chances.__getitem__, reverse=True)
    if not sampling.temperature:
        return ranked[0]
    totals = list(accumulate((chances[each] / chances[ranked[0]]) ** (1 / sampling.temperature) for each in ranked))
    size = 1 + sum(total < sampling.top_p * totals[-1] for total in totals)
    return random.Random(sampling.seed).choices(ranked[:size], cum_weights=totals[:size])[0]
