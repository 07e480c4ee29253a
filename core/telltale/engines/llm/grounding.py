"""A model's claims become findings and verdicts only as far as the text bears them out."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from telltale.engines.llm.reader import Opinion
from telltale.engines.llm.replies import LONGEST_EXPLANATION, Claim, Reason
from telltale.engines.llm.source import Source
from telltale.engines.verdicts import MOST_QUOTATIONS, modelled_verdict
from telltale.report import Finding, Verdict
from telltale.taxonomy import Form, Label, Tic
from telltale.text.anchoring import Anchors
from telltale.text.prose import as_prose
from telltale.text.ranges import Range
from telltale.wording import quoted, say

_FEWEST_WORDS = 3
_QUOTED = re.compile(r""""([^"]+)"|(?<!\w)'((?:[^']|(?<=\w)'(?=\w))+)'(?!\w)""")
_ACCUSATION = re.compile(r"\b(?:lie[sd]?|lying|liar|dishonest|madman|insane|crazy|delusional)\b", re.IGNORECASE)


def findings(source: Source, anchors: Anchors, claims: Sequence[Claim], known: Sequence[Finding]) -> Iterator[Finding]:
    """The claims that stand in the narrator's own words. Each takes the fixes of a `known` finding in its place."""
    taken: dict[Tic, list[Range]] = {tic: [] for tic in Tic}
    for claim in claims:
        span = anchors.find(claim.quote, claim.context, taken[claim.tic])
        if span is None or source.is_others(span):
            continue
        other = anchors.find(claim.conflicts_with) if claim.tic is Tic.INCONSISTENCY else None
        other = None if other is None or other.overlaps(span) or source.is_others(other) else other
        why = _checked(claim.explanation, anchors) or say(f"tics.{claim.tic}.why")
        for half, related in ((span, other), (other, span)):
            if half and not any(map(half.overlaps, taken[claim.tic])):
                taken[claim.tic].append(half)
                yield _finding(source, claim.tic, half, related, why, known)


def evidence(source: Source, anchors: Anchors, label: Label, reason: Reason) -> list[Range]:
    spans = dict.fromkeys(filter(None, map(anchors.find, reason.quotes)))
    return [span for span in spans if source.can_show(span, label)][:MOST_QUOTATIONS]


def stock_verdict(source: Source, form: Form, opinion: Opinion, spans: Sequence[Range]) -> Verdict:
    """The model's label in Telltale's own words."""
    chances = opinion.probabilities or {label: float(label is opinion.label) for label in form.labels}
    verdict = modelled_verdict(form, chances, [source.quotation(span) for span in spans], source.kind)
    return verdict if opinion.probabilities else replace(verdict, confidence=None, probabilities=None)


def explained(source: Source, anchors: Anchors, verdict: Verdict, reason: Reason) -> Verdict:
    """The verdict in the model's words, if they can be used, with a next step where it is unreliable."""
    if not (why := _checked(reason.explanation, anchors)):
        return verdict
    step = "" if verdict.label is Label.NONE else f" {say(f'labels.{verdict.label}.step', source.kind)}"
    return replace(verdict, explanation=why + step)


def _finding(source: Source, tic: Tic, span: Range, other: Range | None, why: str, known: Sequence[Finding]) -> Finding:
    quote = span.of(source.text)
    same = (each.fixes for each in known if each.tic is tic and span.overlaps(Range(each.start, each.end)))
    explanation = f"{why} {say(f'tics.{tic}.step', source.kind, quote=quoted(quote))}"
    return Finding(tic, *span, quote, explanation, (source.quotation(other),) if other else (), next(same, ()))


def _checked(explanation: str, anchors: Anchors) -> str:
    """A model's explanation as one tidy line, or nothing if it is a scrap, copies or misquotes the text, or accuses."""
    line = " ".join("".join(each if each.isprintable() else " " for each in explanation).split())
    quotes = (double or single for double, single in _QUOTED.findall(as_prose(line)))
    if _ACCUSATION.search(_QUOTED.sub("", as_prose(line))):  # Telltale says how a narrator sounds, never what they are.
        return ""
    if len(line.split()) < _FEWEST_WORDS or anchors.has(line) or not all(map(anchors.has, quotes)):
        return ""
    if len(line) <= LONGEST_EXPLANATION and line.rstrip("\"'”’)")[-1:] in (".", "!", "?"):
        return line
    if len(explanation) < LONGEST_EXPLANATION:
        return f"{line}."
    return textwrap.shorten(line, LONGEST_EXPLANATION - 1, placeholder="…")
