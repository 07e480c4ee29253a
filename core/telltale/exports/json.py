"""The report as JSON."""

import json

from telltale.report import Report


def to_json(report: Report, *, dismissed: int = 0) -> bytes:
    """What the command line prints, indented, and with the number of findings that the writer dismissed."""
    text = json.dumps({**report.to_dict(), "dismissed": dismissed}, indent=2, ensure_ascii=False)
    return f"{text}\n".encode(errors="backslashreplace")  # Half an emoji becomes its JSON escape.
