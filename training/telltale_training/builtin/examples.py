"""Labelled passages as the arrays that the network learns from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer
from transformers import AutoTokenizer, PreTrainedTokenizerBase

from telltale.engines.builtin.layout import MAX_TOKENS, TICS, TRAITS, Floats, Integers, tokenize
from telltale.engines.builtin.model import WINDOW_WORDS
from telltale.taxonomy import MODELLED_FORMS, Form
from telltale.text import sentences as segments
from telltale.text.prose import as_prose
from telltale.text.ranges import Range
from telltale_training.builtin.recipe import Recipe
from telltale_training.corpus import Passage


@dataclass(frozen=True)
class Window:
    ids: Integers
    sentence: Integers
    """Which of the passage's sentences each word piece is in."""
    tics: Floats

    def keeping(self, kept: Integers) -> "Window":
        return Window(self.ids[kept], self.sentence[kept], self.tics[kept])


@dataclass(frozen=True)
class Example:
    windows: Sequence[Window]
    sentence_tics: Floats
    evidence: Floats
    evidence_weights: Floats
    verdicts: Mapping[Form, Floats]
    priors: Mapping[Form, Floats]
    """Added to the verdict scores in training alone, so that the network need not learn what they hold."""


def load_tokenizer(recipe: Recipe) -> PreTrainedTokenizerBase:
    """MiniLM's comes set to cut or pad every text to 128 pieces, which would silently mangle the windows."""
    tokenizer: PreTrainedTokenizerBase = AutoTokenizer.from_pretrained(recipe.base_model)
    tokenizer.backend_tokenizer.no_padding()
    tokenizer.backend_tokenizer.no_truncation()
    return tokenizer


def make_examples(passages: Sequence[Passage], tokenizer: Tokenizer, recipe: Recipe) -> list[Example]:
    overall = _log_rates(passages)
    priors = {}
    for domain in {passage.domain for passage in passages}:
        rates = _log_rates([passage for passage in passages if passage.domain == domain])
        priors[domain] = {form: recipe.genre_prior * (rates[form] - overall[form]) for form in MODELLED_FORMS}
    return [_example(passage, tokenizer, priors[passage.domain], recipe.also_share) for passage in passages]


def _log_rates(passages: Sequence[Passage]) -> dict[Form, Floats]:
    counts = Counter((form, passage.labels[form]) for passage in passages for form in MODELLED_FORMS)
    return {
        form: np.log(np.array([counts[form, label] + 3 for label in form.labels], dtype=np.float32) / len(passages))
        for form in MODELLED_FORMS
    }


def _example(passage: Passage, tokenizer: Tokenizer, priors: Mapping[Form, Floats], also_share: float) -> Example:
    prose = as_prose(passage.text)
    sentences = segments.sentences(prose)
    windows = []
    for run in segments.windows(sentences, WINDOW_WORDS):
        extent = segments.extent(run)
        tokens = tokenize(tokenizer, extent.of(prose), [each.range.start - extent.start for each in run])
        first = sentences.index(run[0])
        window = Window(tokens.ids, tokens.sentence + first, _tics(passage, tokens.offsets + extent.start))
        windows.append(window.keeping(np.arange(min(len(tokens.ids), MAX_TOKENS))))

    ranges = np.array([sentence.range for sentence in sentences])
    evidence = np.zeros((len(sentences), len(TRAITS)), dtype=np.float32)
    # Only a few quotations are labelled, so other sentences are doubtful negatives for a trait that the passage has.
    weights = np.ones_like(evidence) * [0.3 if t in (*passage.also, *passage.labels.values()) else 1 for t in TRAITS]
    for form in MODELLED_FORMS:
        for quotation in passage.evidence.get(form, ()):
            evidence[_touched(ranges, quotation), TRAITS.index(passage.labels[form])] = 1
    verdicts = {form: _target(passage, form, also_share) for form in MODELLED_FORMS}
    return Example(
        windows, _tics(passage, ranges), evidence, np.maximum(weights, evidence, dtype=np.float32), verdicts, priors
    )


def _touched(ranges: Integers, span: Range) -> Integers:
    return np.flatnonzero((ranges[:, 0] < span.end) & (span.start < ranges[:, 1]))


def _tics(passage: Passage, ranges: Integers) -> Floats:
    marks = np.zeros((len(ranges), len(TICS)), dtype=np.float32)
    for tic, span in passage.tics:
        marks[_touched(ranges, span), TICS.index(tic)] = 1
    return marks


def _target(passage: Passage, form: Form, also_share: float) -> Floats:
    others = [label for label in passage.also if label in form.labels]
    shares = {label: also_share / len(others) for label in others}
    shares[passage.labels[form]] = 1 - also_share if others else 1
    return np.array([shares.get(label, 0) for label in form.labels], dtype=np.float32)
