"""The case's stated details, the head of its log, and its notes."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from analyst_app.base.wording import counted
from analyst_app.session.case import OpenCase
from analyst_app.session.review import PresentedCase
from analyst_app.storage.case import records
from analyst_app.ui.views.case.dialogs import EXAMINER, NUMBER, REASON
from analyst_app.ui.widgets.controls import action_button, button
from analyst_app.ui.widgets.layout import Card, column, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.text import ElidedLabel, label, restyle, tooltip
from analyst_app.workflows.case import recording
from analyst_app.workflows.case.log_text import NOT_STATED, moment

_MOST_REASON = 240


class Sidebar(QWidget):
    def __init__(self, case: OpenCase, edit: QAction) -> None:
        super().__init__()
        self._case = case
        self.number, self.examiner, self.reason = ElidedLabel(), ElidedLabel(), label(wrap=True)
        self.reason.setMinimumWidth(1)
        self.validation, self.head = ElidedLabel(), label()
        self.head.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.head.setStyleSheet('font: 11px "DejaVu Sans Mono", Consolas, Menlo, monospace')
        self.head.setToolTip(tooltip("The newest entry's hash, which stands for the whole log."))
        facts = {
            NUMBER: self.number,
            EXAMINER: self.examiner,
            REASON: self.reason,
            "Validation results": self.validation,
            "Head of the log": self.head,
        }
        pairs = (column(label(name, "caption"), value, gap=0) for name, value in facts.items())
        details = Card("Details", *pairs)
        details.header.addWidget(action_button(edit, "link", "Edit"))
        self.notes = QPlainTextEdit(readOnly=True)
        self.notes.setAccessibleName("Notes")
        self.draft = QLineEdit(placeholderText="Add a note")
        self.draft.setAccessibleName("New note")
        self.draft.returnPressed.connect(self._add_note)
        listen(self._add_note, case.closing)
        writing = row(self.draft, button("Add", self._add_note))
        notes = Card("Notes", self.notes, writing, grow=self.notes)
        self.setLayout(column(details, notes, grow=notes))

    def refresh(self, presented: PresentedCase) -> None:
        history, details = presented.history, presented.history.details
        stated = details.number, details.examiner, details.reason
        for shown, text in zip((self.number, self.examiner, self.reason), stated, strict=True):
            cut = " ".join(text.split())[:_MOST_REASON] + "…" * (len(text) > _MOST_REASON)
            shown.setText(cut or NOT_STATED)
            shown.setToolTip(tooltip(text))
            restyle(shown, "role", "" if text else "warning")
        attached = len(history.every(records.Validation))
        none = "None: attach them in Validate"
        self.validation.setText(f"{counted(attached, 'set')} attached" if attached else none)
        self.head.setText(f"{history.head.hash[:32]}\n{history.head.hash[32:]}")
        self.notes.setPlaceholderText(
            "No notes yet" if presented.is_whole else "Hidden during review"
        )
        self.notes.setPlainText(
            "\n\n".join(
                f"{moment(note.time)} UTC  {note.record.author}\n{note.record.text}"
                for note in reversed(presented.notes)
            )
        )

    def _add_note(self) -> None:
        if text := self.draft.text().strip():
            self._case.record(lambda case: recording.add_note(case, text))
            self.draft.clear()
