"""The formats that the window exports. Each loads its library when it is first used."""

from collections.abc import Callable
from dataclasses import dataclass

from telltale_app.gui.checker import ShownReport
from telltale_app.gui.state.manuscript import Manuscript


@dataclass(frozen=True)
class ExportFormat:
    name: str
    ending: str
    pattern: str
    make: Callable[[ShownReport, Manuscript], bytes]


def _html(shown: ShownReport, manuscript: Manuscript) -> bytes:
    from telltale.exports.html import to_html

    return to_html(shown.view.report, title=manuscript.name, kind=shown.kind, dismissed=shown.view.findings)


def _docx(shown: ShownReport, manuscript: Manuscript) -> bytes:
    from telltale.exports.docx import with_comments

    original = None if shown.selection else manuscript.document.original_docx
    return with_comments(shown.view.report, original=original, kind=shown.kind, dismissed=shown.view.findings)


def _json(shown: ShownReport, manuscript: Manuscript) -> bytes:
    from telltale.exports.json import to_json

    return to_json(shown.view.report, dismissed=shown.view.findings)


EXPORTS = (
    ExportFormat("Report as a web page…", " (report).html", "Web page (*.html)", _html),
    ExportFormat("Word document with comments…", " (comments).docx", "Word document (*.docx)", _docx),
    ExportFormat("JSON…", " (report).json", "JSON (*.json)", _json),
)
