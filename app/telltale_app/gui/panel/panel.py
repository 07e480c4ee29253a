"""The cards and the findings list, on the whole text or on one part of it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea, QSplitter, QStackedWidget, QWidget

from telltale import Form
from telltale.report import narrowed
from telltale.wording import say
from telltale_app.gui.checker import ShownReport
from telltale_app.gui.panel.findings import FindingList
from telltale_app.gui.panel.parts import Parts
from telltale_app.gui.panel.verdict_card import VerdictCard
from telltale_app.gui.panel.welcome import Welcome
from telltale_app.gui.widgets import button, column, label, row


class Panel(QStackedWidget):
    whole_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._shown: ShownReport | None = None
        self.welcome, self.parts = Welcome(), Parts()
        self.notes = label(muted=True)
        self.whole = button("Check the whole text", self.whole_wanted.emit)
        self.cards = {form: VerdictCard(form) for form in Form}
        self.footnote = label(muted=True, role="footnote")
        self.findings = FindingList()

        verdicts = QWidget()
        heading = row(self.notes, self.whole)
        heading.setStretch(0, 1)
        verdicts.setLayout(
            column(heading, self.parts, *self.cards.values(), self.footnote, None, margins=(12, 10, 12, 4), spacing=8)
        )
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(verdicts)
        self._results = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self._results.addWidget(scroller)
        self._results.addWidget(self.findings)
        self._results.setSizes([7200, 2800])
        self.addWidget(self.welcome)
        self.addWidget(self._results)
        self.setMinimumWidth(360)
        self.parts.chosen.connect(lambda: self.present(self._shown))

    def present(self, shown: ShownReport | None) -> None:
        self._shown = shown
        self.setCurrentWidget(self._results if shown else self.welcome)
        self.parts.present(shown.view.report.parts if shown else ())
        if shown is None:
            return
        whole, part = shown.view.report, self.parts.current
        report = narrowed(whole, part) if part else whole
        for card in self.cards.values():
            card.present(report, shown, in_part=part is not None)
        self.findings.present(report.findings, shown.filtered)
        self.notes.setText(" ".join(_notes(shown)))
        self.notes.setVisible(bool(self.notes.text()))
        self.whole.setVisible(shown.selection)
        reader = "builtin" if whole.backend.name == "builtin" else "model"
        self.footnote.setText(f"{say(f'window.read_by.{reader}', model=whole.backend.model)} {say('unchecked')}")


def _notes(shown: ShownReport) -> list[str]:
    report = shown.view.report
    on_cards = {verdict.explanation for verdict in report.verdicts.values()}
    states = {"selection": shown.selection, "so_far": shown.share < 1, "outdated_deep_read": shown.outdated_deep_read}
    return [
        *(say(f"window.{name}", share=shown.share) for name, holds in states.items() if holds),
        *(notice.message for notice in report.notices if notice.message not in on_cards),
    ]
