"""Every command, with its shortcut."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from telltale import Kind
from telltale.wording import quoted, say
from telltale_app.gui.checker import Checker
from telltale_app.gui.dialogs.guide import show_about, show_guide
from telltale_app.gui.dialogs.lists import PhrasesDialog
from telltale_app.gui.files import FileCommands
from telltale_app.gui.mark_commands import MarkCommands
from telltale_app.gui.page.page import EditorPage
from telltale_app.gui.state.manuscript import ExportFormat
from telltale_app.gui.state.preferences import Appearance, PreferenceStore
from telltale_app.gui.widgets import literal

KINDS = (None, *Kind)
"""None has the kind detected."""

_Key = QKeySequence.StandardKey
_ZOOM_STEPS = range(-4, 20)


class Menus:
    def __init__(
        self,
        window: QMainWindow,
        page: EditorPage,
        files: FileCommands,
        marks: MarkCommands,
        checker: Checker,
        store: PreferenceStore,
    ) -> None:
        self._window, self._page, self._store = window, page, store
        bar = window.menuBar()
        self._file(bar.addMenu("&File"), files)
        self._edit(bar.addMenu("&Edit"), marks)
        self._check(bar.addMenu("&Check"), marks, checker)
        self._view(bar.addMenu("&View"))
        self._help(bar.addMenu("&Help"))

    def _file(self, menu: QMenu, files: FileCommands) -> None:
        _add(menu, "&New", files.new, _Key.New)
        self.open = _add(menu, "&Open…", files.browse, _Key.Open)
        recent, drafts = menu.addMenu("Open &recent"), menu.addMenu("Recovered &drafts")
        menu.addSeparator()
        self.save = _add(menu, "&Save", files.save, _Key.Save)
        _add(menu, "Save &as plain text…", files.save_as, "Ctrl+Shift+S")
        corrected = _add(menu, "Save a &corrected copy…", files.save_corrected_copy)
        self.export = menu.addMenu("&Export")
        for export in ExportFormat:
            _add(self.export, export.command, partial(files.export, export))
        menu.addSeparator()
        _add(menu, "&Quit", self._window.close, "Ctrl+Q")

        def bring_up_to_date() -> None:
            corrected.setEnabled(files.manuscript.document.original_docx is not None)
            recent.clear()
            for name in self._store.now.recent_files:
                _add(recent, literal(name), partial(files.open, Path(name)))
            recent.setEnabled(not recent.isEmpty())
            drafts.clear()
            for orphan, draft in files.orphans().items():
                name = f"{Path(draft.path or 'Untitled').name}: {quoted(draft.text[:200])}"
                _add(drafts, literal(name), partial(files.recover, orphan, draft))
            drafts.setEnabled(not drafts.isEmpty())

        menu.aboutToShow.connect(bring_up_to_date)

    def _edit(self, menu: QMenu, marks: MarkCommands) -> None:
        editor, find = self._page.editor, self._page.find_bar
        _add(menu, "&Undo", marks.undo, _Key.Undo)
        _add(menu, "&Redo", editor.redo, _Key.Redo)
        menu.addSeparator()
        _add(menu, "Cu&t", editor.cut, _Key.Cut)
        _add(menu, "&Copy", editor.copy, _Key.Copy)
        _add(menu, "Copy the &whole text", marks.copy_all, "Ctrl+Shift+C")
        _add(menu, "&Paste", editor.paste, _Key.Paste)
        _add(menu, "Select &all", editor.selectAll, _Key.SelectAll)
        menu.addSeparator()
        _add(menu, "&Find and replace…", find.open, "Ctrl+F", "Ctrl+H")
        _add(menu, "Find &next", partial(find.go, forward=True), _Key.FindNext)
        _add(menu, "Find pre&vious", partial(find.go, forward=False), _Key.FindPrevious)

    def _check(self, menu: QMenu, marks: MarkCommands, checker: Checker) -> None:
        window = self._window
        _add(menu, "&Next mark", partial(self._page.step, forward=True), "F8")
        _add(menu, "&Previous mark", partial(self._page.step, forward=False), "Shift+F8")
        _add(menu, "&Explain this mark", self._page.explain, "Ctrl+.")
        _add(menu, "Review &all fixes…", marks.review_all, "Ctrl+Shift+R")
        menu.addSeparator()
        _add(menu, "Check the &selection alone", checker.check_selection, "Ctrl+E")
        _add(menu, "Check the &whole text", checker.check_whole, "F5")
        _add(menu, "S&top checking", checker.stop, "Shift+F5")
        menu.addActions(self._window.actions())
        menu.addSeparator()
        self._default_kind(menu.addMenu("Kin&d for new texts"))
        _add(menu, "&Kept and ignored…", marks.show_dismissals)
        _add(menu, "&Your own phrases…", lambda: PhrasesDialog(window, self._store).present())

    def _default_kind(self, menu: QMenu) -> None:
        group = QActionGroup(menu)
        for kind in KINDS:
            name = say(f"kinds.{kind}.name" if kind else "window.kind.detect")
            group.addAction(_add(menu, name, partial(self._store.change, kind=kind))).setCheckable(True)
        menu.aboutToShow.connect(lambda: group.actions()[KINDS.index(self._store.now.kind)].setChecked(True))

    def _view(self, menu: QMenu) -> None:
        store = self._store
        _add(menu, "Zoom &in", lambda: self._zoom(store.now.zoom + 1), _Key.ZoomIn, "Ctrl+=")
        _add(menu, "Zoom &out", lambda: self._zoom(store.now.zoom - 1), _Key.ZoomOut)
        _add(menu, "&Actual size", lambda: self._zoom(0), "Ctrl+0")
        menu.addSeparator()
        appearances = QActionGroup(menu)
        for appearance, name in zip(Appearance, ("&Follow the system", "&Light", "&Dark"), strict=True):
            action = appearances.addAction(_add(menu, name, partial(store.change, appearance=appearance)))
            action.setCheckable(True)
        menu.addSeparator()
        names = _add(menu, "The paper’s &names for personas", lambda: store.change(paper_names=names.isChecked()))
        names.setCheckable(True)
        profile = _add(menu, "The &profile of a long text", lambda: self._page.profile.allow(profile.isChecked()))
        profile.setCheckable(True)
        profile.setChecked(True)

        def bring_up_to_date() -> None:
            appearances.actions()[list(Appearance).index(store.now.appearance)].setChecked(True)
            names.setChecked(store.now.paper_names)

        menu.aboutToShow.connect(bring_up_to_date)

    def _help(self, menu: QMenu) -> None:
        _add(menu, "&Guide", partial(show_guide, self._window), "F1")
        _add(menu, "&About Telltale", partial(show_about, self._window))

    def _zoom(self, steps: int) -> None:
        if steps in _ZOOM_STEPS:
            self._store.change(zoom=steps)


def _add(menu: QMenu, name: str, act: Callable[[], object], *keys: str | QKeySequence.StandardKey) -> QAction:
    action = menu.addAction(name)
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.triggered.connect(lambda: act())
    return action
