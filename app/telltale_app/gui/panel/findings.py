"""The list of findings, with a count and a filter for each kind."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QListView, QPushButton, QWidget

from telltale import Finding, Tic
from telltale.wording import quoted, say
from telltale_app.gui.theme import SWATCH, swatch
from telltale_app.gui.widgets import column, label, named, restyle

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_FILTERS_IN_A_ROW = 4


class FindingList(QWidget):
    chosen = Signal(object, bool)
    """A Finding, and whether the keyboard should follow it into the text."""
    filtered = Signal(object)
    """The kinds of tic not to show."""

    def __init__(self) -> None:
        super().__init__()
        self.heading = label(wrap=False, role="eyebrow")
        self.filters = {tic: QPushButton(self) for tic in Tic}
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self._model = _FindingRows(self)
        self.list = named(QListView(uniformItemSizes=True), "Findings")
        self.list.setIconSize(SWATCH)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setModel(self._model)
        self.list.setMinimumHeight(64)
        self._nothing = label(say("window.no_findings"), muted=True)
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = column(self.heading, self._grid, self.list, self._nothing, margins=(12, 8, 12, 10))
        layout.setStretchFactor(self.list, 1)
        layout.setStretchFactor(self._nothing, 1)
        self.setLayout(layout)

        for each in self.filters.values():
            each.setObjectName("filter")
            each.setCheckable(True)
            each.setToolTip("Show or hide this kind")
            each.setIconSize(SWATCH * 0.8)
            each.clicked.connect(self._filter)
        self.list.clicked.connect(lambda index: self._choose(index, focus=False))
        self.list.activated.connect(lambda index: self._choose(index, focus=True))
        self.list.selectionModel().currentChanged.connect(self._browse)

    def present(self, findings: Sequence[Finding], filtered: frozenset[Tic]) -> None:
        counts, icons = Counter(finding.tic for finding in findings), {tic: swatch(tic) for tic in Tic}
        self.heading.setText(f"FINDINGS  {len(findings):,}" if findings else "FINDINGS")
        for tic, each in self.filters.items():
            self._grid.removeWidget(each)
            each.setText(f"{say(f'marks.{tic}.short')} {counts[tic]:,}")
            each.setAccessibleName(f"Show {say(f'marks.{tic}.many')}: {counts[tic]}")
            each.setIcon(icons[tic])
            each.setChecked(tic not in filtered)
            restyle(each, muted=tic in filtered)
            each.setVisible(tic in counts)
        for place, tic in enumerate(tic for tic in Tic if tic in counts):
            self._grid.addWidget(self.filters[tic], *divmod(place, _FILTERS_IN_A_ROW))
        for place in range(_FILTERS_IN_A_ROW):
            self._grid.setColumnStretch(place, 1)
        scrolled = self.list.verticalScrollBar().value()
        self._model.fill([finding for finding in findings if finding.tic not in filtered], icons)
        self.list.verticalScrollBar().setValue(scrolled)
        self.list.setVisible(bool(findings))
        self._nothing.setVisible(not findings)

    def _filter(self) -> None:
        self.filtered.emit(frozenset(tic for tic, each in self.filters.items() if not each.isChecked()))

    def _browse(self, current: QModelIndex, previous: QModelIndex) -> None:
        if previous.isValid():  # Otherwise the list has only just got the focus, and the writer has chosen nothing.
            self._choose(current, focus=False)

    def _choose(self, index: QModelIndex, *, focus: bool) -> None:
        if index.isValid():
            self.chosen.emit(self._model.findings[index.row()], focus)


class _FindingRows(QAbstractListModel):
    findings: Sequence[Finding] = ()

    def fill(self, findings: Sequence[Finding], icons: dict[Tic, QIcon]) -> None:
        self.beginResetModel()
        self.findings, self._icons = findings, icons
        self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self.findings)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        finding = self.findings[index.row()]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return f"{say(f'marks.{finding.tic}.name')}   {quoted(finding.quote)}"
            case Qt.ItemDataRole.DecorationRole:
                return self._icons[finding.tic]
            case Qt.ItemDataRole.AccessibleDescriptionRole:
                return finding.explanation
        return None
