"""The facial components, each with a few choices of which one may be taken."""

from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QStyleOptionViewItem, QTableWidget, QTableWidgetItem

from analyst_app.storage.case.vocabulary import FacialComponent
from analyst_app.ui import theme
from analyst_app.ui.widgets.delegate import PaintedItems
from analyst_app.ui.widgets.table import Index
from analyst_app.ui.widgets.text import tooltip

_COMPONENTS = list(FacialComponent)
_FIRST_CHOICE = 2
_CHOSEN, _TINT = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


@dataclass(frozen=True)
class Answer:
    value: object
    title: str
    key: Qt.Key
    tint: str


@dataclass(frozen=True)
class ComponentState:
    chosen: object = None
    note: str = ""
    marked: bool = False
    unseen: bool = False
    """The reviewer found that the probe does not show it."""


class Checklist(QTableWidget):
    found = Signal(object, object)
    """(component, an answer's value or None)."""

    def __init__(self, name: str, *answers: Answer) -> None:
        super().__init__(len(_COMPONENTS), _FIRST_CHOICE + len(answers))
        self._answers = answers
        self._keys: dict[int, object] = dict.fromkeys((Qt.Key.Key_Delete, Qt.Key.Key_Backspace))
        self._keys |= {each.key: each.value for each in answers}
        self.setAccessibleName(name)
        self.setHorizontalHeaderLabels(["", "", *(each.title for each in answers)])
        header, rows = self.horizontalHeader(), self.verticalHeader()
        header.setStyleSheet("::section { padding: 4px 3px; font-size: 12px; }")
        header.setMinimumSectionSize(20)
        header.setHighlightSections(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        rows.hide()
        rows.setMinimumSectionSize(19)
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setItemDelegate(_Dots(self))
        self.show_states({})
        self.cellClicked.connect(self._click)

    @property
    def component(self) -> FacialComponent | None:
        rows = self.selectionModel().selectedRows()
        return _COMPONENTS[rows[0].row()] if rows else None

    def show_states(self, states: Mapping[FacialComponent, ComponentState]) -> None:
        for row, component in enumerate(_COMPONENTS):
            state = states.get(component, ComponentState())
            number = QTableWidgetItem(str(component.number))
            number.setForeground(theme.colour(theme.ACCENT if state.marked else theme.FAINT))
            asides = " · noted" * bool(state.note) + " · not in probe" * state.unseen
            name = QTableWidgetItem(component.capitalize() + asides)
            name.setForeground(theme.colour(theme.FAINT if state.unseen else theme.TEXT))
            name.setToolTip(tooltip(state.note))
            cells = [number, name]
            for answer in self._answers:
                chosen = state.chosen is answer.value
                cells.append(QTableWidgetItem())
                cells[-1].setData(_CHOSEN, chosen)
                cells[-1].setData(_TINT, answer.tint)
                spoken = f"{component}, {answer.title}, {'chosen' if chosen else 'not chosen'}"
                cells[-1].setData(Qt.ItemDataRole.AccessibleTextRole, spoken)
            for column, cell in enumerate(cells):
                self.setItem(row, column, cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        plain = not event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier
        if event.key() in self._keys and plain and self.component:
            self.found.emit(self.component, self._keys[event.key()])
        else:
            super().keyPressEvent(event)

    def _click(self, row: int, column: int) -> None:
        """A second click on an answer takes it back."""
        if column >= _FIRST_CHOICE:
            taken = self.model().index(row, column).data(_CHOSEN)
            value = None if taken else self._answers[column - _FIRST_CHOICE].value
            self.found.emit(_COMPONENTS[row], value)


class _Dots(PaintedItems):
    def draw(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().draw(painter, option, index)
        if index.column() >= _FIRST_CHOICE:
            tint, chosen = theme.colour(index.data(_TINT)), index.data(_CHOSEN)
            painter.setPen(QPen(tint if chosen else theme.colour(theme.FAINT), 1))
            painter.setBrush(tint if chosen else Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QRectF(option.rect).center(), 5.5, 5.5)
