"""What an analysis returns. Offsets count code points in `Report.text`, and ends are exclusive."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from telltale.taxonomy import Form, Kind, Label, Tic
from telltale.text.ranges import Range, first_overlap

SCHEMA = 1


@dataclass(frozen=True)
class Quotation:
    """A stretch of the text."""

    start: int
    end: int
    quote: str


@dataclass(frozen=True)
class Fix:
    """A suggested edit: put `text` in place of the range."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Finding:
    """One tic. `related` holds the other half of an inconsistency, and `fixes` are alternatives."""

    tic: Tic
    start: int
    end: int
    quote: str
    explanation: str
    related: tuple[Quotation, ...] = ()
    fixes: tuple[Fix, ...] = ()
    confidence: float | None = None
    source: str | None = None
    """`rule:NAME`, `model` for the built-in model, or `llm`."""


@dataclass(frozen=True)
class Verdict:
    """The answer on one form, with the strongest evidence first. `label` is None if the form was not judged."""

    label: Label | None
    confidence: float | None
    probabilities: Mapping[Label, float] | None
    explanation: str
    evidence: tuple[Quotation, ...] = ()


@dataclass(frozen=True)
class Part:
    """A section of a long text or a speaker of a transcript, judged by itself."""

    kind: str
    name: str
    ranges: tuple[tuple[int, int], ...]
    verdicts: Mapping[Form, Verdict]


@dataclass(frozen=True)
class Notice:
    """Something that limits the report, such as `too_short`."""

    code: str
    message: str


@dataclass(frozen=True)
class Backend:
    """What made the report."""

    name: str
    model: str


@dataclass(frozen=True)
class Report:
    """How one text's narrator sounds."""

    text: str
    backend: Backend
    findings: tuple[Finding, ...]
    verdicts: Mapping[Form, Verdict]
    parts: tuple[Part, ...] = ()
    notices: tuple[Notice, ...] = ()
    id: str | int | None = None
    kind: Kind | None = None

    def to_dict(self) -> dict[str, Any]:
        """The report as plain dicts, lists, strings and numbers: the JSON that the command line prints."""
        plain: dict[str, Any] = json.loads(json.dumps({"schema": SCHEMA, "id": self.id, **asdict(self)}))
        return plain


def narrowed(report: Report, part: Part) -> Report:
    """The report on one of its parts. The text and the offsets stay those of the whole."""
    ranges = [Range(*each) for each in part.ranges]
    findings = tuple(each for each in report.findings if first_overlap(ranges, Range(each.start, each.end)))
    return replace(report, findings=findings, verdicts=part.verdicts, parts=(), notices=())
