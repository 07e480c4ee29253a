"""The choice of a chapter or a speaker, to which the panel then keeps."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from telltale import Chapter, Part, Report
from telltale.report import divisions
from telltale.wording import division, say
from telltale_app.gui.widgets import choice_box, column, named


class Parts(QWidget):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._parts: Sequence[Chapter | Part] = ()
        self.chooser = named(choice_box(), "Part of the text")
        self.setLayout(column(self.chooser))
        self.chooser.activated.connect(self.chosen)

    @property
    def number(self) -> int | None:
        """None for the whole."""
        return self.chooser.currentIndex() - 1 if self.chooser.currentIndex() > 0 else None

    @property
    def current(self) -> Chapter | Part | None:
        return None if self.number is None else self._parts[self.number]

    def present(self, report: Report | None) -> None:
        parts = divisions(report) if report else ()
        parts = parts if len(parts) > 1 else ()
        if [part.name for part in parts] != [part.name for part in self._parts]:
            name = self.chooser.currentText()
            self.chooser.clear()
            self.chooser.addItems(["", *(part.name for part in parts)])
            self.chooser.setCurrentText(name)
        if report and parts:
            unit = division(report)
            self.chooser.setItemText(0, say(f"parts.all.{unit}", count=len(parts), sections=len(report.parts)))
        self._parts = parts
        self.setVisible(bool(parts))

    def toggle(self, number: int) -> None:
        """Choose a part, or the whole if that part is the chosen one."""
        self.chooser.setCurrentIndex(0 if self.number == number else number + 1)
        self.chosen.emit()
