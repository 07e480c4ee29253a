"""The rules alone, for marks that appear before the model has loaded or answered."""

from collections.abc import Iterator, Sequence

from telltale.coach.detection import Detection
from telltale.engines.engine import Engine
from telltale.engines.section import Options, SectionResult, notice
from telltale.engines.verdicts import withheld
from telltale.report import Backend
from telltale.rules import Cue, Strength, matcher
from telltale.taxonomy import MODELLED_FORMS, Kind
from telltale.text.parsed import Section
from telltale.text.ranges import first_overlap
from telltale.wording import quoted, say


class RulesEngine(Engine):
    @property
    def backend(self) -> Backend:
        return Backend("builtin", "rules")

    def read(self, sections: Sequence[Section], options: Options) -> Iterator[tuple[float, Sequence[SectionResult]]]:
        yield 1, [_result(section, options) for section in sections]


def detection(section: Section, cue: Cue, confidence: float | None, kind: Kind | None) -> Detection:
    reason = cue.rule.reason.format(quote=quoted(cue.range.of(section.text)), reader=say("reader", kind))
    return Detection(cue.rule.mark, cue.range, confidence, f"rule:{cue.rule.name}", reason)


def _result(section: Section, options: Options) -> SectionResult:
    muted = section.muted(options.kind)
    cues = [cue for cue in matcher(options.own_phrases).cues(section.prose) if not first_overlap(muted, cue.range)]
    found = [detection(section, c, None, options.kind) for c in cues if c.flagged and c.rule.strength is Strength.SURE]
    unjudged = dict.fromkeys(MODELLED_FORMS, withheld(notice("rules_only").message))
    return SectionResult(section, options.kind, found, None, unjudged, {}, frozenset({"rules_only"}))
