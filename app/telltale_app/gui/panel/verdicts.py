"""The three verdicts: a line each, which opens to its reasons and evidence."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from telltale import Form, Label, Report
from telltale.wording import change, headline, is_doubtful, say
from telltale_app.gui.checker import ShownReport
from telltale_app.gui.panel.quotations import Quotations
from telltale_app.gui.theme import chevron
from telltale_app.gui.widgets import button, column, holding, label, named, restyle, row


class VerdictRow(QFrame):
    dismissed = Signal(object)
    """The Label that the writer does not want to see."""
    restore_wanted = Signal()

    def __init__(self, form: Form) -> None:
        super().__init__()
        name = say(f"forms.{form}.name")
        self.setObjectName("verdict")
        restyle(self, first=form is Form.INTRA_NARRATIONAL)
        self._form = form
        self._label: Label | None = None
        self._name, self._arrow = label(name, wrap=False, muted=True), label(wrap=False)
        self.headline, self.explanation = label(role="term"), label()
        self.confidence, self.change = label(muted=True, role="footnote"), label(muted=True, role="footnote")
        self.dismiss = button("Dismiss", lambda: self.dismissed.emit(self._label), quiet=True)
        self.dismiss.setAccessibleName(f"Dismiss the verdict on {name.lower()}")
        self.restore = button("Restore…", self.restore_wanted.emit, quiet=True)
        self.quotations = Quotations(side_by_side=form is Form.INTRA_NARRATIONAL)  # A tic is only a few words.

        self._name.setFixedWidth(
            max(self.fontMetrics().horizontalAdvance(say(f"forms.{each}.name")) for each in Form) + 8
        )
        line = row(self._name, self.headline, self._arrow, margins=(13, 8, 11, 8))
        line.setStretch(1, 1)
        self.opener = named(_Opener(), name)
        self.opener.setLayout(line)
        foot = row(self.confidence, self.dismiss, self.restore)
        foot.setStretch(0, 1)
        self._details = holding(
            column(self.explanation, self.quotations, self.change, foot, margins=(13, 0, 11, 8), spacing=4)
        )
        self.setLayout(column(self.opener, self._details, spacing=0))
        self.opener.toggled.connect(self._show_details)
        self._show_details()

    def present(self, report: Report, shown: ShownReport, *, in_part: bool) -> None:
        verdict, hidden = report.verdicts[self._form], self._form in shown.view.verdicts and not in_part
        self._label = verdict.label
        doubtful = is_doubtful(report, self._form)
        naming = shown.persona_naming if self._form is Form.INTER_TEXTUAL else report.kind
        is_unread = shown.share == 0 and (verdict.label is None or report.rate is not None)
        self.headline.setText("Dismissed" if hidden else "…" if is_unread else headline(report, self._form, naming))
        self.explanation.setText(verdict.explanation)
        self.opener.setAccessibleDescription(f"{self.headline.text()}. {verdict.explanation}")
        restyle(self.headline, tone="muted" if verdict.label is None else "doubtful" if doubtful else "")
        self.dismiss.setVisible(doubtful and self._form is not Form.INTRA_NARRATIONAL)
        self.restore.setVisible(hidden)

        # Over several parts the number is a share of them, which the headline gives.
        sure = f"{min(verdict.confidence, 0.99):.0%} sure · " if verdict.confidence and len(report.parts) < 2 else ""
        self.confidence.setText(sure + self._form.replace("_", "-"))
        self.quotations.present(verdict.evidence)
        self.change.setText(change(shown.opened, report, self._form, naming) if shown.opened and not in_part else "")
        self.change.setVisible(bool(self.change.text()))

    def _show_details(self) -> None:
        self._details.setVisible(self.opener.isChecked())
        self._arrow.setPixmap(chevron(is_open=self.opener.isChecked()))


class _Opener(QPushButton):
    """A button as large as the labels that are laid out on it."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("opener")
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)

    sizeHint, minimumSizeHint = QWidget.sizeHint, QWidget.minimumSizeHint
