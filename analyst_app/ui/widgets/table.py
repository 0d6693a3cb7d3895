"""A read-only table of plain text, whose rows are worded only when they come into sight."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QIcon, QImage
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from analyst_app.ui.widgets.images import photo_icon
from analyst_app.ui.widgets.text import tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_LONGEST_CELL = 2000


class PlainTable(QTableView):
    """The look of every table: striped rows of one line, which Tab leaves."""

    def __init__(self, row_height: int = 28) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.horizontalHeader().setHighlightSections(False)


class TextTable(PlainTable):
    def __init__(self, name: str, columns: dict[str, int]) -> None:
        """`columns` gives each title its width; those with 0 share the rest."""
        super().__init__()
        self.setAccessibleName(name)
        self.rows = _Rows(list(columns), self)
        self.setModel(self.rows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        for column, width in enumerate(columns.values()):
            if width:
                header.resizeSection(column, width)
            else:
                header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    def set_titles(self, titles: list[str], width: int) -> None:
        """For columns that are known only later. It empties the table."""
        self.rows.titles = titles
        self.rows.replace((), tuple)
        self.horizontalHeader().setDefaultSectionSize(width)
        self.horizontalHeader().setStretchLastSection(True)

    def show_pictures(self, columns: dict[int, Callable[[Any], QImage]], row_height: int) -> None:
        """A portrait before the text of these columns, made from each row's item."""
        self.rows.pictures = columns
        self.setIconSize(QSize(round((row_height - 6) * 6 / 7), row_height - 6))
        self.verticalHeader().setDefaultSectionSize(row_height)

    def fill(self, items: Sequence[Any], words: Callable[[Any], Sequence[str]]) -> None:
        """The chosen item stays chosen if it is still there."""
        chosen, scrolled = self.chosen, self.verticalScrollBar().value()
        if self.all_chosen[1:] and items[: len(self.rows.items)] == self.rows.items:
            self.rows.extend(items, words)
            return
        self.rows.replace(items, words)
        if items:
            self.selectRow(items.index(chosen) if chosen is not None and chosen in items else 0)
        self.verticalScrollBar().setValue(scrolled)

    @property
    def chosen(self) -> Any:
        index = self.currentIndex()
        return self.rows.items[index.row()] if index.isValid() else None

    @property
    def all_chosen(self) -> list[Any]:
        return selected(self, self.rows.items)


def selected(view: QAbstractItemView, items: Sequence[Any]) -> list[Any]:
    """In order. By ranges, because thousands of indexes would be slow."""
    ranges = view.selectionModel().selection()
    spans = sorted((each.top(), each.bottom()) for each in map(ranges.at, range(ranges.count())))
    return [item for top, bottom in spans for item in items[top : bottom + 1]]


class _Rows(QAbstractTableModel):
    def __init__(self, titles: list[str], parent: QTableView) -> None:
        super().__init__(parent)
        self.items: Sequence[Any] = ()
        self.titles = titles
        self.pictures: dict[int, Callable[[Any], QImage]] = {}
        self._words: Callable[[Any], Sequence[str]] = tuple
        self._worded: dict[int, Sequence[str]] = {}

    def replace(self, items: Sequence[Any], words: Callable[[Any], Sequence[str]]) -> None:
        self.beginResetModel()
        self.items, self._words, self._worded = items, words, {}
        self.endResetModel()

    def extend(self, items: Sequence[Any], words: Callable[[Any], Sequence[str]]) -> None:
        """The rows that were there stay, and so does their selection."""
        self.layoutAboutToBeChanged.emit()
        self.items, self._words, self._worded = items, words, {}
        self.layoutChanged.emit()

    def row(self, row: int) -> Sequence[str]:
        if row not in self._worded:
            self._worded[row] = [text[:_LONGEST_CELL] for text in self._words(self.items[row])]
        return self._worded[row]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.titles)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        titled = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self.titles[section] if titled else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | QIcon | None:
        if role == Qt.ItemDataRole.DecorationRole and index.column() in self.pictures:
            return photo_icon(self.pictures[index.column()](self.items[index.row()]))
        if role == Qt.ItemDataRole.DisplayRole:
            return " ".join(self.row(index.row())[index.column()].splitlines())
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(self.row(index.row())[index.column()])
        return None
