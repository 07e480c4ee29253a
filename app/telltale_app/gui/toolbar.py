"""The row of the commonest commands."""

from PySide6.QtWidgets import QPushButton, QToolBar, QWidget

from telltale import Kind
from telltale.wording import say
from telltale_app.gui.layout import row
from telltale_app.gui.menus import Menus
from telltale_app.gui.state.preferences import PreferenceStore
from telltale_app.gui.widgets import button, choice_box, label

_KINDS = (None, *Kind)


class Toolbar(QToolBar):
    def __init__(self, menus: Menus, store: PreferenceStore, deep_read: QWidget) -> None:
        super().__init__(movable=False)
        self.setAccessibleName("Toolbar")
        export = QPushButton("Export")
        export.setAccessibleName("Export")
        export.setProperty("menu", True)
        export.setMenu(menus.export)
        self.kind = choice_box()
        self.kind.setAccessibleName("Kind of writing")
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
