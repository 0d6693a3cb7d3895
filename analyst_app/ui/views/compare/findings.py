"""Where a reviewer notes features and gives an opinion. It shows only what the case's log holds."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QStackedWidget

from analyst_app.session import Session
from analyst_app.storage.case.records import Mark, Observation
from analyst_app.storage.case.vocabulary import (
    CANDIDATE_OUTCOMES,
    FacialComponent,
    Finding,
    Outcome,
)
from analyst_app.ui.views.case import dialogs
from analyst_app.ui.views.common import commands
from analyst_app.ui.views.compare.checklist import Checklist
from analyst_app.ui.widgets.controls import action, button
from analyst_app.ui.widgets.layout import Card, column, holder, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import EmptyState
from analyst_app.ui.widgets.text import ElidedLabel, label
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.comparison import ReviewSession
from analyst_app.workflows.case.review import visible_opinions

_PAUSE_MS = 2500
"""A note is saved after this long without typing, rather than letter by letter."""
_HINT = "Choose a row, then click a photo to mark it. Keys: S, D, N."


class FindingsPanel(QStackedWidget):
    changed = Signal()
    """The marks, or the component that a click would mark, may be different."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.judging: ReviewSession | None = None
        self.observations: dict[FacialComponent, Observation] = {}
        self.checklist = Checklist()
        self.note = QLineEdit()
        self.note.setAccessibleName("Note on the chosen component")
        self.opinion = ElidedLabel(role="caption")
        self._unsaved: Callable[[], None] | None = None
        self._showing: object = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self.decisions = {
            outcome: action(self, f"{outcome.capitalize()}…", partial(self._decide, outcome), key)
            for outcome, key in zip(CANDIDATE_OUTCOMES, ("Alt+1", "Alt+2", "Alt+3"), strict=True)
        }
        self.buttons = {
            outcome: button(outcome.capitalize(), source.trigger)
            for outcome, source in self.decisions.items()
        }
        self._lay_out()
        self.checklist.found.connect(self._find)
        self.checklist.itemSelectionChanged.connect(self._choose)
        self.note.textEdited.connect(self._type)
        for signal in (self.note.editingFinished, self._pause.timeout):
            signal.connect(self._save_note)
        listen(self._save_note, session.case.closing)

    def refresh(self) -> None:
        session, case = self._session, self._session.case.current
        judging = session.candidates.judging
        if judging != self.judging:
            self._save_note()
        self.judging, self.observations = judging, {}
        self.opinion.setText("Nothing is recorded until this search is saved in the case.")
        own = None
        if case and judging:
            history = case.history
            review = judging.review(history)
            self.observations = review.noted(history.second_reviewer)
            own = review.opinion(history.second_reviewer)
            # The buttons show the reviewer's own, so the others' come first.
            visible = sorted(visible_opinions(history, review), key=lambda each: each is own)
            said = " · ".join(log_text.opinion(each.record) for each in visible)
            self.opinion.setText(said or "None recorded yet.")
        for outcome, source in self.decisions.items():
            source.setEnabled(judging is not None)
            self.buttons[outcome].setChecked(own is not None and own.record.outcome is outcome)
        self.setCurrentIndex(case is not None)
        self._sheet.setEnabled(judging is not None)
        self.checklist.show_observations(self.observations)
        self._show_note()

    @property
    def active(self) -> FacialComponent | None:
        return self.checklist.component if self.judging else None

    def toggle_mark(self, mark: Mark) -> None:
        if self.judging and self.active:
            toggle = partial(self.judging.toggle_mark, component=self.active, mark=mark)
            self._session.case.record(toggle)

    def _lay_out(self) -> None:
        start = button("New case…", lambda: dialogs.new_case(self._session, self), "add", "primary")
        reopen = button("Open a case…", lambda: commands.open_case(self._session, self), "open")
        advice = "Marks, notes and opinions are kept in a case. This search will go into a new one."
        self.addWidget(
            Card("", EmptyState("case", "Open a case to record findings", advice, start, reopen))
        )
        for each in self.buttons.values():
            each.setCheckable(True)
        hint = label(_HINT, "caption")
        features = Card("Features", hint, self.checklist, self.note, grow=self.checklist)
        features.body.setSpacing(5)
        verdict = Card("Opinion", row(*self.buttons.values(), gap=6))
        verdict.header.insertWidget(1, self.opinion, 100)
        self._sheet = holder(column(features, verdict, grow=features))
        self.addWidget(self._sheet)

    def _find(self, component: FacialComponent, finding: Finding | None) -> None:
        if self.judging:
            self._session.case.record(
                partial(self.judging.note, component=component, finding=finding)
            )

    def _choose(self) -> None:
        self._save_note()
        self._show_note()

    def _show_note(self) -> None:
        component = self.checklist.component
        said = self.observations.get(component) if component else None
        self.note.setEnabled(component is not None)
        self.note.setPlaceholderText(f"Note on {component}" if component else "Note")
        case = self._session.case.current
        showing = (self.judging, component, case and case.history.second_reviewer)
        # What is being typed, or still being saved, is newer than the log.
        if showing != self._showing or not (self._unsaved or self.note.hasFocus()):
            self.note.setText(said.note if said else "")
        self._showing = showing
        self.changed.emit()

    def _type(self, text: str) -> None:
        if self.judging and self.active:
            write = partial(self.judging.note, component=self.active, note=text.strip())
            self._unsaved = partial(self._session.case.record, write)
            self._pause.start()

    def _save_note(self) -> None:
        unsaved, self._unsaved = self._unsaved, None
        if unsaved:
            unsaved()

    def _decide(self, outcome: Outcome) -> None:
        self._save_note()
        self.refresh()  # A button stays down only once the log says so.
        if self.judging and (candidate := self._session.candidates.selected):
            dialogs.decide(self._session, self, self.judging, outcome, candidate.label)
