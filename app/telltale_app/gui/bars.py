"""The bars above and below the text: the commonest commands, and the counts and progress."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QPushButton, QStatusBar, QToolBar, QWidget

from telltale import Kind
from telltale.wording import density, say
from telltale_app.gui.checker import ShownReport
from telltale_app.gui.menus import Menus
from telltale_app.gui.state.preferences import PreferenceStore
from telltale_app.gui.widgets import button, choice_box, label, named, row

_KINDS = (None, *Kind)


class Toolbar(QToolBar):
    def __init__(self, menus: Menus, store: PreferenceStore, deep_read: QWidget) -> None:
        super().__init__(movable=False)
        self.setAccessibleName("Toolbar")
        export = named(QPushButton("Export"), "Export")
        export.setProperty("menu", True)
        export.setMenu(menus.export)
        self.kind = named(choice_box(), "Kind of writing")
        self.kind.setMinimumContentsLength(12)
        self.kind.addItems([say(f"kinds.{kind}.name") if kind else "Anything" for kind in _KINDS])
        self.kind.activated.connect(lambda index: store.change(kind=_KINDS[index]))
        self._store = store
        self._show_kind()
        store.changed.connect(self._show_kind)

        files = row(button("Open", menus.open.trigger), button("Save", menus.save.trigger), export)
        writing = row(label("Writing:", wrap=False, muted=True), self.kind, spacing=8)
        contents = QWidget()
        contents.setLayout(row(files, writing, None, deep_read, spacing=22))
        self.addWidget(contents)

    def _show_kind(self) -> None:
        self.kind.setCurrentIndex(_KINDS.index(self._store.now.kind))


class StatusBar(QStatusBar):
    stopped = Signal()
    dismissals_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self.counts = label(wrap=False, muted=True)
        self.counts.setIndent(8)
        self.dismissed = button("Dismissed findings", self.dismissals_wanted.emit, quiet=True)
        self.progress = named(QProgressBar(textVisible=False), "Progress of the check")
        self.progress.setFixedWidth(160)
        self.stop = button("Stop", self.stopped.emit, quiet=True)
        self.addWidget(self.counts)
        self.addWidget(self.dismissed)
        self.addPermanentWidget(self.progress)
        self.addPermanentWidget(self.stop)
        self.setMinimumHeight(self.stop.sizeHint().height() + 6)
        self.present(None)
        self.show_progress(1)

    def present(self, shown: ShownReport | None) -> None:
        self.counts.setText(density(shown.view.report, shown.share) if shown else "")
        self.dismissed.setText(f"{shown.view.findings} dismissed" if shown else "")
        self.dismissed.setVisible(shown is not None and shown.view.findings > 0)

    def show_progress(self, share: float) -> None:
        self.progress.setValue(round(100 * share))
        self.progress.setVisible(share < 1)
        self.stop.setVisible(share < 1)
