"""The sections of a long text or the speakers of a transcript: a chooser, and a plot of their verdicts."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from telltale import Form, Label, Part, Verdict
from telltale.wording import say
from telltale_app.gui.theme import current_theme
from telltale_app.gui.widgets import choice_box, column, plain_tip

_ROW = 22
_NAMES = 84
_WIDEST_BAR = 36


class Parts(QWidget):
    chosen = Signal(object)
    """The number of a part, or None for the whole."""

    def __init__(self) -> None:
        super().__init__()
        self._parts: Sequence[Part] = ()
        self.chooser = choice_box()
        self.chooser.setAccessibleName("Part of the text")
        self.plot = Plot()
        self.setLayout(column(self.chooser, self.plot))
        self.chooser.activated.connect(lambda index: self.chosen.emit(index - 1 if index else None))
        self.plot.clicked.connect(self._toggle)

    @property
    def current(self) -> Part | None:
        return self._parts[self.chooser.currentIndex() - 1] if self.chooser.currentIndex() > 0 else None

    def present(self, parts: Sequence[Part]) -> None:
        if [part.name for part in parts] != [part.name for part in self._parts]:
            name = self.chooser.currentText()
            self.chooser.clear()
            if parts:
                self.chooser.addItems([f"All {say(f'parts.{parts[0].kind}s')}", *(part.name for part in parts)])
                self.chooser.setCurrentText(name)
        self._parts = parts
        self.plot.present(parts, self.chooser.currentIndex() - 1)
        self.setVisible(len(parts) > 1)

    def _toggle(self, number: int) -> None:
        self.chooser.setCurrentIndex(0 if self.chooser.currentIndex() == number + 1 else number + 1)
        self.chooser.activated.emit(self.chooser.currentIndex())


class Plot(QWidget):
    """A row for each form and a bar for each part. The taller the bar, the likelier that the part sounds unreliable."""

    clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setAccessibleName("Verdicts through the text")
        self._parts: Sequence[Part] = ()
        self._current = -1
        self.setFixedHeight(_ROW * (len(Form) + 1) - 4)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def present(self, parts: Sequence[Part], current: int) -> None:
        self._parts, self._current = parts, current
        self.update()

    def column_of(self, number: int) -> QRectF:
        width = (self.width() - _NAMES) / len(self._parts)
        return QRectF(_NAMES + number * width, 0, width, self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._parts:
            return
        theme = current_theme()
        with QPainter(self) as painter:
            font = painter.font()
            font.setPointSizeF(8.5)
            painter.setFont(font)
            painter.setPen(QColor(theme.muted))
            if self._current >= 0:
                painter.fillRect(self.column_of(self._current), QColor(theme.selection))
            for line, form in enumerate(Form, 1):
                floor = line * _ROW
                painter.drawText(2, floor - 4, say(f"forms.{form}.name"))
                painter.fillRect(QRectF(_NAMES, floor, self.width() - _NAMES, 1), QColor(theme.border))
                for number, part in enumerate(self._parts):
                    verdict, place = part.verdicts[form], self.column_of(number)
                    width = min(max(place.width() - 1, place.width() * 0.7), _WIDEST_BAR)
                    height = 2 + (_ROW - 6) * _doubt(verdict)
                    bar = QRectF(place.center().x() - width / 2, floor - height, width, height)
                    colour = QColor(theme.of_label(verdict.label))
                    colour.setAlphaF(0.45 if verdict.label is Label.NONE else 1)
                    painter.fillRect(bar, colour)
            self._name_parts(painter)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (number := self._under(event)) is not None:
            QToolTip.showText(event.globalPosition().toPoint(), plain_tip(self._parts[number].name), self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (number := self._under(event)) is not None:
            self.clicked.emit(number)

    def _under(self, event: QMouseEvent) -> int | None:
        return next((n for n in range(len(self._parts)) if self.column_of(n).contains(event.position())), None)

    def _name_parts(self, painter: QPainter) -> None:
        """Under each bar if there is room, and otherwise only at the ends."""
        below, align = _ROW * len(Form) + 3, Qt.AlignmentFlag
        if self.column_of(0).width() > 50:
            names = [(self.column_of(n), align.AlignHCenter, part.name) for n, part in enumerate(self._parts)]
        else:
            whole = QRectF(_NAMES, 0, self.width() - _NAMES, self.height())
            names = [(whole, align.AlignLeft, "Start"), (whole, align.AlignRight, "End")]
        for place, side, name in names:
            fitted = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(place.width()) - 4)
            painter.drawText(place.adjusted(0, below, 0, 0), side, fitted)


def _doubt(verdict: Verdict) -> float:
    if verdict.probabilities is None:
        return float(verdict.label not in (None, Label.NONE))
    return 1 - verdict.probabilities[Label.NONE]
