"""Fit the two lexicons: one for the tics and evidence in a sentence, and one for the traits of a section."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder
from tokenizers import Tokenizer

from telltale.engines.builtin.layout import TRAITS, Integers
from telltale.engines.builtin.lexicon import Lexicon, terms_in
from telltale.engines.builtin.model import SECTION_LEXICON, SENTENCE_LEXICON
from telltale.taxonomy import MODELLED_FORMS, Label
from telltale_training.builtin import gender
from telltale_training.builtin.examples import make_examples
from telltale_training.builtin.recipe import Recipe
from telltale_training.corpus import Passage

_FEWEST_ROWS = 3


def fit_lexicons(passages: Sequence[Passage], tokenizer: Tokenizer, recipe: Recipe, folder: Path) -> None:
    examples = make_examples(passages, tokenizer, recipe)
    ids = np.concatenate([window.ids for example in examples for window in example.windows])
    own_sentences = [np.concatenate([window.sentence for window in example.windows]) for example in examples]
    firsts = np.cumsum([0, *(len(example.evidence) for example in examples)])
    sentence = np.concatenate([own + first for own, first in zip(own_sentences, firsts, strict=False)])
    passage = np.repeat(np.arange(len(examples)), [len(own) for own in own_sentences])
    alike = np.arange(tokenizer.get_vocab_size())
    for pieces in gender.tied_pieces(tokenizer.get_vocab()):
        alike[pieces] = pieces[0]

    blank, features = _vocabulary(alike, ids, sentence, firsts[-1])
    marks = np.concatenate([np.hstack([example.sentence_tics, example.evidence]) for example in examples])
    fitted = [_fit(features, column, 2, recipe.lexicon_freedom, None) for column in marks.T.astype(int)]
    _filled(blank, np.array([odds[1] - odds[0] for odds in fitted])).write(folder / SENTENCE_LEXICON)

    blank, features = _vocabulary(alike, ids, passage, len(passages))
    # Columns that name the genre take up what it explains, and are then dropped, so that its words count for less.
    genres = OneHotEncoder().fit_transform([[each.domain] for each in passages])
    features = hstack([features, recipe.lexicon_genre * genres], format="csr")
    traits: dict[Label, np.ndarray] = {}
    for form in MODELLED_FORMS:
        labels = np.array([form.labels.index(each.labels[form]) for each in passages])
        odds = _fit(features, labels, len(form.labels), recipe.lexicon_freedom, "balanced")
        traits |= dict(zip(form.labels, odds - odds[-1], strict=True))
    _filled(blank, np.array([traits[trait] for trait in TRAITS])).write(folder / SECTION_LEXICON)


def _vocabulary(alike: Integers, ids: Integers, rows: Integers, count: int) -> tuple[Lexicon, csr_matrix]:
    """A lexicon with its terms but no weights yet, and the features that it gives the rows."""
    found, where = terms_in(alike[ids], rows)
    terms, spread = np.unique(np.unique(found * count + where) // count, return_counts=True)
    common = spread >= _FEWEST_ROWS
    rarity = (1 + np.log((1 + count) / (1 + spread[common]))).astype(np.float32)
    blank = Lexicon(alike, terms[common], rarity, np.zeros(0, np.float32), np.zeros(0, np.float32))
    rows, columns, values = blank.features(ids, rows)
    return blank, csr_matrix((values, (rows, columns)), shape=(count, len(blank.terms)))


def _fit(features: csr_matrix, outcomes: Integers, kinds: int, freedom: float, weighting: str | None) -> np.ndarray:
    """A row of weights for each outcome, with its bias last. One that never occurs gets zeros."""
    odds = np.zeros((kinds, features.shape[1] + 1))
    if len(set(outcomes)) > 1:
        fitted = LogisticRegression(C=freedom, class_weight=weighting, max_iter=500).fit(features, outcomes)
        # Between two outcomes, scikit-learn gives weights only for the second.
        odds[fitted.classes_[-len(fitted.coef_) :]] = np.column_stack([fitted.coef_, fitted.intercept_])
    return odds


def _filled(blank: Lexicon, odds: np.ndarray) -> Lexicon:
    return replace(
        blank, weights=odds[:, : len(blank.terms)].T.astype(np.float16), biases=odds[:, -1].astype(np.float32)
    )
