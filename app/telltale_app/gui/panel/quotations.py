"""The evidence for a verdict or a chapter, each a click from its place."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from telltale import Quotation
from telltale.engines.verdicts import MOST_QUOTATIONS
from telltale.wording import quoted
from telltale_app.gui.widgets import ElidedButton, column, row


class Quotations(QWidget):
    chosen = Signal(object)

    def __init__(self, *, side_by_side: bool = False) -> None:
        super().__init__()
        self._evidence: Sequence[Quotation] = ()
        self.buttons = [self._button(number) for number in range(MOST_QUOTATIONS)]
        self.setLayout((row if side_by_side else column)(*self.buttons, spacing=3))

    def present(self, evidence: Sequence[Quotation]) -> None:
        self._evidence = evidence
        self.setVisible(bool(evidence))
        for number, each in enumerate(self.buttons):
            each.setVisible(number < len(evidence))
            if number < len(evidence):
                each.set_words(quoted(evidence[number].quote))
                each.setAccessibleName(f"Select {quoted(evidence[number].quote)}")

    def _button(self, number: int) -> ElidedButton:
        made = ElidedButton("quotation")
        made.setToolTip("Select this in the text")
        made.clicked.connect(lambda: self.chosen.emit(self._evidence[number]))
        return made
