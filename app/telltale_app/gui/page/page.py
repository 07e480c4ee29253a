"""The editor with what surrounds it, and the ways of moving between findings."""

from PySide6.QtWidgets import QFrame

from telltale import Finding
from telltale_app.gui.layout import column
from telltale_app.gui.page.banner import Banner
from telltale_app.gui.page.editor import Editor
from telltale_app.gui.page.find_bar import FindBar
from telltale_app.gui.page.marks import Mark, Marks
from telltale_app.gui.page.popup import Popup
from telltale_app.gui.page.strip import Strip
from telltale_app.gui.state.review import Shown


class Page(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("page")
        self.banner, self.editor = Banner(), Editor()
        self.find_bar, self.popup, self.strip = FindBar(self.editor), Popup(self.editor), Strip(self.editor)
        self.setLayout(column(self.banner, self.find_bar, self.editor, self.strip, spacing=0))
        self.setMinimumWidth(380)
        self.editor.refused.connect(self.banner.say)
        self.editor.loaded.connect(self.banner.hide)
        self.strip.chosen.connect(self._go_to)

    def present(self, shown: Shown | None) -> None:
        findings = [each for each in shown.view.report.findings if each.tic not in shown.filtered] if shown else []
        self.editor.show_marks(Marks(findings, shown.offsets if shown else None))
        self.popup.follow_marks()
        self.strip.update()

    def step(self, *, forward: bool) -> None:
        cursor = self.editor.textCursor()
        self._go_to(self.editor.marks.step(cursor.selectionStart(), cursor.selectionEnd(), forward), focus=True)

    def explain(self) -> None:
        self._go_to(self.editor.marks.at(self.editor.textCursor().selectionStart()), focus=True)

    def go_to_finding(self, finding: Finding, focus: bool) -> None:
        self._go_to(self.editor.marks.of(finding), focus=focus)

    def _go_to(self, mark: Mark | None, *, focus: bool = False) -> None:
        if mark:
            self.editor.select(mark.start, mark.end)
            self.popup.open(mark, focus=focus)
