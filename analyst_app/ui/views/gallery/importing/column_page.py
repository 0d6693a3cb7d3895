"""The source's own table, and which of its columns is what."""

import re

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QWidget

from analyst_app.evidence.lists import columns
from analyst_app.evidence.lists.columns import Roles, Table
from analyst_app.ui import theme
from analyst_app.ui.widgets.layout import column, holder
from analyst_app.ui.widgets.table import TextTable
from analyst_app.ui.widgets.text import label, tooltip

_ROLES = {
    columns.PATH: ("Photo", "The photo's file name or path."),
    columns.SUBJECT: ("Name", "The whole name. Or choose a surname and a given name."),
    columns.SURNAME: ("Surname", "In place of a whole name."),
    columns.GIVEN_NAME: ("Given name", "Put before the surname."),
    columns.PERSON_ID: (
        "Person number",
        "The same for every booking of one person. It decides who is who.",
    ),
    columns.BIRTH_DATE: ("Date of birth", "Without a person number, it keeps namesakes apart."),
    columns.SEX: ("Sex", "Without a person number, it keeps namesakes apart."),
}
_POINT_NAMES = ("Right eye x", "Right eye y", "Left eye x", "Left eye y", "Mouth x", "Mouth y")
_POINTS = {
    role: (name, "In pixels. Without the eyes, they are found automatically.")
    for role, name in zip((*columns.EYES, *columns.MOUTH), _POINT_NAMES, strict=True)
}
_NAME_PARTS = (columns.SURNAME, columns.GIVEN_NAME)
_COLUMN_WIDTH = 150


class ColumnPage(QWidget):
    changed = Signal(str, object)
    """A kind of table, and all its roles."""

    def __init__(self) -> None:
        super().__init__()
        self._tables: list[Table] = []
        self.sheets = QComboBox()
        self.sheets.setAccessibleName("Sheet")
        self.sheets.activated.connect(self._show_sheet)
        self.boxes: dict[str, QComboBox] = {}
        people, self._points = self._choices(_ROLES), self._choices(_POINTS)
        self.cells = TextTable("The source's own rows", {})
        self.cells.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        page = column(self.sheets, people, self._points, self.cells, grow=self.cells)
        page.setContentsMargins(0, theme.GAP, 0, 0)
        self.setLayout(page)

    def show_tables(self, tables: list[Table]) -> None:
        """The chosen sheet stays in sight."""
        chosen, self._tables = self.sheets.currentData(), tables
        self.sheets.clear()
        for number, table in enumerate(tables, 1):
            self.sheets.addItem(f"{number} of {len(tables)}: {table.name}", table.name)
        self.sheets.setVisible(len(tables) > 1)
        if tables:
            read = (at for at, table in enumerate(tables) if columns.says_who(table.roles))
            at = self.sheets.findData(chosen)
            self.sheets.setCurrentIndex(at if at >= 0 else next(read, 0))
            self._show_sheet()

    def _choices(self, roles: dict[str, tuple[str, str]]) -> QWidget:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        for place, (role, (name, tip)) in enumerate(roles.items()):
            box = self.boxes[role] = QComboBox()
            box.setAccessibleName(f"Column for: {name}")
            box.setToolTip(tooltip(tip))
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.activated.connect(lambda _, role=role: self._chose(role))
            grid.addWidget(label(name, "muted"), 0, place)
            grid.addWidget(box, 1, place)
        for place in range(len(_ROLES)):
            grid.setColumnStretch(place, 1)
        return holder(grid)

    def _show_sheet(self) -> None:
        table = self._tables[self.sheets.currentIndex()]
        for role, box in self.boxes.items():
            box.clear()
            box.addItem("None", "")
            for title in filter(None, table.titles):
                box.addItem(title, title)
            box.setCurrentIndex(max(0, box.findData(table.roles.get(role, ""))))
        self.boxes[columns.PATH].setEnabled(table.needs_path)
        self._points.setVisible(table.needs_path and _may_list_eyes(table))
        self.cells.set_titles(table.titles, _COLUMN_WIDTH)
        self.cells.fill(table.rows, lambda cells: [*cells, *[""] * len(table.titles)])

    def _chose(self, role: str) -> None:
        """A column has one role, and a name is either whole or in parts."""
        table, title = self._tables[self.sheets.currentIndex()], self.boxes[role].currentData()
        rivals = (
            _NAME_PARTS if role == columns.SUBJECT else (columns.SUBJECT,) * (role in _NAME_PARTS)
        )
        roles: Roles = {
            each: kept
            for each, kept in table.roles.items()
            if each != role and kept != title and not (title and each in rivals)
        }
        table.roles.clear()
        table.roles.update(roles | ({role: title} if title else {}))
        self._show_sheet()
        self.changed.emit(table.kind, dict(table.roles))


def _may_list_eyes(table: Table) -> bool:
    numbers = (sum(bool(re.fullmatch(r"[\d.,]+", cell)) for cell in row) for row in table.rows)
    mapped = any(role in table.roles for role in _POINTS)
    return mapped or max(numbers, default=0) >= len(columns.EYES)
