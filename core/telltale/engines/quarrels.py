"""Tells a quarrel from a conflicting account. Characters differ on most pages of a book, and few dispute its story."""

import re
from collections.abc import Mapping

from telltale.engines.section import SectionResult
from telltale.report import Quotation, Verdict
from telltale.taxonomy import Form, Label
from telltale.text.parsed import Section
from telltale.text.ranges import Range, first_overlap
from telltale.wording import quoted, say

_CONFLICT = Label.OTHER_CHARACTER_CONTRADICTION
_DISPUTES_AN_ACCOUNT = re.compile(
    r"""(?ix)\b(?: lie[ds]?(?!\s+(?:down|in|on|still|there)) | lying(?!\s+(?:down|in|on|there)) | liar | falsehoods?
      | untrue | mistaken | misremember\w* | dream(?:ed|t)\s+it | imagin(?:ed|ing)\s+(?:it|things) | no\s+such\s+thing
      | made\s+(?:it|that)\s+up | never\s+(?:happened|said|did) | did(?:n't|\s+not)\s+happen
      | (?:not|\w+n't)\s+(?:true|the\s+truth|(?:how|what|the\s+way)\s+(?:it\s+|you\s+)?(?:happened|was|said|tell))
    )\b"""
)


def past_quarrels(result: SectionResult) -> Mapping[Form, Verdict]:
    """A section's verdicts as part of a book. A conflict must show in the narration, or be about what is true."""
    verdict = result.verdicts[Form.INTER_NARRATIONAL]
    if verdict.label is not _CONFLICT or not verdict.evidence:
        return result.verdicts
    if not all(_is_mere_speech(each, result.section) for each in verdict.evidence):
        return result.verdicts
    chances = verdict.probabilities
    if chances:
        chances = {**chances, _CONFLICT: 0.0, Label.NONE: min(round(chances[Label.NONE] + chances[_CONFLICT], 4), 1)}
    explanation = say("verdicts.quarrel", quote=quoted(verdict.evidence[0].quote))
    calmer = Verdict(Label.NONE, chances[Label.NONE] if chances else None, chances, explanation)
    return {**result.verdicts, Form.INTER_NARRATIONAL: calmer}


def _is_mere_speech(quotation: Quotation, section: Section) -> bool:
    span = Range(quotation.start, quotation.end)
    is_speech = first_overlap(section.others, span) or first_overlap(section.spoken, span)
    return bool(is_speech) and not _DISPUTES_AN_ACCOUNT.search(span.of(section.prose))
