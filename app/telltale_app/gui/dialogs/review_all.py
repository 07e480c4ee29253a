"""Steps through the safe fixes, side by side, and ends with the text ready to copy."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget, QTextBrowser, QWidget

from telltale import Fix
from telltale.coach.difference import Difference
from telltale.coach.fixes import applied
from telltale.report import Mark
from telltale.wording import say
from telltale_app.gui.checker import ShownReport
from telltale_app.gui.dialogs.sheet import Sheet
from telltale_app.gui.theme import SWATCH, as_html, current_theme, swatch
from telltale_app.gui.widgets import (
    announce,
    button,
    column,
    copy_text,
    holding,
    label,
    named,
    rename,
    row,
    speak,
    thin_progress,
)


@dataclass(frozen=True)
class Proposal:
    fix: Fix
    mark: Mark


class ReviewAllDialog(Sheet):
    decided = Signal(object)
    """The fixes that the writer accepted. Nothing changes before the last step."""

    def __init__(self, parent: QWidget, text: str, proposals: Sequence[Proposal]) -> None:
        super().__init__(parent, "Review all fixes", say("window.review.introduction"), width=620)
        self._text, self._proposals = text, proposals
        self._answers: list[bool] = []

        self._progress = thin_progress("Fixes reviewed", height=4)
        self._progress.setRange(0, len(proposals))
        self._swatch, self.title = label(), label(role="term", wrap=False)
        self.step, self.reason = label(muted=True, wrap=False), label()
        self.now, self.fixed = named(QTextBrowser(), "Now"), named(QTextBrowser(), "With the fix")
        self.outcome, self.final = label(role="term"), named(QPlainTextEdit(readOnly=True), "Your text")
        self.back = button("Back", self._go_back)
        self.accept_rest = button("Accept the rest", lambda: self._answer(True, len(proposals)))
        self.skip = button("Skip", lambda: self._answer(False))
        self.take = button("Accept", lambda: self._answer(True), primary=True)
        self.leave = button("Cancel", self.reject)
        self.copy = button("Copy the text", self._copy, primary=True)
        self._pages = QStackedWidget()
        self._lay_out()
        self._show_step()

    def show_outcome(self, shown: ShownReport | None) -> None:
        """Add the answer on the text as it now stands."""
        summary = shown.view.report.summary if shown else None
        if self._pages.currentIndex() and shown and summary and summary.readiness:
            left = say(f"window.review.{summary.readiness}")
            announce(self.outcome, f"{self._tally()} {left}")

    def _lay_out(self) -> None:
        sides = [column(label(each.accessibleName().upper(), role="eyebrow"), each) for each in (self.now, self.fixed)]
        self.reason.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        heading = row(self._swatch, self.title, None, self.step)
        self._pages.addWidget(holding(column(heading, self.reason, row(*sides, spacing=12), spacing=8)))
        self._pages.addWidget(holding(column(self.outcome, self.final, spacing=8)))
        self._pages.setFixedSize(620, 320)
        self.body.addWidget(self._progress)
        self.body.addWidget(self._pages)
        self.end_with([self.leave, self.back], [self.accept_rest, self.skip, self.take, self.copy])
        self._progress.show()
        self.copy.hide()
        self.take.setDefault(True)
        self.take.setFocus()

    def _accepted(self) -> list[Fix]:
        return [each.fix for each, taken in zip(self._proposals, self._answers, strict=False) if taken]

    def _tally(self) -> str:
        return say("window.review.tally", count=len(self._accepted()), total=len(self._proposals))

    def _answer(self, taken: bool, times: int = 1) -> None:
        self._answers = (self._answers + [taken] * times)[: len(self._proposals)]
        if len(self._answers) < len(self._proposals):
            self._show_step()
        else:
            self._finish()

    def _go_back(self) -> None:
        self._answers.pop()
        self.take.setFocus()
        self._show_step()

    def _show_step(self) -> None:
        """Both sides have the fixes accepted so far."""
        number, theme = len(self._answers), current_theme()
        fix, mark = self._proposals[number].fix, self._proposals[number].mark
        text = applied(self._text, self._accepted())
        moved = len(text) - len(self._text)
        difference = Difference.of(text, Fix(fix.start + moved, fix.end + moved, fix.text), neighbours=1)
        self._progress.setValue(number)
        self._swatch.setPixmap(swatch(mark.name.family).pixmap(SWATCH))
        self.title.setText(say(f"marks.{mark.name}.name"))
        self.step.setText(f"{number + 1:,} of {len(self._proposals):,}")
        self.reason.setText(mark.explanation)
        self.now.setHtml(as_html(difference, theme, added=False))
        self.fixed.setHtml(as_html(difference, theme, removed=False))
        self.back.setEnabled(number > 0)
        self.take.setAccessibleDescription(difference.spoken())
        speak(self, f"{self.step.text()}. {self.title.text()}. {difference.spoken()}")

    def _finish(self) -> None:
        self._progress.setValue(len(self._proposals))
        self.final.setPlainText(applied(self._text, self._accepted()))
        self._pages.setCurrentIndex(1)
        announce(self.outcome, self._tally())
        rename(self.leave, "Close")
        self.copy.show()
        self.copy.setFocus()
        for each in (self.back, self.accept_rest, self.skip, self.take):
            each.hide()
        self.decided.emit(self._accepted())

    def _copy(self) -> None:
        copy_text(applied(self._text, self._accepted()))
        rename(self.copy, "Copied")
        self.leave.setFocus()
