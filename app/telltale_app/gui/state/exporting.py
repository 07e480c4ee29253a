"""The formats that the window exports. Each loads its library when it is first used."""

from collections.abc import Callable
from dataclasses import dataclass

from telltale_app.gui.state.manuscript import Manuscript
from telltale_app.gui.state.review import Shown


@dataclass(frozen=True)
class Export:
    name: str
    ending: str
    pattern: str
    make: Callable[[Shown, Manuscript], bytes]


def _html(shown: Shown, manuscript: Manuscript) -> bytes:
    from telltale.exports.html import to_html

    return to_html(shown.view.report, title=manuscript.name, kind=shown.kind, dismissed=shown.view.findings)


def _docx(shown: Shown, manuscript: Manuscript) -> bytes:
    from telltale.exports.docx import with_comments

    original = None if shown.selection else manuscript.document.original_docx
    return with_comments(shown.view.report, original=original, kind=shown.kind, dismissed=shown.view.findings)


def _json(shown: Shown, manuscript: Manuscript) -> bytes:
    from telltale.exports.json import to_json

    return to_json(shown.view.report, dismissed=shown.view.findings)


EXPORTS = (
    Export("Report as a web page…", " (report).html", "Web page (*.html)", _html),
    Export("Word document with comments…", " (comments).docx", "Word document (*.docx)", _docx),
    Export("JSON…", " (report).json", "JSON (*.json)", _json),
)
