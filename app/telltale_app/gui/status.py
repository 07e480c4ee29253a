"""The foot of the window: counts, and the progress of a long analysis."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QStatusBar

from telltale.wording import density
from telltale_app.gui.state.review import Shown
from telltale_app.gui.widgets import button, label


class Status(QStatusBar):
    stopped = Signal()
    dismissals_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self.counts = label(wrap=False, muted=True)
        self.counts.setIndent(8)
        self.dismissed = button("Dismissed findings", self.dismissals_wanted.emit, quiet=True)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Progress of the check")
        self.progress.setFixedWidth(160)
        self.stop = button("Stop", self.stopped.emit, quiet=True)
        self.addWidget(self.counts)
        self.addWidget(self.dismissed)
        self.addPermanentWidget(self.progress)
        self.addPermanentWidget(self.stop)
        self.setMinimumHeight(self.stop.sizeHint().height() + 6)
        self.present(None)
        self.show_progress(1)

    def present(self, shown: Shown | None) -> None:
        self.counts.setText(density(shown.view.report, shown.share) if shown else "")
        self.dismissed.setText(f"{shown.view.findings} dismissed" if shown else "")
        self.dismissed.setVisible(shown is not None and shown.view.findings > 0)

    def show_progress(self, share: float) -> None:
        self.progress.setValue(round(100 * share))
        self.progress.setVisible(share < 1)
        self.stop.setVisible(share < 1)
