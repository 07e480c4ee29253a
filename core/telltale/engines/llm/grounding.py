"""A model's claims become findings, verdicts and rewrites only as far as the text bears them out."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from telltale.coach.detection import Detection
from telltale.engines.llm.prompter import Opinion
from telltale.engines.llm.replies import LONGEST_EXPLANATION, Claim, Reason
from telltale.engines.section import SectionResult, quotation
from telltale.engines.verdicts import MOST_QUOTATIONS, modelled_verdict
from telltale.errors import TelltaleError
from telltale.report import Verdict
from telltale.taxonomy import Form, Kind, Label, Tic
from telltale.text.anchoring import Anchors
from telltale.text.parsed import Section
from telltale.text.prose import as_prose
from telltale.text.ranges import Range, overlapping
from telltale.wording import say

_FEWEST_WORDS = 3
_QUOTED = re.compile(r""""([^"]+)"|(?<!\w)'((?:[^']|(?<=\w)'(?=\w))+)'(?!\w)""")
_ACCUSATION = re.compile(r"\b(?:lie[sd]?|lying|liar|dishonest|madman|insane|crazy|delusional)\b", re.IGNORECASE)
_SPELLED = "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
_FIGURE = re.compile(rf"https?://\S*\w|\d+(?:[.,:]\d+)*|\b(?:{_SPELLED}|hundred|thousand|million)\b")
_NAME = re.compile(r"(?<=[\w,;] )(?!I\b)[^\W\d_a-z]\w+")


def detections(first: SectionResult, anchors: Anchors, claims: Sequence[Claim]) -> Iterator[Detection]:
    """The claims that stand in the narrator's own words."""
    taken: dict[Tic, list[Range]] = {tic: [] for tic in Tic}
    for claim in claims:
        if not (span := own(first, anchors.find(claim.quote, claim.context, taken[claim.tic]))):
            continue
        other = own(first, anchors.find(claim.conflicts_with)) if claim.tic is Tic.INCONSISTENCY else None
        other = None if other and other.overlaps(span) else other
        for half, related in ((span, other), (other, span)):
            if half and not any(map(half.overlaps, taken[claim.tic])):
                taken[claim.tic].append(half)
                yield Detection(claim.tic, half, None, "llm", checked(claim.explanation, anchors), related)


def own(result: SectionResult, span: Range | None) -> Range | None:
    """The span, unless it is in words that are not held against the narrator."""
    muted = result.section.muted(result.kind)
    return None if span is None or any(each.contains(span) for each in overlapping(muted, span)) else span


def evidence(section: Section, anchors: Anchors, label: Label, reason: Reason) -> list[Range]:
    """Other people's words can show a dispute, but not what the narrator is like."""
    spans = dict.fromkeys(filter(None, map(anchors.find, reason.quotes)))
    disputed = label is Label.OTHER_CHARACTER_CONTRADICTION
    return [span for span in spans if disputed or not section.is_others(span)][:MOST_QUOTATIONS]


def stock_verdict(result: SectionResult, form: Form, opinion: Opinion, spans: Sequence[Range]) -> Verdict:
    """The model's label in Telltale's own words."""
    chances = opinion.probabilities or {label: float(label is opinion.label) for label in form.labels}
    verdict = modelled_verdict(form, chances, [quotation(result.section, span) for span in spans], result.kind)
    return verdict if opinion.probabilities else replace(verdict, confidence=None, probabilities=None)


def explained(verdict: Verdict, anchors: Anchors, reason: Reason, kind: Kind | None) -> Verdict:
    """The verdict in the model's words, if they can be used, with a next step where it is unreliable."""
    if not (why := checked(reason.explanation, anchors)):
        return verdict
    step = "" if verdict.label is Label.NONE else f" {say(f'labels.{verdict.label}.step', kind)}"
    return replace(verdict, explanation=why + step)


def faithful(rewritten: str, original: str) -> str:
    """A rewrite is refused if it changes a name, a number or a link."""
    if not any(map(str.isalpha, rewritten)) or rewritten == original:
        raise TelltaleError("no_better", "The model found no better wording for this sentence.")
    if changed := _lacking(original, rewritten) or _lacking(rewritten, original):
        raise TelltaleError("changed_facts", f"The model's rewrite changed a fact (“{changed}”), so it is not offered.")
    return rewritten


def checked(explanation: str, anchors: Anchors) -> str:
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


def _lacking(these: str, those: str) -> str | None:
    """A number, link or name in `these` that is not in `those`."""
    figures, present = set(_FIGURE.findall(those.lower())), set(re.findall(r"\w+", those.lower()))
    lacking = [
        *(figure for figure in _FIGURE.findall(these.lower()) if figure not in figures),
        *(name for name in _NAME.findall(these) if name.istitle() and name.lower() not in present),
    ]
    return lacking[0] if lacking else None
