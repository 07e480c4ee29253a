"""The narrator from start to end, under the text: a lane for each form, and a column for each chapter or speaker."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from telltale import Form, Kind
from telltale.chart import COLOURS, Chart
from telltale.engines.profile import FEWEST_FOR_A_NORM
from telltale.wording import say
from telltale_app.gui.checker import ShownReport
from telltale_app.gui.theme import Theme, current_theme
from telltale_app.gui.widgets import plain_tip

MARGIN = 24
_TITLE, _LANE, _AXIS = 21, 30, 17
_SWATCH = 8
_Align = Qt.AlignmentFlag


class Profile(QWidget):
    clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._chart: Chart | None = None
        self._naming: Kind | None = None
        self._current: int | None = None
        self._is_due, self._is_allowed = False, True
        self.setAccessibleName(say("profile.title"))
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(4 + len(Form) * (_TITLE + _LANE) + _AXIS)
        self.hide()

    def present(self, shown: ShownReport | None) -> None:
        was_due, self._is_due = self._is_due, False
        if shown:
            report = shown.view.report
            # The rules alone find only some of the tics, and would draw too calm a narrator.
            self._chart, self._naming = Chart(report) if shown.share else None, shown.persona_naming
            has_shape = len(report.chapters) >= FEWEST_FOR_A_NORM if report.chapters else len(report.parts) > 1
            self._is_due = has_shape or (was_due and shown.share < 1)  # The text must not jump as it is read.
        self.allow(self._is_allowed)

    def allow(self, is_allowed: bool) -> None:
        self._is_allowed = is_allowed
        self.setVisible(self._is_due and is_allowed)
        self.update()

    def point_at(self, number: int | None) -> None:
        self._current = number
        self.update()

    def column_of(self, number: int) -> QRectF:
        assert self._chart
        column, width = self._chart.columns[number], self.width() - 2 * MARGIN
        left, right = (MARGIN + round(each * width) for each in (column.left, column.right))
        return QRectF(left, 0, max(right - left, 1), self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = current_theme()
        with QPainter(self) as painter:
            painter.fillRect(0, 0, self.width(), 1, QColor(theme.border))
            if chart := self._chart:
                font = painter.font()
                font.setPointSizeF(8.5)
                painter.setFont(font)
                for number, form in enumerate(Form):
                    lane = QRectF(MARGIN, 4 + _TITLE + number * (_TITLE + _LANE), self.width() - 2 * MARGIN, _LANE)
                    self._paint_title(painter, chart, form, lane.adjusted(0, -_TITLE, 0, -_LANE - 2), theme)
                    self._paint_lane(painter, chart, form, lane, theme)
                self._paint_axis(painter, chart, theme)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._chart and (number := self._under(event)) is not None:
            words = self._chart.columns[number].describe(self._naming)
            QToolTip.showText(event.globalPosition().toPoint(), plain_tip(words), self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (number := self._under(event)) is not None:
            self.clicked.emit(number)

    def _under(self, event: QMouseEvent) -> int | None:
        numbers = range(len(self._chart.columns) if self._chart else 0)
        return next((each for each in numbers if self.column_of(each).contains(event.position())), None)

    def _paint_title(self, painter: QPainter, chart: Chart, form: Form, line: QRectF, theme: Theme) -> None:
        """The form's name at the left and its legend at the right. Where both do not fit, the legend says more."""
        advance, name = painter.fontMetrics().horizontalAdvance, say(f"forms.{form}.name")
        painter.setPen(QColor(theme.muted))
        for colour, words in reversed(chart.legend(form, self._naming)):
            painter.drawText(line, _Align.AlignRight | _Align.AlignBottom, words)
            left = line.right() - advance(words) - _SWATCH - 3
            painter.fillRect(QRectF(left, line.bottom() - _SWATCH - 3, _SWATCH, _SWATCH), QColor(colour))
            line.setRight(left - 8)
        if advance(name) <= line.width():
            painter.setPen(QColor(theme.text))
            painter.drawText(line, _Align.AlignLeft | _Align.AlignBottom, name)

    def _paint_lane(self, painter: QPainter, chart: Chart, form: Form, lane: QRectF, theme: Theme) -> None:
        painter.fillRect(lane, QColor(theme.window))
        for number, column in enumerate(chart.columns):
            place = self.column_of(number)
            width = place.width() - (place.width() > 3)
            if number == self._current:
                painter.fillRect(QRectF(place.left(), lane.top(), width, _LANE), QColor(theme.raised))
            painter.setOpacity(1 if self._current in (None, number) else 0.45)
            for bar in chart.bars(column, form):
                top, bottom = (lane.bottom() - round(each * _LANE) for each in (bar.bottom + bar.height, bar.bottom))
                if top < bottom:
                    painter.fillRect(QRectF(place.left(), top, width, bottom - top), QColor(COLOURS[bar.label]))
            painter.setOpacity(1)

    def _paint_axis(self, painter: QPainter, chart: Chart, theme: Theme) -> None:
        advance = painter.fontMetrics().horizontalAdvance
        places = [
            self.column_of(each).adjusted(0, self.height() - _AXIS + 2, 0, 0) for each in range(len(chart.columns))
        ]
        are_named = all(
            advance(each.name) + 20 < place.width() for each, place in zip(chart.columns, places, strict=True)
        )
        for column, place in zip(chart.columns, places, strict=True):
            *wanted, least = column.captions if are_named else column.captions[1:]
            words = next((each for each in wanted if advance(each) + 4 < place.width()), least)
            painter.setPen(QColor(theme.text if column.contrast else theme.muted))
            painter.drawText(place, _Align.AlignHCenter | Qt.TextFlag.TextDontClip, words)
