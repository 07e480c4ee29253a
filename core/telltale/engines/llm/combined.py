"""The combined read of one section: the built-in result stands, and the model adds to it.

So a model that judges badly can spoil no verdict and no mark.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from telltale.coach.detection import Detection
from telltale.engines.llm import grounding
from telltale.engines.llm.prompter import Prompter
from telltale.engines.llm.prompts import Chunk, chunks
from telltale.engines.section import SectionResult
from telltale.taxonomy import MODELLED_FORMS, Label, Tic
from telltale.text.anchoring import Anchors
from telltale.text.parsed import NOT_ENGLISH
from telltale.text.ranges import Range
from telltale.wording import say

_MOST_REMARKS = 6


class CombinedRead:
    """`caveats` are the codes of the notices that it needs."""

    def __init__(self, first: SectionResult, prompter: Prompter) -> None:
        self.result = first
        self.chunks = [] if NOT_ENGLISH in first.section.limits else chunks(first.section, prompter.fits)
        self.caveats = {"combined"} if self.chunks else set()
        self._prompter, self._prose = prompter, first.section.prose

    def stages(self) -> Iterator[float]:
        """Yields the share that is done."""
        stages = (self._add_remarks, self._add_reasons, self._add_conflicts) if self.chunks else ()
        for number, stage in enumerate(stages, 1):
            stage()
            yield number / len(stages)

    def _add_remarks(self) -> None:
        """The surest marks get a sentence on what they do in this very text."""
        found, shown = self.result.detections, {(mark.name, mark.start) for mark in self.result.marks}
        marks = [each for each in found if (each.name, each.range.start) in shown and not each.other_half]
        chunk_of = {mark: self._holding(mark.range) for mark in marks[:_MOST_REMARKS]}
        asked = [(chunk_of[each].text, each.range.of(self._prose), say(f"marks.{each.name}.name")) for each in chunk_of]
        remarked = {
            mark: replace(mark, remark=grounding.checked(remark, Anchors(self._prose, chunk.range)))
            for (mark, chunk), remark in zip(chunk_of.items(), self._prompter.remarks(asked), strict=True)
        }
        self.result = replace(self.result, detections=[remarked.get(each, each) for each in found])

    def _add_reasons(self) -> None:
        """An unreliable verdict gets the model's grounds, if they rest on words that are there."""
        for form in MODELLED_FORMS:
            verdict = self.result.verdicts[form]
            if verdict.label is None or verdict.label is Label.NONE:
                continue
            chunk = self._holding(Range(verdict.evidence[0].start, verdict.evidence[0].end))
            anchors = Anchors(self._prose, chunk.range)
            (reason,) = self._prompter.reasons(form, [(chunk.text, verdict.label)])
            if grounding.evidence(self.result.section, anchors, verdict.label, reason):
                explanation = f"{grounding.checked(reason.explanation, anchors)} {verdict.explanation}".lstrip()
                self.result = self.result.with_opinion(form, replace(verdict, explanation=explanation))

    def _add_conflicts(self) -> None:
        if not self._prompter.tells_conflicts:
            self.caveats.add("no_conflicts")
            return
        proposed = self._prompter.conflicts([each.text for each in self.chunks])
        for chunk, conflicts in zip(self.chunks, proposed, strict=True):
            anchors = Anchors(self._prose, chunk.range)
            for conflict in conflicts:
                one, other = (
                    grounding.own(self.result, anchors.find(each)) for each in (conflict.first, conflict.second)
                )
                if one and other and not one.overlaps(other):
                    self._add_if_confirmed(sorted((one, other)), grounding.checked(conflict.explanation, anchors))

    def _add_if_confirmed(self, halves: Sequence[Range], why: str) -> None:
        known = (each.range for each in self.result.detections if each.name is Tic.INCONSISTENCY)
        if any(half.overlaps(each) for each in known for half in halves):
            return
        if self._prompter.confirms(*(half.of(self._prose) for half in halves)):
            pair = (Detection(Tic.INCONSISTENCY, one, None, "llm", why, other) for one, other in permutations(halves))
            self.result = replace(self.result, detections=[*self.result.detections, *pair], chance_of_tics=None)

    def _holding(self, span: Range) -> Chunk:
        return next((each for each in self.chunks if each.range.overlaps(span)), self.chunks[0])
