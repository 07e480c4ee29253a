"""What a manuscript leads with: its rate of tics among well-known narrators, and the chapters that stand out."""

import html

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from telltale import Chapter, Contrast, Report
from telltale.chart import COLOURS, standing_out
from telltale.engines.profile import FEWEST_FOR_A_NORM
from telltale.narrators import narrators
from telltale.wording import division, lead, say
from telltale_app.gui.panel.quotations import Quotations
from telltale_app.gui.theme import current_theme, dot
from telltale_app.gui.widgets import ElidedButton, button, column, label, plain_tip, rename, row

_LISTED_AT_FIRST = 2
_DOT = 6
_FARTHEST = 1.25  # A higher rate is drawn here, or it would squeeze the narrators into a corner.


class NarratorCard(QFrame):
    chapter_chosen = Signal(int)
    quotation_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName("The narrator")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.headline, self.place, self.yardstick = label(role="answer"), label(), Yardstick()
        self.title = label(muted=True)
        self.more = button("Show all", self._toggle, link=True)
        self.rows: list[StandOut] = []
        self._found: list[tuple[int, Chapter, Contrast]] = []
        self._lists_all = self._in_chapter = False
        self._list = column(spacing=5)
        heading = row(self.title, self.more, margins=(0, 6, 0, 0))
        heading.setStretch(0, 1)
        self.setLayout(
            column(self.headline, self.place, self.yardstick, heading, self._list, margins=(14, 10, 14, 10), spacing=4)
        )

    def present(self, report: Report, *, in_chapter: bool) -> None:
        """The report is on the whole text, or on one chapter."""
        rate, told, self._found, self._in_chapter = report.rate, lead(report), standing_out(report), in_chapter
        self.setVisible(bool(told or self._found))
        for each in (self.headline, self.place, self.yardstick):
            each.setVisible(told is not None)
        if told and rate is not None:
            self.headline.setText(told[0])
            self.place.setText(told[1])
            self.setAccessibleDescription(". ".join(told))
            self.yardstick.present(rate)
        has_norm = len(report.chapters) >= FEWEST_FOR_A_NORM
        even = say("profile.even", division=division(report)) if has_norm else ""
        self.title.setText(say("profile.standing_out") if self._found else even)
        self.title.setVisible(has_norm)
        self._fill()

    def _toggle(self) -> None:
        self._lists_all = not self._lists_all
        self._fill()

    def _fill(self) -> None:
        listed = self._found if self._lists_all else self._found[:_LISTED_AT_FIRST]
        while len(self.rows) < len(listed):
            self.rows.append(made := StandOut())
            made.chapter_chosen.connect(self.chapter_chosen)
            made.quotation_chosen.connect(self.quotation_chosen)
            self._list.addWidget(made)
        for number, each in enumerate(self.rows):
            each.setVisible(number < len(listed))
            if number < len(listed):
                each.present(*listed[number], in_chapter=self._in_chapter)
        rename(self.more, say(f"profile.{'fewer' if self._lists_all else 'more'}_of_them", count=len(self._found)))
        self.more.setVisible(len(self._found) > _LISTED_AT_FIRST)


class StandOut(QWidget):
    """A chapter with its best quotation. Once it is the chosen one, it has them all."""

    chapter_chosen = Signal(int)
    quotation_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._number = 0
        self.name, self.reason = ElidedButton("chapter"), label(role="term")
        self.name.clicked.connect(lambda: self.chapter_chosen.emit(self._number))
        self.quotations = Quotations()
        self.quotations.chosen.connect(self.quotation_chosen)
        self.setLayout(column(self.name, self.reason, self.quotations, spacing=2))

    def present(self, number: int, chapter: Chapter, contrast: Contrast, *, in_chapter: bool) -> None:
        self._number = number
        words = f"{chapter.name}: {contrast.explanation}"
        self.name.setIcon(dot(COLOURS[contrast.label]))
        self.name.set_words(words)
        self.name.setAccessibleName(words)
        self.name.setToolTip(plain_tip(words))
        self.name.setVisible(not in_chapter)
        self.reason.setText(contrast.explanation)
        self.reason.setVisible(in_chapter)
        self.quotations.present(contrast.evidence if in_chapter else contrast.evidence[:1])


class Yardstick(QWidget):
    """A line with a tick for each well-known narrator, and a dot for this one."""

    def __init__(self) -> None:
        super().__init__()
        self._rate = 0.0
        self.setAccessibleName(say("profile.yardstick"))
        books = "<br>".join(html.escape(say("profile.narrator", **each._asdict())) for each in narrators())
        self.setToolTip(f"<qt>{say('profile.yardstick')}:<br><br>{books}</qt>")
        self.setFixedHeight(34)

    def present(self, rate: float) -> None:
        self._rate = rate
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, known, level = current_theme(), narrators(), _DOT + 3
        own = min(self._rate, _FARTHEST * known[-1].rate)
        least, most = min(known[0].rate, own), max(known[-1].rate, own)

        def x_of(rate: float) -> float:
            return _DOT + (rate - least) / (most - least) * (self.width() - 2 * _DOT)

        with QPainter(self) as painter:
            font = painter.font()
            font.setPointSizeF(8.5)
            painter.setFont(font)
            painter.setPen(QColor(theme.muted))
            painter.fillRect(QRectF(0, level - 1, self.width(), 2), QColor(theme.border))
            for each in known:
                painter.fillRect(QRectF(round(x_of(each.rate)), level - 5, 1, 10), QColor(theme.muted))
            # The two ends are named as near their ticks as they can be without meeting.
            first, last = (painter.fontMetrics().horizontalAdvance(known[end].title) for end in (0, -1))
            right = max(x_of(known[-1].rate) + _DOT, first + last + 12)
            left = min(x_of(known[0].rate) - _DOT, right - first - last - 12)
            names = QRectF(left, 0, right - left, self.height())
            for each, side in ((known[0], Qt.AlignmentFlag.AlignLeft), (known[-1], Qt.AlignmentFlag.AlignRight)):
                painter.drawText(names, side | Qt.AlignmentFlag.AlignBottom, each.title)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.page))
            painter.setBrush(QColor(theme.accent))
            painter.drawEllipse(QPointF(x_of(own), level), _DOT, _DOT)
