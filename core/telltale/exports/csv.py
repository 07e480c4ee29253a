"""Reports as rows of a spreadsheet."""

from collections import Counter

from telltale.errors import TelltaleError
from telltale.report import Report, Summary
from telltale.taxonomy import Form, Habit, Tic
from telltale.wording import quoted

COLUMNS = (
    "id",
    *(column for form in Form for column in (str(form), f"{form}_confidence")),
    "words",
    "tics",
    "tics_per_100_words",
    *map(str, Tic),
    "findings",
    "notices",
    "error",
    "text",
    # New columns go at the end, where they move no other.
    "readiness",
    "summary",
    "priorities",
    "kind",
    *map(str, Habit),
    "habits",
    "strengths",
    "questions",
)

_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def to_row(row_id: object, text: str, result: Report | TelltaleError) -> dict[str, object]:
    """The cells under `COLUMNS`, none of which a spreadsheet will take for a formula."""
    cells = {"error": result.message} if isinstance(result, TelltaleError) else _results(result)
    return {column: _inert(cell) for column, cell in {"id": row_id, **cells, "text": text}.items()}


def _results(report: Report) -> dict[str, object]:
    words, counts = len(report.text.split()), Counter(finding.tic for finding in report.findings)
    return {
        **{str(form): verdict.label for form, verdict in report.verdicts.items()},
        **{f"{form}_confidence": verdict.confidence for form, verdict in report.verdicts.items()},
        "words": words,
        "tics": counts.total(),
        "tics_per_100_words": round(100 * counts.total() / words, 1),
        **{str(tic): counts[tic] for tic in Tic},
        "findings": "; ".join(f"{finding.tic}: {quoted(finding.quote)}" for finding in report.findings),
        "notices": " ".join(notice.code for notice in report.notices),
        **_coaching(report),
    }


def _coaching(report: Report) -> dict[str, object]:
    summary, counts = report.summary or Summary(None, ""), Counter(mark.habit for mark in report.habits)
    return {
        "readiness": summary.readiness,
        "summary": summary.explanation,
        "priorities": "; ".join(quoted(each.quote) for each in summary.priorities),
        "kind": report.kind,
        **{str(habit): counts[habit] for habit in Habit},
        "habits": "; ".join(f"{mark.habit}: {quoted(mark.quote)}" for mark in report.habits),
        "strengths": "; ".join(quoted(each.quote) for each in report.strengths),
        "questions": " ".join(f"{quoted(mark.quote)}: {mark.question}" for mark in report.marks if mark.question),
    }


def _inert(cell: object) -> object:
    if isinstance(cell, str) and (cell.startswith(("\t", "\r")) or cell.lstrip().startswith(_FORMULA_SIGNS)):
        return f"'{cell}"
    return cell
