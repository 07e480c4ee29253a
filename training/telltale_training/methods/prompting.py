"""Asking a language model for a passage's label, on one of the editor's backends."""

import random
import re
from collections.abc import Mapping
from contextlib import closing
from itertools import accumulate
from pathlib import Path

from telltale.backends.local import open_llama, open_transformers
from telltale.backends.openai import OpenAIModel
from telltale.backends.protocol import LanguageModel, Sampling
from telltale.errors import TelltaleError
from telltale.taxonomy import Form, Label
from telltale_training.corpus import Passage
from telltale_training.journal import Entry
from telltale_training.recipe import BackendSettings, Method, Recipe
from telltale_training.run import Run
from telltale_training.seeds import seed_for

_BRACKETED = re.compile(r"<\s*([A-Za-z])\s*>")


def open_backend(settings: BackendSettings, recipe: Recipe) -> closing[LanguageModel]:
    """Weights load on the first question, so finished work loads none."""
    name, backend = settings.model or recipe.model, settings.backend
    if backend == "openai":
        return closing(OpenAIModel(name, settings.base_url))
    if settings.base_url:
        raise TelltaleError("bad_recipe", f"The {backend} backend runs on this computer, and takes no base_url.")
    if backend == "llama":
        return open_gguf(name)
    return open_weights(name, 16 if settings.model else recipe.bits)  # A name of its own can end in ":8bit".


def open_gguf(name_or_path: str | Path) -> closing[LanguageModel]:
    return closing(open_llama(str(name_or_path)))


def open_weights(place: str | Path, bits: int) -> closing[LanguageModel]:
    return closing(open_transformers(str(place) if bits == 16 else f"{place}:{bits}bit"))


def ask(run: Run, method: Method, form: Form, model: LanguageModel, passage: Passage) -> Entry:
    """A label for each of the runs, or None for a reply that has none.

    Each passage has its own seeds: with one seed a run, all its passages would be lucky or unlucky together.
    """
    question, labels = run.question(method, form, passage), run.prompts.asking[method].forms[form].labels
    settings, seed = run.recipe.answers, run.recipe.seed
    draws = [
        Sampling(settings.temperature, settings.top_p, seed_for(seed, passage.id, *labels.values(), number))
        for number in range(settings.runs)
    ]
    if settings.decoding == "letters" or run.for_editor(method):
        (answer,) = model.score([question])
        chances = answer.probabilities or {answer.letter: 1}
        by_label = answer.probabilities and {label: chances[letter] for letter, label in labels.items()}
        return {"labels": [labels[draw(chances, each)] for each in draws], "chances": by_label}
    replies = [model.generate([question.prompt], max_tokens=settings.max_tokens, sampling=each)[0] for each in draws]
    return {"labels": [parse(reply.text, labels) for reply in replies], "replies": [reply.text for reply in replies]}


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
