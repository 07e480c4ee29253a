"""Fixes that cut the clause or the sentence around a mark, where nothing else is lost with it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from telltale.coach.clauses import last_word_end, stands_alone
from telltale.coach.detection import Detection
from telltale.coach.mending import opening_cut
from telltale.coach.references import is_pointed_at, loose_link
from telltale.coach.vocabulary import words
from telltale.report import Fix
from telltale.taxonomy import MarkName
from telltale.text.ranges import Range, first_overlap

_LONGEST = 700  # Characters. Beyond this a sentence is a run-on, with too many ways to part it.
_ASIDE = re.compile(r"\s*\([^()]*\)|\s*—[^—]*—|\s+[–-]\s[^–]*?\s[–-](?=\s)|(?=(,\s[^,]*),\s)")
_WORD = re.compile(r"[\w']+")


@dataclass(frozen=True)
class Cutter:
    prose: str
    noise: Sequence[Range]
    """What may go: the words that say nothing but a mark, and those that the model finds spare."""
    needed: Sequence[Range]
    """What must stay: strengths, facts and disclosures."""
    marks: Sequence[Detection]

    def is_spare(self, span: Range) -> bool:
        link = words("link_last").search(self.prose, *span)  # It may open a clause that must stay.
        said = Range(span.start, link.start() if link else span.end)
        if first_overlap(self.needed, said) or words("condition").search(self.prose, *span):
            return False
        within = _WORD.finditer(self.prose, *span)
        return all(words("slight").fullmatch(w[0]) or first_overlap(self.noise, Range(*w.span())) for w in within)

    def sentence(self, sentences: Sequence[Range], number: int, gone: Sequence[bool]) -> Fix | None:
        """Cuts a sentence, any spare ones that lean on it, and a space that no neighbour's cut takes."""
        start, end = sentences[number]
        is_item = number == 1 and not any(map(str.isalpha, sentences[0].of(self.prose)))  # The text after "1."
        if is_item or not self._is_balanced(sentences[number]):
            return None
        if len(sentences) == 1:
            rest = self.prose[end:]
            if rest.strip():
                return Fix(start, end + len(rest) - len(rest.lstrip()), "")
            return Fix(len(self.prose[:start].rstrip()), end, "") if self.prose[:start].strip() else None
        last = number
        while last + 1 < len(sentences) and self._is_pointed_at(Range(start, end), sentences[last + 1].start):
            last += 1
            if not gone[last] or not self._is_balanced(sentences[last]):
                return None
            end = sentences[last].end
        if all(gone[number:]) and not all(gone):
            return Fix(sentences[number - 1].end, end, "")
        if last + 1 == len(sentences):
            return Fix(start, end, "")
        following = sentences[last + 1].start
        return Fix(start, following, "") if gone[last + 1] else self._with_link(Range(start, end), following)

    def clauses(self, sentence: Range, target: Range) -> Iterator[Fix]:
        """The cuts of a part of the sentence that take the target, and leave a sentence."""
        if sentence.end - sentence.start > _LONGEST:
            return
        stop = last_word_end(self.prose, sentence)
        parts = self._asides(sentence), self._openings(sentence, target, stop), self._closings(sentence, target, stop)
        for span, fix in chain(*parts):
            takes_target = span.start <= target.start + 1 and target.end <= span.end + 1
            if takes_target and self.is_spare(span) and self._is_balanced(span):
                yield fix

    def _with_link(self, cut: Range, following: int) -> Fix:
        """Also takes the "but", "also" or "since" that joins the next sentence to the cut."""
        if link := words("goes_on").match(self.prose, following):
            return opening_cut(self.prose, cut.start, link.end())
        loose = loose_link(self.prose, cut, following, self._names(cut))
        if loose is None:
            return Fix(cut.start, following, "")
        if loose.start == following:
            return opening_cut(self.prose, cut.start, loose.end)
        return Fix(cut.start, loose.end, self.prose[following : loose.start])

    def _asides(self, sentence: Range) -> Iterator[tuple[Range, Fix]]:
        prose = self.prose
        for found in _ASIDE.finditer(prose, *sentence):
            if found[1] is None:
                end = found.end() + (found.start() == sentence.start and prose.startswith(" ", found.end()))
                yield Range(*found.span()), Fix(found.start(), end, " " * found[0].endswith("—"))
                continue
            start, end = found.span(1)
            before, verb = prose[sentence.start : start], words("verb").match
            if stands_alone(before):
                if words("next_clause").match(prose, end):
                    yield Range(start, end), Fix(start, end, "")
            elif verb(prose, end + 2) and not verb(prose, start + 2) and not words("unfinished").match(before):
                yield Range(start, end), Fix(start, end + 1, "")  # Between a subject and its verb.

    def _openings(self, sentence: Range, target: Range, stop: int) -> Iterator[tuple[Range, Fix]]:
        for found in words("after_opening").finditer(self.prose, target.end, stop):
            opening, rest = Range(sentence.start, found.end()), self.prose[found.end() : stop]
            is_sentence = stands_alone(rest) and words("clause_start").match(rest)
            if is_sentence and not self._is_pointed_at(opening, found.end()):
                yield opening, opening_cut(self.prose, *opening)

    def _closings(self, sentence: Range, target: Range, stop: int) -> Iterator[tuple[Range, Fix]]:
        prose = self.prose
        breaks = [*words("before_closing").finditer(prose, sentence.start, stop)]
        breaks += words("before_mark").finditer(prose, max(target.start - len(" while "), sentence.start), stop)
        for found in sorted(breaks, key=lambda each: -each.start()):
            start = found.start()
            if start > target.start or prose[start - 1] == "," or not self._may_end_at(sentence, found):
                continue
            if words("reason").match(prose, found.end()) and (
                onward := words("next_main_clause").search(prose, target.end, stop)
            ):
                if not self._is_pointed_at(Range(start, onward.start()), onward.start()):
                    yield Range(start, onward.start()), Fix(start, onward.start(), "")
            elif not self._is_pointed_at(Range(start, stop), sentence.end + 1):
                asks = words("asks").match(prose, sentence.start) and "?" in prose[stop : sentence.end]
                ending = "" if asks or prose[stop : sentence.end] in (".", "") else "."
                yield Range(start, sentence.end), Fix(start, sentence.end if ending else stop, ending)

    def _may_end_at(self, sentence: Range, found: re.Match[str]) -> bool:
        """Not between a subject and its verb, nor where a list would lose its "and"."""
        kept = self.prose[sentence.start : found.start()]
        item = words("last_of_list").search(self.prose, sentence.start, found.end() + len("and "))
        is_list = item and item.end() > found.end() and stands_alone(self.prose[sentence.start : item.start()])
        is_joined = words("after_clause").match(self.prose, found.start()) and not words("unfinished").match(kept)
        is_clause = stands_alone(kept) or (is_joined and words("subject_and_more").search(kept))
        is_cut_short = is_list or words("leads_on").search(kept) or words("verb").match(self.prose, found.end())
        return bool(is_clause) and not is_cut_short

    def _is_pointed_at(self, cut: Range, following: int) -> bool:
        return is_pointed_at(self.prose, cut, following, self._names(cut))

    def _names(self, cut: Range) -> set[MarkName]:
        return {each.name for each in self.marks if cut.overlaps(each.range)}

    def _is_balanced(self, span: Range) -> bool:
        within = span.of(self.prose)
        return within.count("(") == within.count(")") and within.count('"') % 2 == 0
