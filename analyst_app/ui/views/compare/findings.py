"""Where a reviewer notes features and gives an opinion. It shows only what the case's log holds."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QStackedWidget

from analyst_app.session import Session
from analyst_app.storage.case.examinations import Examination
from analyst_app.storage.case.history import History
from analyst_app.storage.case.records import Mark, Observation, Opinion
from analyst_app.storage.case.vocabulary import (
    CANDIDATE_OUTCOMES,
    SUPPORT_FOR,
    FacialComponent,
    Finding,
    Outcome,
    Support,
)
from analyst_app.ui import theme
from analyst_app.ui.views.case import dialogs
from analyst_app.ui.views.common import commands
from analyst_app.ui.views.compare import opinions
from analyst_app.ui.views.compare.analysis import AnalysisCard
from analyst_app.ui.views.compare.checklist import Answer, Checklist, ComponentState
from analyst_app.ui.widgets.controls import action, button, menu_button
from analyst_app.ui.widgets.layout import Card, column, holder, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.notices import EmptyState
from analyst_app.ui.widgets.text import ElidedLabel, label
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.case.examining.review import own_analysis, visible_opinions

_PAUSE_MS = 2500
"""A note is saved after this long without typing, rather than letter by letter."""
_HINT = "Choose a row, then click a photo to mark it. Keys: S, D, N."
_ANSWERS = (
    Answer(Finding.SIMILAR, "Similar", Qt.Key.Key_S, theme.ACCENT),
    Answer(Finding.DIFFERENT, "Different", Qt.Key.Key_D, theme.WARNING),
    Answer(Finding.NOT_VISIBLE, "Not visible", Qt.Key.Key_N, theme.MUTED),
)
_UNGRADED = "Graded opinion"


class FindingsPanel(QStackedWidget):
    changed = Signal()
    """The marks, or the component that a click would mark, may be different."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.judging: ReviewSession | None = None
        self.observations: dict[FacialComponent, Observation] = {}
        self.checklist = Checklist("Facial components", *_ANSWERS)
        self.analysis = AnalysisCard()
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
        scale = QMenu(self)
        scale.addActions(
            [action(scale, f"{it.capitalize()}…", partial(self._grade, it)) for it in Support]
        )
        self.grades = menu_button(_UNGRADED, scale, "How strongly the features point either way")
        self.grade = action(self, f"{_UNGRADED}…", self.grades.showMenu, "Alt+6")
        self._lay_out()
        self.checklist.found.connect(self._find)
        self.checklist.itemSelectionChanged.connect(self._choose)
        self.note.textEdited.connect(self._type)
        for signal in (self.note.editingFinished, self._pause.timeout):
            signal.connect(self._save_note)
        listen(self._save_note, session.case.closing)

    def refresh(self, judging: ReviewSession | None, analysing: bool) -> None:
        case, pair = self._session.case.current, self._session.comparing.pair
        if judging != self.judging:
            self._save_note()
        self.judging, self.observations = judging, {}
        review = judging.review(case.history) if case and judging else None
        if case and review:
            self._show_review(case.history, review)
        else:
            self.opinion.setText("Nothing is recorded until this is saved in the case.")
            self.checklist.show_states({})
            self._show_own(None)
        open_to_opinion = bool(review and review.basis.unknown) and not analysing
        for source in self.decisions.values():
            source.setEnabled(open_to_opinion)
        for each in (*self.buttons.values(), self.grades):
            each.setEnabled(open_to_opinion)
        self.grade.setEnabled(open_to_opinion and pair is not None)
        self.grades.setVisible(pair is not None)
        self.setCurrentIndex(2 if analysing else case is not None)
        for page in (self._sheet, self.analysis):
            page.setEnabled(judging is not None)
        self._show_note()

    def hand_over(self) -> None:
        """Leave no trace of where the last reviewer was: not a chosen row, nor a focus ring."""
        self.checklist.selectionModel().clear()
        self.checklist.scrollToTop()
        self.checklist.setFocus()
        self.analysis.clear()

    def _show_review(self, history: History, review: Examination) -> None:
        self.observations = review.noted(history.second_reviewer)
        analysis = own_analysis(history, review)
        unseen = analysis.entry.record.not_visible if analysis else ()
        states = {part: ComponentState(unseen=True) for part in unseen}
        for part, it in self.observations.items():
            states[part] = ComponentState(it.finding, it.note, bool(it.marks), part in unseen)
        self.checklist.show_states(states)
        own = review.opinion(history.second_reviewer)
        # The buttons show the reviewer's own, so the others' come first.
        visible = sorted(visible_opinions(history, review), key=lambda each: each is own)
        said = " · ".join(log_text.opinion(each.record) for each in visible)
        aside = log_text.set_aside(review.basis)
        self.opinion.setText(f"Set aside. {aside}" if aside else said or "None recorded yet.")
        self._show_own(own.record if own else None)

    def _show_own(self, own: Opinion | None) -> None:
        for outcome, each in self.buttons.items():
            each.setChecked(own is not None and own.outcome is outcome)
        self.grades.setText(own.support.capitalize() if own and own.support else _UNGRADED)

    @property
    def active(self) -> FacialComponent | None:
        shown = self.judging and self.currentWidget() is self._sheet
        return self.checklist.component if shown else None

    def toggle_mark(self, mark: Mark) -> None:
        if self.judging and self.active:
            toggle = partial(self.judging.toggle_mark, component=self.active, mark=mark)
            self._session.case.record(toggle)

    def _lay_out(self) -> None:
        start = button("New case…", lambda: dialogs.new_case(self._session, self), "add", "primary")
        reopen = button("Open a case…", lambda: commands.open_case(self._session, self), "open")
        advice = (
            "Marks, notes and opinions are kept in a case. This comparison can go into a new one."
        )
        self.addWidget(
            Card("", EmptyState("case", "Open a case to record findings", advice, start, reopen))
        )
        for each in self.buttons.values():
            each.setCheckable(True)
        hint = label(_HINT, "caption")
        features = Card("Features", hint, self.checklist, self.note, grow=self.checklist)
        features.body.setSpacing(5)
        verdict = Card("Opinion", row(*self.buttons.values(), gap=6), self.grades)
        verdict.header.insertWidget(1, self.opinion, 100)
        self._sheet = holder(column(features, verdict, grow=features))
        self.addWidget(self._sheet)
        self.addWidget(self.analysis)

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

    def _grade(self, support: Support) -> None:
        self._decide(next(it for it, fits in SUPPORT_FOR.items() if support in fits), support)

    def _decide(self, outcome: Outcome, support: Support | None = None) -> None:
        self._save_note()
        self.checklist.setFocus()  # A ring on the button would tell the next reviewer.
        self.refresh(self.judging, False)  # A button stays down only once the log says so.
        if self.judging and (shown := self._session.comparing.presented):
            opinions.decide(self._session, self, self.judging, shown.label, outcome, support)
