"""Fit the numbers that turn raw scores into chances and decisions, on passages that the networks never saw."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from telltale.engines.builtin.calibration import Calibration, span_features
from telltale.engines.builtin.candidates import Candidate, find_candidates
from telltale.engines.builtin.layout import TRAITS
from telltale.engines.builtin.model import Judgement, Model
from telltale.rules import matcher
from telltale.taxonomy import MODELLED_FORMS, Form, Label
from telltale.text.parsed import parse
from telltale_training.builtin.recipe import Recipe
from telltale_training.corpus import Passage
from telltale_training.evaluation.reports import matched


class ScoredSection(NamedTuple):
    candidates: Sequence[Candidate]
    judgement: Judgement


Scored = Sequence[tuple[Passage, ScoredSection]]


def calibrate(model: Model, passages: Sequence[Passage], recipe: Recipe) -> Calibration:
    scored = []
    for passage in passages:
        if len(sections := parse(passage.text).sections) == 1:  # Its labels say nothing about each of its parts.
            scores = model.score(sections[0])
            found = find_candidates(sections[0], matcher().cues(sections[0].prose), sections[0].others, scores)
            scored.append((passage, ScoredSection(found, scores.judgement)))
    features, hits = [], []
    for passage, section in scored:
        ranked = sorted(section.candidates, key=lambda each: (each.sure, each.score), reverse=True)
        features += [span_features(each) for each in ranked]
        hits += matched([(each.tic, each.range) for each in ranked], passage.tics)
    weights: dict[str, list[float]] = {}
    biases: dict[str, float] = {}
    for form in MODELLED_FORMS:
        weights[form.value], own = _fit_verdicts(form, scored, recipe)
        biases |= own
    spans = Calibration(
        recipe.name, _fit_logistic(features, hits), recipe.thresholds, recipe.deciding_threshold, {}, weights, biases
    )
    wording = _fit_logistic(
        [spans.wording_features(section.candidates, spans.flagged(section.candidates)) for _, section in scored],
        [passage.labels[Form.INTRA_NARRATIONAL] is Label.VERBAL_TICS for passage, _ in scored],
    )
    return replace(spans, wording_weights=wording)


def _fit_logistic(features: Sequence[Mapping[str, float]], outcomes: Sequence[bool]) -> dict[str, float]:
    vectorizer = DictVectorizer()
    fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(vectorizer.fit_transform(features), outcomes)
    weights = zip(vectorizer.feature_names_, fitted.coef_[0], strict=True)
    return {str(name): round(float(weight), 4) for name, weight in weights}


def _fit_verdicts(form: Form, scored: Scored, recipe: Recipe) -> tuple[list[float], dict[str, float]]:
    """A weight each for the networks and the lexicon, and a bias for each trait, by likelihood."""
    traits = form.labels[:-1]
    columns = [TRAITS.index(trait) for trait in traits]
    opinions = [[section.judgement.traits, section.judgement.lexical_traits] for _, section in scored]
    scores = torch.from_numpy(np.array(opinions)[..., columns])
    gold = [form.labels.index(passage.labels[form]) for passage, _ in scored]
    counts = Counter(gold)
    weights = torch.tensor([(counts[index] + 1.0) ** -recipe.rare_label_boost for index in range(len(form.labels))])
    trust, biases = torch.full((2,), 0.5, requires_grad=True), torch.zeros(len(traits), requires_grad=True)
    optimizer = torch.optim.Adam([trust, biases], lr=0.05)
    for _ in range(300):
        optimizer.zero_grad()
        adjusted = torch.nn.functional.pad(trust @ scores + biases, (0, 1))
        loss = torch.nn.functional.cross_entropy(adjusted, torch.tensor(gold), weights)
        (loss + biases.square().sum() / len(gold)).backward()
        optimizer.step()
    rounded = {trait.value: round(recipe.temper * bias, 4) for trait, bias in zip(traits, biases.tolist(), strict=True)}
    return [round(recipe.temper * each, 4) for each in trust.tolist()], rounded
