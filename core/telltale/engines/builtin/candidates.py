"""Possible tics: the rules' cues and the model's spans, reconciled and scored."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from telltale.engines.builtin.layout import TICS
from telltale.engines.builtin.model import Scores
from telltale.rules import Cue, Rule, Strength
from telltale.taxonomy import Tic
from telltale.text.parsed import Section
from telltale.text.ranges import Range, first_overlap

_FAINTEST = 0.08
_SHARE_OF_PEAK = 0.45
_BRIDGED_PIECES = 4
_CLAUSE_START = re.compile(r"(?:^|[,;:()\"—]\s*)((?:[\w'-]+\s+){0,3}[\w'-]*)$")
_LINK = r"(?:and|but|so|because)\b"
_CLAUSE_END = re.compile(rf"[\w'-]*(?:\s+(?!{_LINK})[\w'-]+){{0,8}}?(?=\s*(?:[^\w\s'-]|$|{_LINK}))")
_WORD_START, _WORD_END = re.compile(r"([\w']*)$"), re.compile(r"[\w']*")
_CORE = re.compile(r"(?:(?:and|but|so)\s+)?(\w(?:.*\w)?)", re.DOTALL | re.IGNORECASE)
_SCRAP = re.compile(r"(?:\W*\b(?:a|an|and|as|be|i|in|is|it|of|or|that|the|to|was)\b)+", re.IGNORECASE)
_JOINER = re.compile(r"[\s,]*(?:that\s+)?")


@dataclass(frozen=True)
class Candidate:
    tic: Tic
    range: Range
    score: float
    """How strongly the model sees the tic here, from 0 to 1."""
    lexical: float
    """The lexicon's log odds of the tic in this sentence."""
    rule: Rule | None = None

    @property
    def sure(self) -> bool:
        return self.rule is not None and self.rule.strength is Strength.SURE


def find_candidates(section: Section, cues: Sequence[Cue], muted: Sequence[Range], scores: Scores) -> list[Candidate]:
    """Where a rule has spoken, for or against, it stands; the model adds what no rule knows."""
    prose, sentences = section.prose, [each.range for each in section.sentences]
    ruled = [
        Candidate(cue.rule.mark, cue.range, *scores.of(cue.rule.mark, scores.pieces(cue.range)), cue.rule)
        for cue in cues
        if cue.flagged and isinstance(cue.rule.mark, Tic)
    ]
    seen = [
        candidate
        for tic in Tic
        for candidate in _model_spans(tic, prose, sentences, scores)
        if not any(_overrules(cue, candidate, sentences) for cue in cues)
    ]
    candidates = [each for each in (*ruled, *seen) if not first_overlap(muted, each.range)]
    return list(_joined(sorted(candidates, key=lambda each: (each.tic, each.range)), prose))


def _overrules(cue: Cue, candidate: Candidate, sentences: Sequence[Range]) -> bool:
    if not cue.range.overlaps(candidate.range):
        # Around a known phrase the model tends to mark other scraps of the sentence. One such tic a sentence is enough.
        named = cue.flagged and cue.rule.mark is candidate.tic and candidate.tic.needed == 1
        return named and first_overlap(sentences, cue.range) == first_overlap(sentences, candidate.range)
    if cue.rule.mark is candidate.tic:
        return True
    # A known phrase that opens the span or fills half of it has named the tic already.
    fills = 2 * (cue.range.end - cue.range.start) > candidate.range.end - candidate.range.start
    opens = cue.rule.mark is not Tic.HEDGING and cue.range.start <= candidate.range.start
    return cue.flagged and cue.rule.strength is Strength.SURE and (fills or opens)


def _model_spans(tic: Tic, prose: str, sentences: Sequence[Range], scores: Scores) -> Iterator[Candidate]:
    chances = scores.tics[:, TICS.index(tic)]
    reach = 1 if tic is Tic.HEDGING else _BRIDGED_PIECES
    for number in np.unique(scores.sentence[chances > _FAINTEST]):
        members = np.flatnonzero(scores.sentence == number)
        marked = members[chances[members] > max(_FAINTEST, _SHARE_OF_PEAK * chances[members].max())]
        for run in np.split(marked, np.flatnonzero(np.diff(marked) > reach) + 1):
            rough = Range(int(scores.offsets[run[0], 0]), int(scores.offsets[run[-1], 1]))
            if span := _tidied(rough, sentences[number], prose, whole_clause=tic is not Tic.HEDGING):
                yield Candidate(tic, span, *scores.of(tic, slice(run[0], run[-1] + 1)))


def _tidied(rough: Range, sentence: Range, prose: str, whole_clause: bool) -> Range | None:
    """The span grown to whole words, or to its clause if that ends nearby, without punctuation at either end.

    A scrap of a phrase, such as the "of" of "sort of", is no span.
    """
    core = _CORE.search(prose, *rough)
    if core is None:
        return None
    before, after = prose[sentence.start : core.start()], prose[core.end() : sentence.end]
    opening = (whole_clause and _CLAUSE_START.search(before)) or _WORD_START.search(before)
    closing = (whole_clause and _CLAUSE_END.match(after)) or _WORD_END.match(after)
    grown = _CORE.search(
        prose, core.start() - len(opening[1] if opening else ""), core.end() + len(closing[0] if closing else "")
    )
    return Range(*grown.span(1)) if grown and not _SCRAP.fullmatch(grown[1]) else None


def _joined(candidates: Sequence[Candidate], prose: str) -> Iterator[Candidate]:
    """Sorted candidates, with those that make one statement, as in "I admit I'm biased", as one."""
    held = None
    for candidate in candidates:
        if held and held.tic is candidate.tic and _one_statement(held, candidate, prose):
            lead = max(held, candidate, key=lambda each: (each.sure, each.score))
            both = Range(held.range.start, max(held.range.end, candidate.range.end))
            held = replace(lead, range=both) if held.sure == candidate.sure else lead
            continue
        if held:
            yield held
        held = candidate
    if held:
        yield held


def _one_statement(first: Candidate, second: Candidate, prose: str) -> bool:
    if first.range.overlaps(second.range):
        return True
    return first.tic.needed == 1 and _JOINER.fullmatch(prose, first.range.end, second.range.start) is not None
