"""The bars above and below the text: the commonest commands, and the counts and progress."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QProgressBar, QSizePolicy, QStatusBar, QToolBar, QWidget

from telltale.wording import density, say
from telltale_app.gui.checker import Checker, ShownReport
from telltale_app.gui.menus import KINDS, Menus
from telltale_app.gui.widgets import announce, button, choice_box, holding, label, menu_button, named, row


class Toolbar(QToolBar):
    """One row, or two in a narrow window."""

    def __init__(self, menus: Menus, checker: Checker, deep_read: QWidget) -> None:
        super().__init__(movable=False)
        self.setAccessibleName("Toolbar")
        self._checker = checker
        self.kind = named(choice_box(), "Kind of writing")
        self.kind.setToolTip(say("window.kind.tip"))
        self.kind.setMinimumContentsLength(16)
        self.kind.addItems([say(f"kinds.{kind}.name" if kind else "window.kind.detect") for kind in KINDS])
        self.kind.activated.connect(lambda index: checker.decide(replace(checker.decisions, kind=KINDS[index])))
        checker.changed.connect(self._show_kind)
        checker.decided.connect(self._show_kind)

        files = row(
            button("Open", menus.open.trigger), button("Save", menus.save.trigger), menu_button("Export", menus.export)
        )
        self._halves = row(files, self.kind, None, spacing=22), row(deep_read, None)
        self._both = row(*self._halves)
        self._both.setStretch(0, 1)
        self._both.setSizeConstraints(
            QLayout.SizeConstraint.SetNoConstraint, QLayout.SizeConstraint.SetDefaultConstraint
        )
        contents = holding(self._both)
        contents.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.addWidget(contents)

    def resizeEvent(self, event: QResizeEvent) -> None:
        fits = sum(half.sizeHint().width() for half in self._halves) + 40 < self.width()
        self._both.setDirection(QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom)

    def _show_kind(self) -> None:
        chosen, shown = self._checker.decisions.kind, self._checker.shown
        detected = shown.view.report.kind if shown and not chosen else None
        name = (
            say("window.kind.detected", name=say(f"kinds.{detected}.name")) if detected else say("window.kind.detect")
        )
        self.kind.setItemText(0, name)
        self.kind.setCurrentIndex(KINDS.index(chosen))


class StatusBar(QStatusBar):
    stopped = Signal()
    dismissals_wanted = Signal()
    undo_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self.counts = label(wrap=False, muted=True)
        self.counts.setIndent(8)
        self.dismissed = button("Kept and ignored marks", self.dismissals_wanted.emit, quiet=True)
        self.news = label(wrap=False)
        self.news.setMinimumWidth(1)  # Or long news would widen the window.
        self.undo = button("Undo", self.undo_wanted.emit, link=True)
        self.progress = named(QProgressBar(textVisible=False), "Progress of the check")
        self.progress.setFixedWidth(120)
        self.stop = button("Stop", self.stopped.emit, quiet=True)
        left = row(self.counts, self.dismissed, None, self.news, self.undo, margins=(0, 0, 8, 0), spacing=8)
        self.addWidget(holding(left), stretch=1)
        self.addPermanentWidget(self.progress)
        self.addPermanentWidget(self.stop)
        self.setMinimumHeight(self.stop.sizeHint().height() + 6)
        self.present(None)
        self.show_progress(1)
        self.tell()

    def present(self, shown: ShownReport | None) -> None:
        self.counts.setText(_counts(shown) if shown else "")
        hidden = {"kept": shown.view.kept, "ignored": shown.view.ignored} if shown else {}
        self.dismissed.setText(", ".join(f"{count:,} {how}" for how, count in hidden.items() if count))
        self.dismissed.setVisible(any(hidden.values()))

    def tell(self, news: str = "", can_undo: bool = False) -> None:
        """Say what was just done. It stays until the next edit."""
        if news or self.news.text():
            announce(self.news, news)
        self.undo.setVisible(can_undo)

    def show_progress(self, share: float) -> None:
        self.progress.setValue(round(100 * share))
        self.progress.setVisible(share < 1)
        self.stop.setVisible(share < 1)


def _counts(shown: ShownReport) -> str:
    """The answer counts the marks of a graded text, and a second count of its tics would only puzzle."""
    counts = density(shown.view.report, shown.share)
    return counts.partition(" · ")[0] if shown.is_graded else counts
