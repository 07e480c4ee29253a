"""What users read about a result. The sentences themselves are in the resources package."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from telltale.narrators import band, narrators
from telltale.report import Report
from telltale.taxonomy import Form, Kind, Label, Tic
from telltale_resources import read_table

CLEAR = 0.6
"""Below this confidence a verdict is worded as a leaning."""

_QUOTE_LENGTH = 80
_ALIKE = 0.15  # The share by which two rates may differ, since those of the well-known narrators come from samples.


def say(key: str, kind: Kind | None = None, /, **values: object) -> str:
    """The sentence under a dotted key. A kind of writing may have its own, under `kinds.KIND.KEY`."""
    sentences = _sentences()
    return (sentences.get(f"kinds.{kind}.{key}") or sentences[key]).format(**values)


def quoted(words: str, longest: int = _QUOTE_LENGTH) -> str:
    """Words from the text, on one line, in quotation marks, and shortened if they are many."""
    line = " ".join(words.split()).strip('"“”').rstrip(".,;:")
    if len(line) > longest:
        line = line[:longest].rsplit(" ", 1)[0].rstrip(".,;:") + "…"
    return f"“{line}”"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def tally(tics: Iterable[Tic]) -> str:
    """As in "3 hedges, 1 memory gap", or with more kinds than two, "3 hedges, 4 other tics"."""
    counts = Counter(tics).most_common()
    named = [f"{count:,} {say(f'marks.{tic}.one' if count == 1 else f'marks.{tic}.many')}" for tic, count in counts]
    if len(named) > 2:
        named[1:] = [say("verdicts.other_tics", count=sum(count for _, count in counts[1:]))]
    return ", ".join(named)


def density(report: Report, share_read: float = 1) -> str:
    """The number of words and of tics, and once all is read, tics per 100 words."""
    words, tics = len(report.text.split()), len(report.findings)
    counts = f"{words:,} word{'s' * (words != 1)} · {tics:,} tic{'s' * (tics != 1)}"
    return f"{counts} · {report.rate or 100 * tics / words:.1f} per 100 words" if tics and share_read == 1 else counts


def lead(report: Report) -> tuple[str, str] | None:
    """What a manuscript leads with: its rate of tics, and where that falls among well-known narrators."""
    if (rate := report.rate) is None:
        return None
    named = {each: say("profile.narrator", **each._asdict()) for each in narrators()}
    below, above = [named[n] for n in named if n.rate < rate], [named[n] for n in named if n.rate >= rate]
    nearest = min(named, key=lambda each: abs(each.rate - rate))
    if math.isclose(nearest.rate, rate, rel_tol=_ALIKE):
        place = say("profile.like", narrator=named[nearest])
    elif below and above:
        place = say("profile.between", below=below[-1], above=above[0])
    else:
        place = say("profile.above", narrator=below[-1]) if below else say("profile.below", narrator=above[0])
    return say("profile.rate", rate=rate), f"{say(f'profile.{band(rate)}')}, {place}"


def is_doubtful(report: Report, form: Form) -> bool:
    """Any thousand words hold two hedges, so a manuscript's wording goes by its rate of tics."""
    if form is Form.INTRA_NARRATIONAL and (rate := report.rate) is not None:
        return band(rate) == "many"
    return report.verdicts[form].label not in (None, Label.NONE)


def headline(report: Report, form: Form, kind: Kind | None = None) -> str:
    """A verdict in a few words."""
    verdict = report.verdicts[form]
    if verdict.label is None:
        return say("verdicts.not_judged")
    if form is Form.INTRA_NARRATIONAL and (rate := report.rate):
        return f"{say(f'profile.{band(rate)}')}: {tally(finding.tic for finding in report.findings)}"
    if form is Form.INTRA_NARRATIONAL and len(report.parts) < 2:
        tics = tally(finding.tic for finding in report.findings)
        if verdict.label is Label.VERBAL_TICS:
            return f"{say('labels.verbal_tics.clear', kind)}: {tics}"
        return say("verdicts.few_tics", tics=tics) if tics else say(f"forms.{form}.clear")
    subject = f"forms.{form}" if verdict.label is Label.NONE else f"labels.{verdict.label}"
    if len(report.parts) > 1:
        judged = [label for part in report.parts if (label := part.verdicts[form].label)]
        parts, overall = say(f"parts.{report.parts[0].kind}s"), say(f"{subject}.clear", kind)
        return say(
            "verdicts.in_parts", headline=overall, count=judged.count(verdict.label), total=len(judged), parts=parts
        )
    weak = verdict.confidence is not None and verdict.confidence < CLEAR
    return say(f"{subject}.{'weak' if weak else 'clear'}", kind)


def division(report: Report) -> str:
    """What each of a report's divisions is: `chapter`, `speaker`, or `section` where no headings divide the text."""
    first = report.parts[0]
    return "chapter" if report.chapters and first.name != say("parts.section", number=1) else first.kind


def change(before: Report, now: Report, form: Form, kind: Kind | None = None) -> str:
    """How a verdict, or for wording the counts, have moved between two drafts. Empty if they have not."""
    if form is Form.INTRA_NARRATIONAL:
        old, new = (Counter(finding.tic for finding in report.findings) for report in (before, now))
        moves = [f"{say(f'marks.{tic}.many')} {old[tic]} → {new[tic]}" for tic in Tic if old[tic] != new[tic]]
        return say("changes.tics", changes=", ".join(moves)) if moves else ""
    old_label, new_label = before.verdicts[form].label, now.verdicts[form].label
    moved = old_label is not None and old_label is not new_label
    return say("changes.verdict", headline=headline(before, form, kind)) if moved else ""


@cache
def _sentences() -> dict[str, str]:
    def flatten(table: dict[str, Any], prefix: str) -> Iterable[tuple[str, str]]:
        for key, value in table.items():
            yield from flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]

    return dict(flatten(read_table("wording"), ""))
