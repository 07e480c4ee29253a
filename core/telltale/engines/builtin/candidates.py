"""Possible marks and strengths: the rules' cues and the model's spans, reconciled."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from telltale.engines.builtin.model import PRAISE, SPARE, STRENGTH, TAGS, Model, Scores, sigmoid
from telltale.rules import Cue, Strength
from telltale.taxonomy import MARK_NAMES, Habit, Tic
from telltale.text.parsed import Section
from telltale.text.ranges import Range, first_overlap, hull, merged

_FAINTEST = 0.08
_SHARE_OF_PEAK = 0.4
_BRIDGED_TOKENS = 3
_SPARE_FROM = 0.4
_SPARE_MARK_FROM = -2.0  # In log odds.

_GLOWING = re.compile(
    r"\b(?:best|greatest|finest|love|loved|amazing|perfect|heaven|paradise|angels?|saints?|genius|magic\w*|miracle|gorgeous"
    r"|beautiful|wonder\w*|delicious|incredible|fantastic|fabulous|awesome|brilliant|masterpiece|talented|good|great)\b",
    re.IGNORECASE,
)
_WORD_START, _WORD_END = re.compile(r"[\w'$£€-]{0,40}$"), re.compile(r"[\w'%-]{0,40}")
_CORE = re.compile(r"(?:(?:and|but|so)\s+)?([\w$£€](?:.*[\w%])?(?:!!+)?|!!+)", re.DOTALL | re.IGNORECASE)
_LOOSE_END = re.compile(r"(?<=\w)(?:,? (?:and|but|the|an?))+$")
_SCRAP = re.compile(r"(?:\W*\b(?:[Aa]|an|and|as|be|[Ii]|I'm|in|is|[Ii]t|of|or|that|[Tt]he|to|was)\b)+")


@dataclass(frozen=True)
class Candidate:
    tag: str
    range: Range
    peak: float
    """The log odds of the tag on the likeliest of its tokens."""
    mean: float
    in_sentence: float
    """The judge's log odds of the tag in its sentence."""
    tokens: int
    cue: Cue | None

    @property
    def sure(self) -> bool:
        return self.cue is not None and self.cue.flagged and self.cue.rule.strength is Strength.SURE

    def repeats(self, other: "Candidate") -> bool:
        if not (isinstance(self.tag, Habit) and isinstance(other.tag, Habit)):
            return False
        ends = [*self.range, *other.range]
        return self.range.common(other.range) > 0.7 * (max(ends) - min(ends))


def find_candidates(
    model: Model, section: Section, cues: Sequence[Cue], muted: Sequence[Range], scores: Scores
) -> list[Candidate]:
    """A rule's phrase is a candidate whatever the model sees, and an innocent one never is."""
    found = []
    for tag in (*MARK_NAMES, STRENGTH):
        own = [cue for cue in cues if cue.rule.mark == tag]
        phrases = [cue.range for cue in own if cue.flagged]
        seen = list(_spans(tag, section.prose, scores))
        # These two are shown by their shortest cue. The others may be cut, so they take in all that the model sees.
        if tag in (Tic.HEDGING, Tic.SELECTIVE_MEMORY):
            settled = [cue.range for cue in own if cue.flagged or cue.rule.strength is Strength.INNOCENT]
            seen = [span for span in seen if not first_overlap(settled, span)]
        for span in merged([*phrases, *seen]):
            cue = max((each for each in own if each.range.overlaps(span)), key=_rank, default=None)
            if tag is STRENGTH or not _is_muted(cue.range if cue else span, muted):
                found.append(candidate(tag, span, scores, cue))
    return [each for each in found if not _is_name(model, each.range.of(section.prose))]


def candidate(tag: str, span: Range, scores: Scores, cue: Cue | None = None) -> Candidate:
    first = min(int(scores.offsets[:, 1].searchsorted(span.start, "right")), len(scores.offsets) - 1)
    last = max(int(scores.offsets[:, 0].searchsorted(span.end)), first + 1)
    odds = scores.token_tags[first:last, TAGS.index(tag)].tolist()
    in_sentence = float(scores.sentence_tags[scores.sentence[first], TAGS.index(tag)])
    return Candidate(tag, span, max(odds), sum(odds) / len(odds), in_sentence, len(odds), cue)


def spare_words(shown: Sequence[Candidate], scores: Scores) -> list[Range]:
    """What could be cut. Less proof is needed of the words of a mark itself, unless they are a hedge."""
    chances = sigmoid(scores.token_tags[:, TAGS.index(SPARE)])
    runs = groupby(
        zip((chances >= _SPARE_FROM).tolist(), scores.offsets.tolist(), strict=True), key=lambda pair: pair[0]
    )
    marks = (each.range for each in shown if each.tag not in (Tic.HEDGING, STRENGTH))
    return merged(
        [
            *(hull([Range(*span) for _, span in run]) for is_spare, run in runs if is_spare),
            *(span for span in marks if candidate(SPARE, span, scores).mean >= _SPARE_MARK_FROM),
        ]
    )


def praise(shown: Sequence[Candidate], prose: str, scores: Scores) -> list[Candidate]:
    """The overstatements that are meant kindly. Few passages taught the model this, so the words must agree with it."""
    is_warm = _GLOWING.search(prose) and not any(each.tag in (Habit.INSULT, Habit.MIND_READING) for each in shown)

    def is_kind(found: Candidate) -> bool:
        shortfall = found.mean - candidate(PRAISE, found.range, scores).mean  # In log odds.
        return shortfall < 4 if _GLOWING.search(prose, *found.range) else bool(is_warm) and shortfall < 1.2

    return [each for each in shown if each.tag is Habit.OVERSTATEMENT and is_kind(each)]


def _rank(cue: Cue) -> tuple[bool, bool]:
    return cue.flagged, cue.rule.strength is Strength.SURE


def _is_name(model: Model, words: str) -> bool:
    """Capitals that spell no common word are an acronym or a firm, and nobody is shouting."""
    return words.isalpha() and words.isupper() and not model.knows(words.lower())


def _is_muted(span: Range, muted: Sequence[Range]) -> bool:
    """A clause of the narrator's may hold a few quoted words."""
    speech = first_overlap(muted, span)
    return speech is not None and 2 * speech.common(span) > span.end - span.start


def _spans(tag: str, prose: str, scores: Scores) -> Iterator[Range]:
    chances = sigmoid(scores.token_tags[:, TAGS.index(tag)])
    reach = 1 if tag in (Tic.HEDGING, STRENGTH) else 2 if tag is Habit.OVERSTATEMENT else _BRIDGED_TOKENS
    seen = np.flatnonzero(chances > _FAINTEST)
    peaks = np.zeros(len(scores.sentence_tags), chances.dtype)
    np.maximum.at(peaks, scores.sentence[seen], chances[seen])
    marked = seen[chances[seen] > _SHARE_OF_PEAK * peaks[scores.sentence[seen]]]
    gaps = np.flatnonzero((np.diff(marked) > reach) | (np.diff(scores.sentence[marked]) > 0))
    starts, ends = scores.offsets[marked].T.tolist()
    for first, following in pairwise([0, *(gaps + 1).tolist(), len(marked)] if starts else ()):
        if span := _tidied(prose, starts[first], ends[following - 1]):
            yield span


def _tidied(prose: str, start: int, end: int) -> Range | None:
    """Whole words, without punctuation or a dangling word. A scrap, such as the "of" of "sort of", is no span."""
    if not (core := _CORE.search(prose, start, end)):
        return None
    before, after = (
        _WORD_START.search(prose, max(core.start() - 40, 0), core.start()),
        _WORD_END.match(prose, core.end()),
    )
    grown = before and after and _CORE.search(prose, before.start(), after.end())
    if not grown or _SCRAP.fullmatch(grown[1]):
        return None
    return Range(grown.start(1), grown.start(1) + len(_LOOSE_END.sub("", grown[1])))
