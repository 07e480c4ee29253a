"""One section, read by the model alone: the built-in result is replaced piece by piece as the model answers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from telltale.backends.protocol import MOST_REPEATS
from telltale.coach.detection import Detection
from telltale.engines.llm import grounding
from telltale.engines.llm.prompter import Opinion, Prompter
from telltale.engines.llm.prompts import Chunk, chunks
from telltale.engines.llm.replies import Claim, Reason
from telltale.engines.section import SectionResult
from telltale.engines.verdicts import withheld
from telltale.report import Verdict
from telltale.taxonomy import MODELLED_FORMS, Form, Habit, Label
from telltale.text.anchoring import Anchors
from telltale.text.parsed import NOT_ENGLISH
from telltale.wording import say

_STAGES = 2 + len(MODELLED_FORMS)


class LoneRead:
    """What to ask about a section, and what has come of it. `caveats` are the codes of the notices that it needs."""

    def __init__(self, first: SectionResult, prompter: Prompter, explain: bool) -> None:
        prompts, limits = prompter.prompts, first.section.limits
        self.result = first
        self.chunks = [] if NOT_ENGLISH in limits else chunks(first.section, prompter.fits)
        self.forms = [] if limits else [form for form in MODELLED_FORMS if form in prompts.forms]
        self.lists_tics = explain and prompts.tics is not None and bool(self.chunks)
        self.explains = [form for form in self.forms if explain and form in prompts.reasons]
        self.opinions: dict[Form, tuple[Chunk, Opinion]] = {}
        self.caveats: set[str] = set()
        self.prompter = prompter
        for form in self.forms:
            self._set(form, withheld(say("verdicts.unread")))
        if prompter.lacks_manifest:
            self.caveats.add("no_manifest")
        if self.chunks and not self.lists_tics:
            self.caveats.add("builtin_findings")
        if not limits and len(self.forms) < len(MODELLED_FORMS):
            self.caveats.add("builtin_verdict")

    def stages(self) -> Iterator[float]:
        return run_stages([self])

    def take_opinions(self, opinions: Sequence[Mapping[Form, Opinion]]) -> None:
        """One window is enough to show a trait, so the most doubtful one speaks for the section."""
        for form in self.forms:
            on_form = zip(self.chunks, (each[form] for each in opinions), strict=True)
            chunk, opinion = self.opinions[form] = max(on_form, key=lambda pair: pair[1].doubt)
            within = list(filter(chunk.range.overlaps, self.result.evidence.get(opinion.label, ())))
            self._set(form, grounding.stock_verdict(self.result, form, opinion, within[:1]))
            if within and form not in self.explains and self.lists_tics:
                self.caveats.add("builtin_evidence")

    def take_claims(self, claims: Sequence[Sequence[Claim]]) -> None:
        detections: list[Detection] = []
        placed: list[bool] = []
        for chunk, own in zip(self.chunks, claims, strict=True):
            anchors = Anchors(self.result.section.prose, chunk.range)
            detections += grounding.detections(self.result, anchors, own)
            placed += (anchors.find(claim.quote, claim.context) is not None for claim in own)
            if len(own) == self.prompter.most_claims(chunk.text) or (own and own.count(own[-1]) >= MOST_REPEATS):
                self.caveats.add("more_tics")
        if not all(placed):
            self.caveats.add("quotes_dropped")
        if placed and not any(placed):  # A model that cannot quote has not found the wording clean.
            self.caveats.add("builtin_findings")
            return
        detections += (each for each in self.result.detections if isinstance(each.name, Habit))
        self.result = replace(self.result, detections=detections, chance_of_tics=None)

    def take_reason(self, form: Form, reason: Reason) -> None:
        chunk, opinion = self.opinions[form]
        anchors = Anchors(self.result.section.prose, chunk.range)
        reliable = opinion.label is Label.NONE
        spans = [] if reliable else grounding.evidence(self.result.section, anchors, opinion.label, reason)
        if spans or reliable:
            verdict = grounding.stock_verdict(self.result, form, opinion, spans)
            self._set(form, grounding.explained(verdict, anchors, reason, self.result.kind))
        else:  # A reason that rests on words that are not there is no reason.
            self.caveats.add("builtin_evidence")

    def _set(self, form: Form, verdict: Verdict) -> None:
        self.result = self.result.with_opinion(form, verdict)


def run_stages(reads: Sequence[LoneRead]) -> Iterator[float]:
    """Take some sections through the stages together, the quickest first. Yields the share that is done."""
    prompter = reads[0].prompter
    if judged := [read for read in reads if read.forms]:
        opinions = iter(prompter.opinions(_texts(judged), judged[0].forms))
        for read in judged:
            read.take_opinions(list(islice(opinions, len(read.chunks))))
        yield 1 / _STAGES
    if listed := [read for read in reads if read.lists_tics]:
        claims = iter(prompter.claims(_texts(listed)))
        for read in listed:
            read.take_claims(list(islice(claims, len(read.chunks))))
        yield 2 / _STAGES
    for stage, form in enumerate(MODELLED_FORMS, 3):
        if explained := [read for read in reads if form in read.explains]:
            verdicts = [(chunk.text, opinion.label) for chunk, opinion in (r.opinions[form] for r in explained)]
            for read, reason in zip(explained, prompter.reasons(form, verdicts), strict=True):
                read.take_reason(form, reason)
            yield stage / _STAGES


def _texts(reads: Sequence[LoneRead]) -> list[str]:
    return [chunk.text for read in reads for chunk in read.chunks]
