"""The verdict on one form."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton, QSizePolicy

from telltale import Form, Kind, Label, Quotation, Report
from telltale.engines.verdicts import MOST_QUOTATIONS
from telltale.wording import change, headline, quoted, say
from telltale_app.gui.checker import ShownReport
from telltale_app.gui.widgets import button, column, label, literal, named, restyle, row


class VerdictCard(QFrame):
    quotation_chosen = Signal(object)
    dismissed = Signal(object)
    """The Label that the writer does not want to see."""
    restore_wanted = Signal()

    def __init__(self, form: Form) -> None:
        name = say(f"forms.{form}.name")
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._form = form
        self._label: Label | None = None
        self.confidence = label(wrap=False, muted=True, role="footnote")
        self._meter = named(QProgressBar(textVisible=False), "Confidence")
        self._meter.setFixedWidth(44)
        self.headline, self.explanation = label(role="headline"), label()
        self.change = label(muted=True, role="footnote")
        self.dismiss = button("Dismiss", lambda: self.dismissed.emit(self._label), quiet=True)
        self.dismiss.setAccessibleName(f"Dismiss the verdict on {name.lower()}")
        self.restore = button("Restore…", self.restore_wanted.emit, quiet=True)
        self.quotations = [QuotationButton() for _ in range(MOST_QUOTATIONS)]
        for each in self.quotations:
            each.chosen.connect(self.quotation_chosen)

        term = label(form.replace("_", "-"), wrap=False, muted=True, role="footnote")
        eyebrow = row(label(name.upper(), wrap=False, role="eyebrow"), term, None, self.confidence, self._meter)
        title = row(self.headline, self.dismiss, self.restore)
        title.setStretch(0, 1)
        # Tics are a few words each, and fit side by side.
        evidence = (row if form is Form.INTRA_NARRATIONAL else column)(*self.quotations, spacing=3)
        self.setLayout(
            column(eyebrow, title, self.explanation, evidence, self.change, margins=(12, 9, 12, 10), spacing=3)
        )

    def present(self, report: Report, shown: ShownReport, *, in_part: bool) -> None:
        verdict, hidden = report.verdicts[self._form], self._form in shown.view.verdicts and not in_part
        self._label = verdict.label
        doubtful = verdict.label not in (None, Label.NONE)
        naming = Kind.FICTION if shown.paper_names and self._form is Form.INTER_TEXTUAL else shown.kind
        self.headline.setText("Dismissed" if hidden else headline(report, self._form, naming))
        self.explanation.setText(verdict.explanation)
        self.setAccessibleDescription(f"{self.headline.text()}. {verdict.explanation}")
        restyle(self, muted=verdict.label is None)
        restyle(self.headline, tone="muted" if verdict.label is None else "doubtful" if doubtful else "steady")
        restyle(self.explanation, muted=not doubtful)
        self.dismiss.setVisible(doubtful and self._form is not Form.INTRA_NARRATIONAL)
        self.restore.setVisible(hidden)

        # Over several parts the number is a share of them, which the headline gives.
        confidence = verdict.confidence if len(report.parts) < 2 else None
        self.confidence.setText("" if confidence is None else f"{min(confidence, 0.99):.0%} sure")
        self._meter.setValue(round(100 * (confidence or 0)))
        self._meter.setVisible(confidence is not None)
        for number, each in enumerate(self.quotations):
            each.present(verdict.evidence[number] if number < len(verdict.evidence) else None)
        self.change.setText(change(shown.opened, report, self._form, naming) if shown.opened and not in_part else "")
        self.change.setVisible(bool(self.change.text()))


class QuotationButton(QPushButton):
    """A quotation on one line, cut short to fit."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("quotation")
        self.setToolTip("Select this in the text")
        self._quotation: Quotation | None = None
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: self.chosen.emit(self._quotation))

    def present(self, quotation: Quotation | None) -> None:
        self._quotation = quotation
        self.setAccessibleName(f"Select {quoted(quotation.quote)}" if quotation else "Quotation")
        self.setVisible(quotation is not None)
        self._fit(self.size())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit(event.size())

    def _fit(self, size: QSize) -> None:
        words = quoted(self._quotation.quote) if self._quotation else ""
        self.setText(literal(self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, size.width() - 22)))
