"""The facial components, each to be found similar, different or not visible."""

from collections.abc import Mapping

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from analyst_app.storage.case.records import Observation
from analyst_app.storage.case.vocabulary import FacialComponent, Finding
from analyst_app.ui import theme
from analyst_app.ui.widgets.table import Index
from analyst_app.ui.widgets.text import tooltip

_COMPONENTS, _FINDINGS = list(FacialComponent), list(Finding)
_FIRST_FINDING = 2
_KEYS: dict[int, Finding | None] = {
    Qt.Key.Key_S: Finding.SIMILAR,
    Qt.Key.Key_D: Finding.DIFFERENT,
    Qt.Key.Key_N: Finding.NOT_VISIBLE,
    Qt.Key.Key_Delete: None,
    Qt.Key.Key_Backspace: None,
}
_TINTS = (theme.ACCENT, theme.WARNING, theme.MUTED)
_CHOSEN = Qt.ItemDataRole.UserRole


class Checklist(QTableWidget):
    found = Signal(object, object)
    """(component, finding or None)."""

    def __init__(self) -> None:
        super().__init__(len(_COMPONENTS), _FIRST_FINDING + len(_FINDINGS))
        self.setAccessibleName("Facial components")
        self.setHorizontalHeaderLabels(["", "", *(each.capitalize() for each in _FINDINGS)])
        header, rows = self.horizontalHeader(), self.verticalHeader()
        header.setStyleSheet("::section { padding: 4px 3px; font-size: 12px; }")
        header.setMinimumSectionSize(20)
        header.setHighlightSections(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        rows.hide()
        rows.setMinimumSectionSize(21)
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setItemDelegate(_Dots(self))
        self._observations: Mapping[FacialComponent, Observation] = {}
        self.show_observations({})
        self.cellClicked.connect(self._click)

    @property
    def component(self) -> FacialComponent | None:
        rows = self.selectionModel().selectedRows()
        return _COMPONENTS[rows[0].row()] if rows else None

    def show_observations(self, observations: Mapping[FacialComponent, Observation]) -> None:
        self._observations = observations
        for row, component in enumerate(_COMPONENTS):
            said = observations.get(component)
            number = QTableWidgetItem(str(component.number))
            number.setForeground(theme.colour(theme.ACCENT if said and said.marks else theme.FAINT))
            name = QTableWidgetItem(
                component.capitalize() + (" · noted" if said and said.note else "")
            )
            name.setToolTip(tooltip(said.note if said else ""))
            cells = [number, name]
            for finding in _FINDINGS:
                chosen = said is not None and said.finding is finding
                cells.append(QTableWidgetItem())
                cells[-1].setData(_CHOSEN, chosen)
                spoken = f"{component}, {finding}, {'chosen' if chosen else 'not chosen'}"
                cells[-1].setData(Qt.ItemDataRole.AccessibleTextRole, spoken)
            for column, cell in enumerate(cells):
                self.setItem(row, column, cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        plain = not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier
        if event.key() in _KEYS and plain and self.component:
            self.found.emit(self.component, _KEYS[event.key()])
        else:
            super().keyPressEvent(event)

    def _click(self, row: int, column: int) -> None:
        """A second click on a finding takes it back."""
        if column >= _FIRST_FINDING:
            component, finding = _COMPONENTS[row], _FINDINGS[column - _FIRST_FINDING]
            said = self._observations.get(component)
            self.found.emit(component, None if said and said.finding is finding else finding)


class _Dots(QStyledItemDelegate):
    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: Index,
    ) -> None:
        super().paint(painter, option, index)
        if index.column() >= _FIRST_FINDING:
            tint = theme.colour(_TINTS[index.column() - _FIRST_FINDING])
            chosen = index.data(_CHOSEN)
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(tint if chosen else theme.colour(theme.FAINT), 1))
            painter.setBrush(tint if chosen else Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QRectF(option.rect).center(), 5.5, 5.5)
            painter.restore()
