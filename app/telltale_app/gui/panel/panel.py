"""The answer or the rate of tics, the verdicts and the lists, on the whole text or on one part of it."""

from collections import Counter
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QScrollArea, QStackedWidget, QTabWidget

from telltale import Fact, Form, Kind, Report
from telltale.report import narrowed
from telltale.taxonomy import MARK_NAMES, MarkName
from telltale.wording import say
from telltale_app.gui.checker import ShownReport
from telltale_app.gui.panel.answer import AnswerCard
from telltale_app.gui.panel.mark_list import MarkList
from telltale_app.gui.panel.narrator import NarratorCard
from telltale_app.gui.panel.parts import Parts
from telltale_app.gui.panel.verdicts import VerdictRow
from telltale_app.gui.panel.welcome import Welcome
from telltale_app.gui.widgets import button, column, holding, label, menu_button, named, rename

_EDGES = 35  # The margins and a scroll bar.


class Panel(QStackedWidget):
    whole_wanted = Signal()
    filtered = Signal(object)
    """The names of the marks not to show."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: ShownReport | None = None
        self.welcome, self.narrator, self.answer, self.parts = Welcome(), NarratorCard(), AnswerCard(), Parts()
        self.notes = label(muted=True)
        self.whole = button("Check the whole text", self.whole_wanted.emit)
        self.verdicts = {form: VerdictRow(form) for form in Form}
        self.marks = MarkList("Marks", say("window.no_marks"))
        self.strengths = MarkList("Strengths", say("window.no_strengths"))
        self.facts = MarkList("Facts", say("window.no_facts"))
        self.lists = named(QTabWidget(usesScrollButtons=False), "Lists")
        self.filter = menu_button("Show", QMenu(self), quiet=True)
        self.footnote = label(muted=True, role="footnote")
        self._scroller = QScrollArea(widgetResizable=True)
        self._cards = column(self.answer, self.parts, self.narrator, spacing=8)
        self._lay_out()
        self.parts.chosen.connect(lambda: self.present(self._shown))
        self.narrator.chapter_chosen.connect(self.parts.toggle)
        self.lists.currentChanged.connect(lambda: self.filter.setVisible(self.lists.currentWidget() is self.marks))
        self.filter.menu().aboutToShow.connect(self._list_filters)

    def present(self, shown: ShownReport | None) -> None:
        if shown and (self._shown is None or _has_only_verdicts(shown) != _has_only_verdicts(self._shown)):
            for verdict in self.verdicts.values():
                verdict.opener.setChecked(_has_only_verdicts(shown))
            self.lists.setCurrentWidget(self.marks)
        self._shown = shown
        self.setCurrentWidget(self._scroller if shown else self.welcome)
        self.parts.present(shown.view.report if shown else None)
        if shown is None:
            return
        whole, part = shown.view.report, self.parts.current
        report = narrowed(whole, part) if part else whole
        self.narrator.present(report, in_chapter=part is not None)
        if not shown.share:  # The rules alone find only some of the tics.
            self.narrator.hide()
        place = 0 if whole.rate is None else self._cards.count() - 1  # A manuscript leads with its rate of tics.
        if self._cards.indexOf(self.answer) != place:
            self._cards.removeWidget(self.answer)
            self._cards.insertWidget(place, self.answer)
        self.answer.present(shown)
        self.answer.setVisible(shown.is_graded)
        for verdict in self.verdicts.values():
            verdict.present(report, shown, in_part=part is not None)
        marks = [mark for mark in (report.marks if part else shown.marks) if mark.name not in shown.filtered]
        chapters = report.chapters if len(report.chapters) > 1 else ()
        for view, listed in ((self.marks, marks), (self.strengths, report.strengths), (self.facts, _ledger(report))):
            view.present(listed, report.text, chapters)
        self.lists.setTabVisible(self.lists.indexOf(self.strengths), report.kind is not Kind.FICTION)
        rename(self.filter, "Some hidden" if shown.filtered else "Show")
        self._name_tabs()
        self.filter.setEnabled(bool(shown.marks or shown.filtered))
        self.notes.setText(" ".join(_notes(shown)))
        self.notes.setVisible(bool(self.notes.text()))
        self.whole.setVisible(shown.selection)
        reader = "builtin" if whole.backend.name == "builtin" else "model"
        self.footnote.setText(f"{say(f'window.read_by.{reader}', model=whole.backend.model)} {say('unchecked')}")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._name_tabs()

    def _name_tabs(self) -> None:
        """With as many of their counts as there is room for."""
        views, room = (self.marks, self.strengths, self.facts), self.width() - self.filter.sizeHint().width() - _EDGES
        for number, view in enumerate(views):
            self.lists.setTabText(number, f"{view.accessibleName()} {view.model().rowCount():,}")
        for number in reversed(range(len(views))):
            if self.lists.tabBar().sizeHint().width() > room:
                self.lists.setTabText(number, views[number].accessibleName())

    def _lay_out(self) -> None:
        verdicts = QFrame()
        verdicts.setObjectName("card")
        verdicts.setLayout(column(*self.verdicts.values(), spacing=0))
        self._cards.addWidget(verdicts)
        for view in (self.marks, self.strengths, self.facts):
            self.lists.addTab(view, view.accessibleName())
        self.lists.setCornerWidget(self.filter)
        results = column(self.notes, self.whole, self._cards, margins=(12, 12, 12, 8), spacing=8)
        results.addWidget(self.lists, stretch=1)
        results.addWidget(self.footnote)
        contents = holding(results)
        contents.setMinimumWidth(1)  # Or one long word in a quotation would widen it past the panel.
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setWidget(contents)
        self.addWidget(self.welcome)
        self.addWidget(self._scroller)
        self.setMinimumWidth(330)

    def _list_filters(self) -> None:
        assert self._shown
        menu, hidden = self.filter.menu(), self._shown.filtered
        counts = Counter(mark.name for mark in self._shown.marks)
        menu.clear()
        for name in (name for name in MARK_NAMES if name in counts or name in hidden):
            action = menu.addAction(f"{say(f'marks.{name}.name')}\t{counts[name]:,}")
            action.setCheckable(True)
            action.setChecked(name not in hidden)
            action.triggered.connect(partial(self._toggle, name))

    def _toggle(self, name: MarkName) -> None:
        assert self._shown
        self.filtered.emit(self._shown.filtered ^ {name})


def _has_only_verdicts(shown: ShownReport) -> bool:
    """With neither an answer nor a choice of parts above them, there is room for their reasons."""
    return not shown.is_graded and len(shown.view.report.parts) < 2


def _ledger(report: Report) -> list[Fact]:
    """Facts about the same thing come together, where the writer can compare them."""
    return sorted(report.facts, key=lambda f: (say(f"topics.{f.topic}"), not f.subject, (f.subject or "").casefold()))


def _notes(shown: ShownReport) -> list[str]:
    report = shown.view.report
    told = {verdict.explanation for verdict in report.verdicts.values()}
    states = {
        "selection": shown.selection,
        "so_far": 0 < shown.share < 1,
        "outdated_deep_read": shown.outdated_deep_read,
    }
    return [
        *(say(f"window.{name}", share=shown.share) for name, holds in states.items() if holds),
        *(notice.message for notice in report.notices if notice.message not in told),
    ]
