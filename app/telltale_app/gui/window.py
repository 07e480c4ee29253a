"""The main window. It joins the parts, and leaves the decisions to them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter

from telltale import Fact, Quotation
from telltale.dismissals import Scope
from telltale_app.gui.bars import StatusBar, Toolbar
from telltale_app.gui.checker import Checker, ShownReport
from telltale_app.gui.deep_read.bar import DeepReadBar
from telltale_app.gui.editor import local_paths
from telltale_app.gui.files import FileCommands
from telltale_app.gui.mark_commands import MarkCommands
from telltale_app.gui.menus import Menus
from telltale_app.gui.page.page import EditorPage
from telltale_app.gui.panel.panel import Panel
from telltale_app.gui.state.preferences import Appearance, Preferences, PreferenceStore
from telltale_app.gui.theme import apply_theme, system_is_dark

_SIZE = QSize(1280, 860)
_PANEL_WIDTH = 440


class MainWindow(QMainWindow):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.store = PreferenceStore(folder)
        self.page, self.panel, self.status = EditorPage(), Panel(), StatusBar()
        self.editor = self.page.editor
        self.checker = Checker(self.editor, self.store)
        self.files = FileCommands(self, self.editor, self.checker, self.store, folder)
        self.deep_read = DeepReadBar(folder, self.checker.subject, self.checker.live, self)
        self.marks = MarkCommands(self.page, self.checker, self.store, self.deep_read)
        self.addAction(self.deep_read.read_action)
        self.menus = Menus(self, self.page, self.files, self.marks, self.checker, self.store)
        self.toolbar = Toolbar(self.menus, self.checker, self.deep_read)
        self._apply_theme()
        self._lay_out()
        self._connect()
        self.store.refresh()
        self.editor.setFocus()

    def start(self, file: Path | None) -> None:
        """What can wait until the window is on screen."""
        self.checker.warm_up()
        self.files.start(file)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.store.refresh()
            self.deep_read.refresh()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.let_go())
        if event.isAccepted():
            self.files.close()
            self.deep_read.shutdown()
            self.checker.stop()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_paths(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self.editor.files_dropped.emit(local_paths(event.mimeData()))

    def _lay_out(self) -> None:
        splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        splitter.addWidget(self.page)
        splitter.addWidget(self.panel)
        splitter.setStretchFactor(0, 2)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([_SIZE.width() - _PANEL_WIDTH, _PANEL_WIDTH])
        self.setCentralWidget(splitter)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # Qt's would offer to hide the toolbar.
        self.resize(_SIZE.boundedTo(self.screen().availableSize() * 0.95))

    def _connect(self) -> None:
        panel, checker, files, marks, deep_read = self.panel, self.checker, self.files, self.marks, self.deep_read
        for news in (self.store.failed, checker.noted, files.noted, deep_read.noted, marks.noted):
            news.connect(self.page.banner.say)
        self.store.changed.connect(self._follow_preferences)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)

        # Queued, so that the program that the file is dragged from need not wait for a question.
        self.editor.files_dropped.connect(files.open_dropped, Qt.ConnectionType.QueuedConnection)
        self.editor.loaded.connect(deep_read.stop)
        self.editor.edited.connect(self.status.tell)
        marks.done.connect(self.status.tell)

        checker.changed.connect(self._show)
        checker.progressed.connect(self.status.show_progress)
        checker.kind_changed.connect(deep_read.stop)
        self.status.stopped.connect(checker.stop)
        self.status.dismissals_wanted.connect(marks.show_dismissals)
        self.status.undo_wanted.connect(marks.undo)

        panel.welcome.sample_chosen.connect(files.open_sample)
        panel.welcome.open_wanted.connect(files.browse)
        panel.whole_wanted.connect(checker.check_whole)
        panel.answer.review_wanted.connect(marks.review_all)
        panel.answer.copy_wanted.connect(marks.copy_all)
        for priority in panel.answer.priorities:
            priority.chosen.connect(marks.show)
            priority.fix_wanted.connect(marks.fix)
            priority.kept.connect(partial(marks.dismiss, Scope.FINDING))
        panel.parts.chosen.connect(self._go_to_part)
        self.page.profile.clicked.connect(panel.parts.toggle)
        panel.narrator.quotation_chosen.connect(self._reveal)
        for verdict in panel.verdicts.values():
            verdict.quotations.chosen.connect(self._reveal)
            verdict.dismissed.connect(marks.dismiss_verdict)
            verdict.restore_wanted.connect(marks.show_dismissals)
        panel.marks.chosen.connect(marks.show)
        panel.strengths.chosen.connect(self._reveal)
        panel.facts.chosen.connect(self._reveal)
        panel.filtered.connect(checker.filter)

        deep_read.reported.connect(checker.take_deep_read)
        deep_read.failed.connect(checker.fail_deep_read)
        deep_read.cleared.connect(checker.drop_deep_read)

    def _show(self, shown: ShownReport | None) -> None:
        self.page.present(shown)
        self.panel.present(shown)
        self.page.profile.point_at(self.panel.parts.number)
        self.status.present(shown)

    def _reveal(self, quotation: Quotation | Fact, focus: bool = True) -> None:
        if shown := self.checker.shown:
            self.editor.select_words(shown.offsets.to_qt(quotation.start), quotation.quote)
        if focus:
            self.editor.setFocus()

    def _go_to_part(self) -> None:
        self.page.profile.point_at(self.panel.parts.number)
        if (shown := self.checker.shown) and (part := self.panel.parts.current):
            self.editor.scroll_to(shown.offsets.to_qt(part.ranges[0][0]))

    def _follow_preferences(self, before: Preferences) -> None:
        now = self.store.now
        if now.zoom != before.zoom:
            self.editor.set_zoom(now.zoom)
        if now.appearance != before.appearance:
            self._apply_theme()

    def _apply_theme(self) -> None:
        wanted = self.store.now.appearance
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        apply_theme(app, dark=system_is_dark() if wanted is Appearance.SYSTEM else wanted is Appearance.DARK)
        self.editor.set_zoom(self.store.now.zoom)  # A new style sheet brings back the font that Qt first saw.
        self.checker.refresh()
