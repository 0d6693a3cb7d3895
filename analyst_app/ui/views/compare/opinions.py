"""The forms for an opinion and for a resolution. Each returns at once, and acts when answered."""

from PySide6.QtWidgets import QComboBox, QWidget

from analyst_app.session import Session
from analyst_app.storage.case import Case
from analyst_app.storage.case.vocabulary import (
    CANDIDATE_OUTCOMES,
    SEARCH_OUTCOMES,
    SUPPORT_FOR,
    Outcome,
    Support,
)
from analyst_app.ui.views.case.dialogs import EXAMINER, REASONS
from analyst_app.ui.widgets.form import FormDialog
from analyst_app.ui.widgets.text import label
from analyst_app.workflows.case import log_text, recording
from analyst_app.workflows.case.examining import review
from analyst_app.workflows.case.examining.judging import ReviewSession

RESOLVER, OUTCOME, GRADE = "Resolved by", "Outcome", "Graded opinion"


def decide(
    session: Session,
    parent: QWidget,
    judging: ReviewSession,
    about: str,
    outcome: Outcome,
    support: Support | None = None,
) -> None:
    """An opinion needs a name, so this asks for the examiner's if the case has none yet."""
    if (opened := session.case.current) is None:
        return

    def record() -> None:
        reasons, examiner = form.text(REASONS), form.text(EXAMINER) if nameless else ""
        graded = _support(grades)

        def write(case: Case) -> None:
            if examiner:
                stated = case.history.details
                recording.state_details(case, stated.number, examiner, stated.reason)
            judging.decide(case, outcome, reasons, graded)

        if session.case.current is opened:
            session.case.record(write)

    mode = "blind" if judging.blind else "with names and scores shown"
    if judging.pairing and not judging.blind:
        mode = "with the name shown"
    advice = f"{about}. Logged as decided {mode}. It can be revised, but never deleted."
    if unfounded := judging.needs_reasons(opened.history, outcome):
        advice += " No feature is noted as similar, so this lead needs a reason."
    form = FormDialog(parent, outcome.capitalize(), advice, "Record")
    if nameless := not review.reviewer(opened.history, judging.blind).name:
        form.line(EXAMINER)
    if grades := _choice(form, GRADE) if judging.pairing else None:
        _offer_grades(grades, outcome, support)
    form.paragraph(REASONS, required=unfounded)
    form.ask(record)


def resolve(session: Session, parent: QWidget, judging: ReviewSession) -> None:
    if (opened := session.case.current) is None:
        return

    def record() -> None:
        outcome, graded = Outcome(outcomes.currentData()), _support(grades)
        by, reasons = form.text(RESOLVER), form.text(REASONS)
        if session.case.current is opened:
            session.case.record(lambda case: judging.resolve(case, by, outcome, reasons, graded))

    examination = judging.review(opened.history)
    said = " ".join(f"{log_text.opinion(each.record)}." for each in examination.standing)
    advice = f"{said} Each opinion stays in the log and in the reports, beside the resolution."
    form = FormDialog(parent, "Resolve the disagreement", advice, "Record")
    form.line(RESOLVER)
    outcomes = _choice(form, OUTCOME)
    # The most cautious comes first, so that no lead is made by not choosing.
    for each in CANDIDATE_OUTCOMES[::-1] if examination.person else SEARCH_OUTCOMES:
        outcomes.addItem(each.capitalize(), each.value)
    if grades := _choice(form, GRADE) if judging.pairing else None:
        _offer_grades(grades, Outcome(outcomes.currentData()))
        outcomes.currentIndexChanged.connect(
            lambda: _offer_grades(grades, Outcome(outcomes.currentData()))
        )
    form.paragraph(REASONS)
    form.ask(record)


def _choice(form: FormDialog, name: str) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    form.rows.addRow(label(name, "muted"), box)
    return box


def _offer_grades(box: QComboBox, outcome: Outcome, chosen: Support | None = None) -> None:
    box.clear()
    box.addItem("Not graded", "")
    for each in SUPPORT_FOR[outcome]:
        box.addItem(each.capitalize(), each.value)
    box.setCurrentIndex(box.findData(chosen.value if chosen else ""))


def _support(box: QComboBox | None) -> Support | None:
    return Support(box.currentData()) if box and box.currentData() else None
