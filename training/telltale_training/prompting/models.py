"""The editor's backends, opened as a recipe says. Weights load on the first question, so finished work loads none."""

from contextlib import closing
from pathlib import Path

from telltale.backends.local import open_llama, open_transformers
from telltale.backends.openai import OpenAIModel
from telltale.backends.protocol import LanguageModel
from telltale.errors import TelltaleError
from telltale_training.recipe import Recipe, Source


def open_source(source: Source, recipe: Recipe) -> closing[LanguageModel]:
    name = source.model or recipe.model
    if source.backend == "openai":
        return closing(OpenAIModel(name, source.base_url))
    if source.base_url:
        raise TelltaleError("bad_recipe", f"The {source.backend} backend runs on this computer, and takes no base_url.")
    if source.backend == "llama":
        return open_gguf(name)
    return open_weights(name, 16 if source.model else recipe.bits)  # A source's own name can end in ":8bit".


def open_gguf(name_or_path: str | Path) -> closing[LanguageModel]:
    return closing(open_llama(str(name_or_path)))


def open_weights(place: str | Path, bits: int) -> closing[LanguageModel]:
    return closing(open_transformers(str(place) if bits == 16 else f"{place}:{bits}bit"))
