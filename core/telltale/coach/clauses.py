"""The clauses of a sentence, as far as its punctuation and conjunctions show them."""

from collections.abc import Iterator

from telltale.coach.vocabulary import words
from telltale.text.ranges import Range


def last_word_end(prose: str, sentence: Range) -> int:
    return sentence.start + len(sentence.of(prose).rstrip(".!?… "))


def clauses(prose: str, sentence: Range, touching: Range) -> Iterator[Range]:
    stop = last_word_end(prose, sentence)
    breaks = words("clause_break").finditer(prose, sentence.start, stop)
    edges = [sentence.start, *(edge for found in breaks for edge in found.span()), stop]
    return filter(touching.overlaps, map(Range, edges[::2], edges[1::2]))


def follows_doubt(prose: str, sentence: Range, clause: Range) -> bool:
    """Whether the clause before this one leaves its matter open, so that this one need not."""
    earlier = [*clauses(prose, sentence, Range(sentence.start, clause.start))][-1:]
    return any(words("left_open").search(prose, *each) for each in earlier)


def stands_alone(clause: str) -> bool:
    return len(clause.split()) >= 3 and bool(words("has_verb").search(clause)) and not words("unfinished").match(clause)
