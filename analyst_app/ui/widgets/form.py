"""A few labelled fields in a dialog, which can be accepted once the required ones are filled."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from analyst_app.ui import theme
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.layout import column, row
from analyst_app.ui.widgets.text import label


class FormDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, advice: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(520)
        self.agree = button(verb, self._submit, role="primary")
        self.agree.setDefault(True)
        QShortcut(QKeySequence("Ctrl+Return"), self, self.agree.click)  # Enter is a new line.
        self.fields: dict[str, QLineEdit | QPlainTextEdit] = {}
        self.rows = QFormLayout()
        self.rows.setSpacing(theme.GAP)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.problem = label(role="error", wrap=True)
        self._required: list[str] = []
        self._on_submit: Callable[[], object] = self.accept
        self._stay = False
        buttons = row(self.problem, button("Cancel", self.reject), self.agree, grow=self.problem)
        heading = label(title, "heading"), label(advice, "muted", wrap=True)
        self.setLayout(column(*heading, self.rows, None, buttons, margin=16, gap=theme.MARGIN))

    def line(
        self, name: str, text: str = "", required: bool = True, beside: QWidget | None = None
    ) -> QLineEdit:
        field = QLineEdit(text)
        self._add(name, field, required, beside)
        return field

    def paragraph(self, name: str, text: str = "", required: bool = True) -> None:
        field = QPlainTextEdit()
        field.setPlainText(text)
        field.setTabChangesFocus(True)
        field.setFixedHeight(84)
        self._add(name, field, required, None)

    def text(self, name: str) -> str:
        field = self.fields[name]
        return (field.text() if isinstance(field, QLineEdit) else field.toPlainText()).strip()

    def ask(self, on_submit: Callable[[], object], stay: bool = False) -> None:
        """Show it and return. With `stay`, `on_submit` must accept it when its work succeeds."""
        self._on_submit, self._stay = on_submit, stay
        self._check()
        empty = (field for name, field in self.fields.items() if not self.text(name))
        next(empty, self.agree).setFocus()
        self.open()

    def _add(
        self, name: str, field: QLineEdit | QPlainTextEdit, required: bool, beside: QWidget | None
    ) -> None:
        self.fields[name] = field
        field.setAccessibleName(name)
        field.textChanged.connect(self._check)
        if required:
            self._required.append(name)
        else:
            field.setPlaceholderText("Optional")
        self.rows.addRow(label(name, "muted"), row(field, beside) if beside else row(field))

    def _check(self) -> None:
        self.problem.clear()
        self.agree.setEnabled(all(map(self.text, self._required)))

    def _submit(self) -> None:
        self._on_submit()
        if not self._stay:
            self.accept()
