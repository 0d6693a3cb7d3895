"""A validation table on screen."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt
from PySide6.QtGui import QImage

from analyst_app.ui import theme
from analyst_app.ui.widgets.table import ROOT, Index, PlainTable
from analyst_app.ui.widgets.text import tooltip
from analyst_app.workflows.validation.tables import ResultTable, cell_text

Decorate = Callable[[int, int], QImage | None]
"""What to draw beside the text of the cell at (row, column)."""

_Role = Qt.ItemDataRole
_WIDEST_COLUMN = 200


class _Model(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table = ResultTable("", (), ())
        self.decorate: Decorate | None = None

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.header)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        cell = self.table.rows[index.row()][index.column()]
        if role == _Role.DisplayRole:
            return cell_text(cell)
        if role == _Role.ToolTipRole and isinstance(cell, str):
            return tooltip(cell)
        if role == _Role.DecorationRole and self.decorate:
            return self.decorate(index.row(), index.column())
        return self._alignment(index.column()) if role == _Role.TextAlignmentRole else None

    def headerData(self, section: int, side: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if side == Qt.Orientation.Vertical or section >= len(self.table.header):
            return None
        if role == _Role.TextAlignmentRole:
            return self._alignment(section)
        return self.table.header[section] if role == _Role.DisplayRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        rows = self.table.rows[:20]
        is_text = not rows or any(isinstance(row[column], str) for row in rows)
        side = Qt.AlignmentFlag.AlignLeft if is_text else Qt.AlignmentFlag.AlignRight
        return side | Qt.AlignmentFlag.AlignVCenter


class TableView(PlainTable):
    def __init__(self, row_height: int) -> None:
        super().__init__(row_height)
        self._model = _Model(self)
        self.setModel(self._model)
        self.setFont(theme.font(12))
        self.setStyleSheet("QHeaderView::section { padding: 5px 3px; font-size: 12px; }")
        self.horizontalHeader().setResizeContentsPrecision(50)

    def show_table(self, table: ResultTable, decorate: Decorate | None = None) -> None:
        self._model.beginResetModel()
        self._model.table, self._model.decorate = table, decorate
        self._model.endResetModel()
        self.setAccessibleName(table.title)
        self.resizeColumnsToContents()
        for column in range(len(table.header)):
            self.setColumnWidth(column, min(self.columnWidth(column) + 4, _WIDEST_COLUMN))

    def full_width(self) -> int:
        """The width at which no column is cut off."""
        return self.horizontalHeader().length() + self.verticalScrollBar().sizeHint().width()
