"""What every export says about a report as a whole."""

from telltale.report import Report
from telltale.wording import say


def remarks(report: Report, dismissed: int) -> list[str]:
    """The notices, and how many findings the writer dismissed."""
    count = say("export.dismissed_one" if dismissed == 1 else "export.dismissed_many", count=dismissed)
    return [*(notice.message for notice in report.notices), *([count] if dismissed else [])]
