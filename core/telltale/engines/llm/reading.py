"""The deep read of one section: the built-in result, replaced piece by piece as the model answers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from telltale.backends.protocol import MOST_REPEATS
from telltale.coach.detection import Detection
from telltale.engines.llm import grounding
from telltale.engines.llm.passages import Passage, passages
from telltale.engines.llm.reader import Opinion, Reader
from telltale.engines.llm.replies import Claim, Reason
from telltale.engines.section import SectionResult
from telltale.engines.verdicts import withheld
from telltale.report import Verdict
from telltale.taxonomy import MODELLED_FORMS, Form, Habit, Label
from telltale.text.anchoring import Anchors
from telltale.text.parsed import NOT_ENGLISH
from telltale.wording import say

STAGES = 2 + len(MODELLED_FORMS)


class Reading:
    """What to ask about a section, and what has come of it. `caveats` are the codes of the notices that it needs."""

    def __init__(self, first: SectionResult, reader: Reader, explain: bool) -> None:
        script, limits = reader.script, first.section.limits
        self.result = first
        self.passages = [] if NOT_ENGLISH in limits else passages(first.section, reader.fits)
        self.forms = [] if limits else [form for form in MODELLED_FORMS if form in script.forms]
        self.lists_tics = explain and script.tics is not None and bool(self.passages)
        self.explains = [form for form in self.forms if explain and form in script.reasons]
        self.opinions: dict[Form, tuple[Passage, Opinion]] = {}
        self.caveats: set[str] = set()
        self._reader = reader
        for form in self.forms:
            self._set(form, withheld(say("verdicts.unread")))
        if self.passages and not self.lists_tics:
            self.caveats.add("builtin_findings")
        if not limits and len(self.forms) < len(MODELLED_FORMS):
            self.caveats.add("builtin_verdict")

    def take_opinions(self, opinions: Sequence[Mapping[Form, Opinion]]) -> None:
        """One window is enough to show a trait, so the most doubtful one speaks for the section."""
        for form in self.forms:
            on_form = zip(self.passages, (each[form] for each in opinions), strict=True)
            passage, opinion = self.opinions[form] = max(on_form, key=lambda pair: pair[1].doubt)
            within = list(filter(passage.range.overlaps, self.result.evidence.get(opinion.label, ())))
            self._set(form, grounding.stock_verdict(self.result, form, opinion, within[:1]))
            if within and form not in self.explains and self.lists_tics:
                self.caveats.add("builtin_evidence")

    def take_claims(self, claims: Sequence[Sequence[Claim]]) -> None:
        detections: list[Detection] = []
        placed: list[bool] = []
        for passage, own in zip(self.passages, claims, strict=True):
            anchors = Anchors(self.result.section.prose, passage.range)
            detections += grounding.detections(self.result, anchors, own)
            placed += (anchors.find(claim.quote, claim.context) is not None for claim in own)
            if len(own) == self._reader.most_claims(passage.text) or (own and own.count(own[-1]) >= MOST_REPEATS):
                self.caveats.add("more_tics")
        if not all(placed):
            self.caveats.add("quotes_dropped")
        if placed and not any(placed):  # A model that cannot quote has not found the wording clean.
            self.caveats.add("builtin_findings")
            return
        detections += (each for each in self.result.detections if isinstance(each.name, Habit))
        self.result = replace(self.result, detections=detections, chance_of_tics=None)

    def take_reason(self, form: Form, reason: Reason) -> None:
        passage, opinion = self.opinions[form]
        anchors = Anchors(self.result.section.prose, passage.range)
        reliable = opinion.label is Label.NONE
        spans = [] if reliable else grounding.evidence(self.result.section, anchors, opinion.label, reason)
        if spans or reliable:
            verdict = grounding.stock_verdict(self.result, form, opinion, spans)
            self._set(form, grounding.explained(verdict, anchors, reason, self.result.kind))
        else:  # A reason that rests on words that are not there is no reason.
            self.caveats.add("builtin_evidence")

    def _set(self, form: Form, verdict: Verdict) -> None:
        self.result = self.result.with_opinion(form, verdict)


def read(readings: Sequence[Reading], reader: Reader) -> Iterator[int]:
    """Take some sections through the stages together, the quickest first. Yields the number of each stage done."""
    if judged := [reading for reading in readings if reading.forms]:
        opinions = iter(reader.opinions(_texts(judged), judged[0].forms))
        for reading in judged:
            reading.take_opinions(list(islice(opinions, len(reading.passages))))
        yield 1
    if listed := [reading for reading in readings if reading.lists_tics]:
        claims = iter(reader.claims(_texts(listed)))
        for reading in listed:
            reading.take_claims(list(islice(claims, len(reading.passages))))
        yield 2
    for stage, form in enumerate(MODELLED_FORMS, 3):
        if explained := [reading for reading in readings if form in reading.explains]:
            verdicts = [(passage.text, opinion.label) for passage, opinion in (r.opinions[form] for r in explained)]
            for reading, reason in zip(explained, reader.reasons(form, verdicts), strict=True):
                reading.take_reason(form, reason)
            yield stage


def _texts(readings: Sequence[Reading]) -> list[str]:
    return [passage.text for reading in readings for passage in reading.passages]
