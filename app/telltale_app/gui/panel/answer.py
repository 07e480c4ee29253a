"""The one answer on a draft, and the three edits that would help most."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from telltale import Finding, Readiness
from telltale.coach.difference import Difference
from telltale.coach.fixes import safe_fixes
from telltale.report import Mark
from telltale.wording import quoted, say
from telltale_app.gui.checker import ShownReport
from telltale_app.gui.theme import SWATCH, as_html, current_theme, swatch
from telltale_app.gui.widgets import ElidedButton, button, column, label, rename, restyle, row, speak

_PRIORITIES = 3


class Priority(QWidget):
    chosen = Signal(object, bool)
    """A Mark, and whether the keyboard should follow it into the text."""
    fix_wanted = Signal(object)
    kept = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._mark: Mark | None = None
        self.quote = ElidedButton("priority")
        self.quote.setIconSize(SWATCH)
        self.quote.clicked.connect(lambda: self.chosen.emit(self._mark, True))
        self.act = button("Reword", self._act, small=True)
        self.keep = button("Keep", lambda: self.kept.emit(self._mark), small=True)
        self.keep.setToolTip(say("window.keep_tip"))
        line = row(self.quote, self.act, self.keep, spacing=5)
        line.setStretch(0, 1)
        self.setLayout(line)

    def present(self, mark: Mark | None, text: str) -> None:
        self._mark = mark
        self.setVisible(mark is not None)
        if mark is None:
            return
        halves = [mark.quote, *(each.quote for each in mark.related[:1])] if isinstance(mark, Finding) else [mark.quote]
        words = " / ".join(map(quoted, halves))
        self.quote.setIcon(swatch(mark.name.family))
        self.quote.set_words(words)
        self.quote.setAccessibleName(f"{say(f'marks.{mark.name}.name')}: {words}")
        difference = Difference.of(text, mark.fixes[0]) if mark.fixes else None
        if difference:
            self.act.setText("Cut" if difference.is_cut else "Fix")
        else:
            self.act.setText("Show both" if len(halves) > 1 else "Reword")
        self.act.setToolTip(as_html(difference, current_theme()) if difference else "")
        self.act.setAccessibleName(difference.spoken() if difference else f"{self.act.text()} {words}")
        self.keep.setAccessibleName(f"Keep {words}")

    def _act(self) -> None:
        if self._mark and self._mark.fixes:
            self.fix_wanted.emit(self._mark)
        else:
            self.chosen.emit(self._mark, True)


class AnswerCard(QFrame):
    review_wanted = Signal()
    copy_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName("The answer")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.headline, self.explanation = label(role="answer"), label()
        self.count = label(wrap=False, muted=True)
        self.priorities = [Priority() for _ in range(_PRIORITIES)]
        self.review_all = button("Review all safe fixes", self.review_wanted.emit, primary=True)
        self.copy = button("Copy the text", self.copy_wanted.emit, primary=True)
        foot = row(self.count, None, self.review_all, self.copy)
        edits = column(*self.priorities, spacing=4)
        self.setLayout(column(self.headline, self.explanation, edits, foot, margins=(14, 11, 14, 12), spacing=8))

    def present(self, shown: ShownReport) -> None:
        report = shown.view.report
        summary = report.summary if shown.share == 1 else None
        readiness = summary.readiness if summary else None
        headline = say(f"readiness.{readiness or ('none' if summary else 'unread')}")
        if readiness and shown.view.kept:
            headline = say("readiness.kept", headline=headline, count=shown.view.kept)
        self.explanation.setText(summary.explanation if summary else say("window.unread"))
        self.setAccessibleDescription(f"{headline}. {self.explanation.text()}")
        if headline != self.headline.text() and readiness:
            speak(self, self.accessibleDescription())
        self.headline.setText(headline)
        restyle(self.headline, tone=readiness.value if readiness else "muted")

        by_place = {(mark.start, mark.end): mark for mark in shown.marks}
        first = [by_place.get((each.start, each.end)) for each in summary.priorities] if summary else []
        for number, priority in enumerate(self.priorities):
            priority.present(first[number] if number < len(first) else None, report.text)
        widest = max((each.act.sizeHint().width() for each in self.priorities[: len(first)]), default=0)
        for priority in self.priorities:
            priority.act.setMinimumWidth(max(widest, priority.keep.sizeHint().width()))
        self.count.setText(_count(shown))
        fixes = len(safe_fixes(report)) if summary else 0
        rename(self.review_all, say("window.review.one" if fixes == 1 else "window.review.all", count=fixes))
        self.review_all.setVisible(fixes > 0 and readiness is not Readiness.READY)
        self.copy.setVisible(readiness is Readiness.READY)


def _count(shown: ShownReport) -> str:
    count, before = len(shown.marks), len(shown.opened.marks) if shown.opened else 0
    marks = say(f"window.marks.{min(count, 2)}", count=count)
    return say("window.marks.fewer", marks=marks, before=before) if count < before else marks
