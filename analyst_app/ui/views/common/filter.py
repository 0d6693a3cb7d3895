"""The filter by details, for any view: a button, the conditions in words, and their dialog."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QDialog, QLineEdit, QMenu, QWidget

from analyst_app.base.errors import Refusal
from analyst_app.evidence.lists.columns import title_meaning
from analyst_app.storage.gallery import Condition, DetailColumn
from analyst_app.storage.gallery.details.values import simplified
from analyst_app.ui import theme
from analyst_app.ui.widgets.controls import action, button, tool_button
from analyst_app.ui.widgets.layout import column, row
from analyst_app.ui.widgets.text import ElidedLabel, label, literal

_RANGE = "range"
_TESTS = {"=": "is", _RANGE: "is from", ">=": "is at least", "<=": "is at most"}
_TESTS |= {">": "is over", "<": "is under"}
_DATE_TESTS = _TESTS | {">=": "is on or after", "<=": "is on or before"}
_DATE_TESTS |= {">": "is after", "<": "is before"}
_EXAMPLES = {"date": "1980 or 1980-12-31", "number": "A number"}
_MOST_CONDITIONS = 12
_LONGEST_SHOWN = 60


def in_words(conditions: Sequence[Condition]) -> str:
    """Such as "Town = York or Hull, Height ≥ 180"."""
    signs = {">=": "≥", "<=": "≤"}
    return ", ".join(
        f"{each.column} {signs.get(each.operator, each.operator)} {' or '.join(each.values)}"
        for each in conditions
    )


class DetailFilter(QWidget):
    """Give it `set_columns`, and put `edit` in the view's menu."""

    changed = Signal(object)
    """The user chose these conditions: a tuple of `Condition`, empty for none."""

    def __init__(self) -> None:
        super().__init__()
        self.conditions: tuple[Condition, ...] = ()
        self._columns: Sequence[DetailColumn] = ()
        tip = "Keep only people whose details fit, such as a sex or a range of birth dates"
        self.edit = action(self, "Filter by details…", self._ask, "Ctrl+Shift+D", "filter", tip)
        self.edit.setIconText("Filter")
        self.summary = ElidedLabel(role="accent")
        self.reset = action(self, "Clear the filter", lambda: self._choose(()), icon="close")
        self._reset = tool_button(self.reset)
        self.setLayout(row(tool_button(self.edit, True), self.summary, self._reset, None, gap=4))
        self.set_conditions(())

    def set_columns(self, columns: Sequence[DetailColumn]) -> None:
        """From `Gallery.details().columns()`, which belongs on a worker."""
        self._columns = columns
        self.edit.setEnabled(self.offered)

    @property
    def offered(self) -> bool:
        return bool(self._columns)

    def set_conditions(self, conditions: Sequence[Condition]) -> None:
        """Show these, without emitting `changed`. An open dialog was about others, and closes."""
        for dialog in self.findChildren(FilterDialog):
            dialog.reject()
        self.conditions = tuple(conditions)
        self.summary.setText(in_words(conditions))
        self._reset.setVisible(bool(conditions))
        self.set_columns(self._columns)

    def _ask(self) -> None:
        dialog = FilterDialog(self._columns, self.conditions, self)
        dialog.chosen.connect(self._choose)
        dialog.open()

    def _choose(self, conditions: tuple[Condition, ...]) -> None:
        if conditions != self.conditions:
            self.set_conditions(conditions)
            self.changed.emit(conditions)


class FilterDialog(QDialog):
    chosen = Signal(object)

    def __init__(
        self, columns: Sequence[DetailColumn], conditions: Sequence[Condition], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Filter by details")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._columns, self._list = columns, column()
        self.lines: list[_ConditionLine] = []
        self.problem = label(role="error", wrap=True)
        self._more = button("Add a condition", self.add_line, "add", "link")
        self._more.setAutoDefault(False)
        apply = button("Apply", self.save, role="primary")
        apply.setDefault(True)
        promise = "Anyone whose value is missing or cannot be read stays in."
        buttons = row(self.problem, button("Cancel", self.reject), apply, grow=self.problem)
        heading = label("Keep people who have a record in which", "heading")
        parts = heading, self._list, row(self._more, None), label(promise, "caption"), None, buttons
        self.setLayout(column(*parts, margin=theme.MARGIN))
        self.setMinimumWidth(680)
        for condition in conditions:
            self.add_line().show_condition(condition)
        if not conditions:
            self.add_line()

    def add_line(self) -> "_ConditionLine":
        line = _ConditionLine(self._columns)
        used = {each.detail.currentIndex() for each in self.lines}
        free = (at for at in range(len(self._columns)) if at not in used)
        line.detail.setCurrentIndex(min(free, key=self._unlikeliness, default=0))
        line.remove.triggered.connect(lambda: self._drop(line))
        self.lines.append(line)
        self._list.addWidget(line)
        self._more.setEnabled(len(self.lines) < _MOST_CONDITIONS)
        line.value.setFocus()
        return line

    def save(self) -> None:
        try:
            conditions = tuple(each for line in self.lines for each in line.conditions())
        except Refusal as refusal:
            self.problem.setText(str(refusal))
        else:
            self.accept()
            self.chosen.emit(conditions)

    def _unlikeliness(self, at: int) -> int:
        """A witness gives a sex and an age, hardly ever the booking number that leads a sheet."""
        return {"sex": 0, "born": 1}.get(title_meaning(self._columns[at].title), 2)

    def _drop(self, line: "_ConditionLine") -> None:
        self.lines.remove(line)
        line.deleteLater()
        self._more.setEnabled(True)


class _ConditionLine(QWidget):
    """A detail, a test and a value. Left empty, it asks for nothing."""

    def __init__(self, columns: Sequence[DetailColumn]) -> None:
        super().__init__()
        self._columns = list(columns)
        self.detail, self.test = QComboBox(), QComboBox()
        self.value, self.upper, self._to = QLineEdit(), QLineEdit(), label("to", "muted")
        names = "Detail", "Test", "Value", "Upper value"
        for part, name in zip((self.detail, self.test, self.value, self.upper), names, strict=True):
            part.setAccessibleName(name)
        self.detail.addItems([each.title[:_LONGEST_SHOWN] for each in columns])
        self.detail.setFixedWidth(170)
        self.test.setFixedWidth(140)
        self.common = QMenu(self)
        self.common.aboutToShow.connect(self._list_common)
        self._pick = action(self, "Choose among the commonest values", self._pop_up, icon="down")
        self.value.addAction(self._pick, QLineEdit.ActionPosition.TrailingPosition)
        self.remove = action(self, "Remove this condition", self.hide, icon="close")
        values = row(self.value, self._to, self.upper)
        self.setLayout(row(self.detail, self.test, values, tool_button(self.remove), grow=values))
        self.detail.currentIndexChanged.connect(self._offer_tests)
        self.test.currentIndexChanged.connect(self._offer_values)
        self._offer_tests()

    def show_condition(self, condition: Condition) -> None:
        titles = [simplified(each.title) for each in self._columns]
        if simplified(condition.column) not in titles:
            self._columns.append(DetailColumn(condition.column, "text", 0, ()))
            titles.append(simplified(condition.column))
            self.detail.addItem(condition.column)
        self.detail.setCurrentIndex(titles.index(simplified(condition.column)))
        self.test.setCurrentIndex(max(0, self.test.findData(condition.operator)))
        self.value.setText(" | ".join(condition.values))

    def conditions(self) -> list[Condition]:
        title, kind, test = self._column.title, self._column.kind, self.test.currentData()
        low, high = self.value.text().strip(), self.upper.text().strip()
        wanted = {">=": [low], "<=": [high]} if test == _RANGE else {test: self._values}
        made = [Condition(title, sign, tuple(each)) for sign, each in wanted.items() if any(each)]
        passes = [each.test(kind) for each in made]  # Refuses what the column cannot answer.
        if len(made) == 2 and not passes[1](simplified(low)):
            raise Refusal(f"The range of “{title}” ends before it begins.")
        return made

    @property
    def _column(self) -> DetailColumn:
        return self._columns[self.detail.currentIndex()]

    @property
    def _values(self) -> list[str]:
        return list(filter(None, map(str.strip, self.value.text().split("|"))))

    def _offer_tests(self) -> None:
        kind = self._column.kind
        self.test.clear()
        for sign, words in (_DATE_TESTS if kind == "date" else _TESTS).items():
            if sign == "=" or kind != "sex":
                self.test.addItem(words, sign)
        self.test.setCurrentIndex(self.test.findData(_RANGE if kind in _EXAMPLES else "="))
        self.value.clear()
        self.upper.clear()

    def _offer_values(self) -> None:
        test, example = self.test.currentData(), _EXAMPLES.get(self._column.kind, "A number")
        self._pick.setVisible(test == "=")
        self._to.setVisible(test == _RANGE)
        self.upper.setVisible(test == _RANGE)
        self.upper.setPlaceholderText(example)
        self.value.setPlaceholderText(
            "A value, or several with | between" if test == "=" else example
        )

    def _pop_up(self) -> None:
        self.common.setMinimumWidth(self.value.width())
        self.common.popup(self.value.mapToGlobal(self.value.rect().bottomLeft()))

    def _list_common(self) -> None:
        self.common.clear()
        for value, records in self._column.common:
            shown = literal(" ".join(value[:_LONGEST_SHOWN].split()))
            entry = self.common.addAction(f"{shown}\t{records:,}")
            entry.setCheckable(True)
            entry.setChecked(value in self._values)
            entry.triggered.connect(lambda _=False, value=value: self._toggle(value))

    def _toggle(self, value: str) -> None:
        others = [each for each in self._values if each != value]
        self.value.setText(" | ".join(others if value in self._values else [*others, value]))
