"""Reports as rows of a spreadsheet."""

from collections import Counter

from telltale.errors import TelltaleError
from telltale.report import Report
from telltale.taxonomy import Form, Tic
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
    }


def _inert(cell: object) -> object:
    if isinstance(cell, str) and (cell.startswith(("\t", "\r")) or cell.lstrip().startswith(_FORMULA_SIGNS)):
        return f"'{cell}"
    return cell
