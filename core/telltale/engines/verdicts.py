"""Verdicts with their explanations, from what an engine found."""

from collections import Counter
from collections.abc import Mapping, Sequence

from telltale.report import Finding, Part, Quotation, Verdict
from telltale.taxonomy import Form, Kind, Label, Tic, decisive_tics
from telltale.wording import CLEAR, listed, quoted, say

MOST_QUOTATIONS = 3


def wording_verdict(findings: Sequence[Finding], chance_of_tics: float | None, kind: Kind | None) -> Verdict:
    """The intra-narrational verdict that the findings imply. Give the surest findings first."""
    decisive = decisive_tics(finding.tic for finding in findings)
    shown = _varied([finding for finding in findings if finding.tic in decisive] or findings)
    quotes = list(dict.fromkeys(quoted(finding.quote) for finding in shown))
    if decisive:
        label, tic = Label.VERBAL_TICS, shown[0].tic
        why = say("labels.verbal_tics.why", kind, quote=listed(quotes))
        explanation = f"{why} {say(f'marks.{tic}.step', kind, quote=quotes[0])}"
    else:
        label = Label.NONE
        explanation = (
            say("verdicts.lone_tics", quote=listed(quotes)) if quotes else say(f"forms.{Form.INTRA_NARRATIONAL}.why")
        )
    chances = None
    if chance_of_tics is not None:
        chances = _rounded({Label.VERBAL_TICS: chance_of_tics, Label.NONE: 1 - chance_of_tics})
    evidence = tuple(Quotation(finding.start, finding.end, finding.quote) for finding in shown)
    return Verdict(label, chances[label] if chances else None, chances, explanation, evidence)


def modelled_verdict(
    form: Form,
    probabilities: Mapping[Label, float],
    evidence: Sequence[Quotation],
    kind: Kind | None,
    label: Label | None = None,
) -> Verdict:
    """The label, or else the likeliest, explained by `evidence`, which an unreliable label must have."""
    label = label or max(probabilities, key=probabilities.__getitem__)
    chances = _rounded(probabilities)
    weak = chances[label] < CLEAR
    if label is Label.NONE:
        runner_up = max(form.labels[:-1], key=probabilities.__getitem__)
        doubt = say("verdicts.no_clear_pattern", trait=say(f"labels.{runner_up}.trait", kind))
        return Verdict(label, chances[label], chances, doubt if weak else say(f"forms.{form}.why"))
    sentences = [
        say(f"labels.{label}.why", kind, quote=quoted(evidence[0].quote)),
        *([say("verdicts.weak")] if weak else []),
        say(f"labels.{label}.step", kind),
    ]
    return Verdict(label, chances[label], chances, " ".join(sentences), tuple(evidence[:MOST_QUOTATIONS]))


def withheld(reason: str) -> Verdict:
    return Verdict(None, None, None, reason)


def overall(form: Form, parts: Sequence[Part], kind: Kind | None) -> Verdict:
    """The verdict on a long text: the commonest among its parts, with each label's share of them as its probability."""
    judged = [(part, part.verdicts[form]) for part in parts if part.verdicts[form].label is not None]
    if not judged:
        return parts[0].verdicts[form]
    counts = Counter(verdict.label for _, verdict in judged)
    label = max(reversed(form.labels), key=counts.__getitem__)  # A tie goes to `none`.
    shares = _rounded({each: counts[each] / len(judged) for each in form.labels})
    trait = max(form.labels[:-1], key=counts.__getitem__)
    if not counts[trait]:
        return Verdict(label, shares[label], shares, say(f"forms.{form}.why"))
    clearest = sorted((pair for pair in judged if pair[1].label is trait), key=lambda pair: -(pair[1].confidence or 0))
    part, verdict = clearest[0]
    explanation = say(
        "verdicts.summary",
        count=counts[trait],
        total=len(judged),
        parts=say(f"parts.{part.kind}s"),
        trait=say(f"labels.{trait}.trait", kind),
        part=part.name,
        explanation=verdict.explanation,
    )
    evidence = [quotation for _, verdict in clearest for quotation in verdict.evidence[:1]]
    return Verdict(label, shares[label], shares, explanation, tuple(evidence[:MOST_QUOTATIONS]))


def _varied(findings: Sequence[Finding]) -> list[Finding]:
    """A few findings to quote: the first of each kind before the second of any."""
    seen: Counter[Tic] = Counter()

    def turn(finding: Finding) -> int:
        seen[finding.tic] += 1
        return seen[finding.tic]

    return sorted(findings, key=turn)[:MOST_QUOTATIONS]


def _rounded(probabilities: Mapping[Label, float]) -> dict[Label, float]:
    return {label: round(chance, 4) for label, chance in probabilities.items()}
