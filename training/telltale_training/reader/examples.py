"""Labelled passages as the arrays that the networks learn from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from telltale.engines.builtin.model import (
    KINDS,
    MOST_TOKENS,
    PRAISE,
    SPARE,
    STRENGTH,
    TAGS,
    TRAITS,
    Floats,
    Integers,
    tokenize,
    windows_of,
)
from telltale.taxonomy import MODELLED_FORMS, Form, Habit, Kind
from telltale.text.parsed import Place, parse
from telltale.text.ranges import Range
from telltale_training.corpus import Passage

_KINDS = {
    **{kind.value: kind for kind in KINDS},
    **dict.fromkeys(("letter", "application"), Kind.COVER_LETTER),
    **dict.fromkeys(("diary", "blog", "subreddit", "reaction"), Kind.POST),
    "essay": Kind.PERSONAL_ESSAY,
}
_SHARE_OF_ALSO = 0.2
_DOUBTFUL = 0.3


@dataclass(frozen=True)
class Example:
    id: str
    windows: Sequence[Integers]
    sentence: Integers
    """Which sentence each token is in."""
    token_tags: Floats
    sentence_tags: Floats
    labelled: Floats
    """1 for each tag that was looked for in this passage, and 0 for the others."""
    evidence: Floats
    evidence_weights: Floats
    verdicts: Floats
    """The share of every label of each form in turn."""
    kinds: Floats
    """All 0 if the kind is not known."""


def place_of(passage: Passage) -> Place | None:
    """The passage as the engine would read it, if that is in one piece: its labels say nothing about each part."""
    places = parse(passage.text, Kind.POST).places
    return places[0] if len(places) == 1 else None


def tagged(passage: Passage) -> Iterator[tuple[str, Range]]:
    yield from (*passage.tics, *(passage.habits or ()))
    for tag, spans in ((STRENGTH, passage.strengths), (SPARE, passage.cuts), (PRAISE, passage.praise)):
        yield from ((tag, span) for span in spans or ())


def is_labelled(passage: Passage, tag: str) -> bool:
    """Praise is told from other overstatement in the passages that have strengths."""
    sought = {STRENGTH: passage.strengths, PRAISE: passage.strengths, SPARE: passage.cuts}
    return (sought | dict.fromkeys(Habit, passage.habits)).get(tag, passage.tics) is not None


def make_examples(passages: Sequence[Passage], tokenizer: Tokenizer) -> list[Example]:
    return [_example(passage, place, tokenizer) for passage in passages if (place := place_of(passage))]


def _example(passage: Passage, place: Place, tokenizer: Tokenizer) -> Example:
    windows, offsets, numbers, count = [], [], [], 0
    for start, window in windows_of(place.section):
        tokens = tokenize(tokenizer, window)
        windows.append(tokens.ids[:MOST_TOKENS])
        offsets += [place.locate(*each) for each in (tokens.offsets[:MOST_TOKENS] + start).tolist()]
        numbers.append(tokens.sentence[:MOST_TOKENS] + count)
        count += len(window.sentence_ends)
    sentences = [place.locate(*each.range) for each in place.section.sentences]

    spans = list(tagged(passage))
    quoted = [(passage.labels[form], span) for form in MODELLED_FORMS for span in passage.evidence.get(form, ())]
    evidence = _table(sentences, quoted, TRAITS)
    # Only a few quotations are labelled, so other sentences are doubtful negatives for a trait that the passage has.
    doubts = [_DOUBTFUL if trait in (*passage.also, *passage.labels.values()) else 1 for trait in TRAITS]
    return Example(
        passage.id,
        windows,
        np.concatenate(numbers),
        _table(offsets, spans, TAGS),
        _table(sentences, spans, TAGS),
        np.array([is_labelled(passage, tag) for tag in TAGS], dtype=np.float32),
        evidence,
        np.maximum(evidence, np.array(doubts, dtype=np.float32)),
        np.concatenate([_verdict(passage, form) for form in MODELLED_FORMS]),
        np.array([kind is _KINDS.get(passage.domain) for kind in KINDS], dtype=np.float32),
    )


def _table(rows: Sequence[Range], spans: Sequence[tuple[str, Range]], columns: Sequence[str]) -> Floats:
    """1 where a row's range overlaps a span of the column's name."""
    table, (starts, ends) = np.zeros((len(rows), len(columns)), dtype=np.float32), np.reshape(rows, (-1, 2)).T
    for name, span in spans:
        if name in columns:
            table[(starts < span.end) & (span.start < ends), columns.index(name)] = 1
    return table


def _verdict(passage: Passage, form: Form) -> Floats:
    others = {label for label in passage.also if label in form.labels} - {passage.labels[form]}
    shares = {label: _SHARE_OF_ALSO / len(others) for label in others}
    shares[passage.labels[form]] = 1 - sum(shares.values())
    return np.array([shares.get(label, 0) for label in form.labels], dtype=np.float32)
