"""A read-only table of text, for previews, skipped files and the log."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from analyst_app.ui.widgets.text import tooltip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class _Rows(QAbstractTableModel):
    def __init__(self, header: Sequence[str], parent: QObject) -> None:
        super().__init__(parent)
        self.header = header
        self.items: Sequence[Any] = ()
        self.cells: Callable[[Any], Sequence[str]] = tuple

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.items)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.header)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        wanted = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.header[section] if wanted else None

    def data(self, index: Index, role: int = 0) -> str | None:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self.cells(self.items[index.row()])[index.column()][:2000]
        return text if role == Qt.ItemDataRole.DisplayRole else tooltip(text)


class TextTable(QTableView):
    """Cells are worded only when they come into sight."""

    def __init__(self, name: str, widths: dict[str, int]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._rows = _Rows(list(widths), self)
        self.setModel(self._rows)
        for place, width in enumerate(widths.values()):
            self.setColumnWidth(place, width)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(26)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setStyleSheet("QTableView::item { padding: 0 5px; }")

    def show_rows(self, items: Sequence[Any], cells: Callable[[Any], Sequence[str]]) -> None:
        self._rows.beginResetModel()
        self._rows.items, self._rows.cells = items, cells
        self._rows.endResetModel()
