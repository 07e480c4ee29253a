"""Fit the numbers that turn raw scores into chances, on passages that the networks never saw."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from telltale.engines.builtin.calibration import Calibration, span_features, wording_features
from telltale.engines.builtin.candidates import Candidate, find_candidates
from telltale.engines.builtin.model import STRENGTH, TRAITS, Floats, Model
from telltale.rules import matcher
from telltale.taxonomy import MARK_NAMES, MODELLED_FORMS, Form, Label
from telltale.text.parsed import Place
from telltale_training.corpus import Passage
from telltale_training.evaluation.reports import matched
from telltale_training.reader.examples import is_labelled, place_of, tagged
from telltale_training.recipe import CalibrationSettings


class _Scored(NamedTuple):
    passage: Passage
    place: Place
    candidates: Sequence[Candidate]
    traits: Floats


def calibrate(model: Model, passages: Sequence[Passage], settings: CalibrationSettings) -> Calibration:
    scored = [_score(model, passage, place) for passage in passages if (place := place_of(passage))]
    features: list[Mapping[str, float]] = []
    hits = []
    for passage, place, candidates, _ in scored:
        ranked = sorted((each for each in candidates if is_labelled(passage, each.tag)), key=lambda each: -each.peak)
        features += map(span_features, ranked)
        hits += matched([(each.tag, place.locate(*each.range)) for each in ranked], list(tagged(passage)))
    thresholds = dict.fromkeys((*MARK_NAMES, STRENGTH), settings.threshold) | settings.thresholds
    spans = Calibration(model=settings.name, span_weights=_fit_logistic(features, hits), thresholds=thresholds)

    rated = [spans.rate(each.candidates) for each in scored]
    wording = _fit_logistic(
        [wording_features(own, spans.shown(own)) for own in rated],
        [each.passage.labels[Form.INTRA_NARRATIONAL] is Label.VERBAL_TICS for each in scored],
    )
    scales, biases = {}, dict[Label, float]()
    for form in MODELLED_FORMS:
        scales[form], *own = _fit_verdicts(form, scored, settings)
        biases |= zip(form.labels, own, strict=False)
    return spans.model_copy(update={"wording_weights": wording, "trait_scales": scales, "trait_biases": biases})


def _score(model: Model, passage: Passage, place: Place) -> _Scored:
    scores, section = model.score(place.section), place.section
    candidates = find_candidates(model, section, matcher().cues(section.prose), section.others, scores)
    return _Scored(passage, place, candidates, scores.traits)


def _fit_logistic(features: Sequence[Mapping[str, float]], outcomes: Sequence[bool]) -> dict[str, float]:
    if len(set(outcomes)) < 2:
        return {}
    vectorizer = DictVectorizer()
    fitted = LogisticRegression(fit_intercept=False, max_iter=1000).fit(vectorizer.fit_transform(features), outcomes)
    weights = zip(vectorizer.feature_names_, fitted.coef_[0], strict=True)
    return {str(name): round(float(weight), 4) for name, weight in weights}


def _fit_verdicts(form: Form, scored: Sequence[_Scored], settings: CalibrationSettings) -> list[float]:
    """A scale, and then a bias for each trait, by likelihood."""
    scores = torch.from_numpy(np.array([each.traits for each in scored])[:, list(map(TRAITS.index, form.labels[:-1]))])
    gold = [form.labels.index(each.passage.labels[form]) for each in scored]
    counts = Counter(gold)
    weights = torch.tensor([(counts[index] + 1.0) ** -settings.rare_label_boost for index in range(len(form.labels))])
    scale, biases = torch.ones(1, requires_grad=True), torch.zeros(len(form.labels) - 1, requires_grad=True)
    optimizer = torch.optim.Adam([scale, biases], lr=0.05)
    for _ in range(300):
        optimizer.zero_grad()
        adjusted = torch.nn.functional.pad(scale * scores + biases, (0, 1))
        loss = torch.nn.functional.cross_entropy(adjusted, torch.tensor(gold), weights)
        (loss + biases.square().sum() / len(gold)).backward()
        optimizer.step()
    return [round(settings.temper * each, 4) for each in (*scale.tolist(), *biases.tolist())]
