"""Scores one section, and remembers each window so that an edit costs only what it changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from telltale.engines.builtin.candidates import Candidate, Scores, find_candidates
from telltale.engines.builtin.model import Judgement, Model, sentence_numbers
from telltale.taxonomy import Tic
from telltale.text import segments
from telltale.text.outline import Section
from telltale.text.ranges import Range
from telltale.tics.matcher import Matcher
from telltale.tics.rules import load_rules, own_rule

_REMEMBERED_WINDOWS = 4096  # About 350,000 words, in 70 MB.


@dataclass(frozen=True)
class ScoredSection:
    """Raw scores, before any threshold."""

    sentences: Sequence[Range]
    candidates: Sequence[Candidate]
    judgement: Judgement


class Scorer:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._read = lru_cache(_REMEMBERED_WINDOWS)(model.read)
        self.use_own_phrases(())

    def use_own_phrases(self, phrases: Sequence[tuple[str, Tic]]) -> None:
        """Match these besides the shipped rules, and in preference to them."""
        self._matcher = Matcher([*load_rules(), *(own_rule(*each) for each in phrases)])

    def score(self, prose: str, section: Section, muted: Sequence[Range]) -> ScoredSection:
        readings, offsets = [], []
        sentences: list[Range] = []
        for window in section.windows:
            extent = segments.extent(window)
            reading = self._read(extent.of(prose), tuple(each.range.start - extent.start for each in window))
            readings.append(reading)
            offsets.append(reading.tokens.offsets + extent.start)
            sentences += [each.range for each in window]
        judgement = self._model.judge(readings)
        tics = np.concatenate([reading.tics for reading in readings])
        scores = Scores(np.concatenate(offsets), sentence_numbers(readings), tics, judgement)
        cues = [cue for turn in section.turns for cue in self._matcher.cues(turn.of(prose), turn.start)]
        return ScoredSection(sentences, find_candidates(prose, sentences, cues, muted, scores), judgement)
