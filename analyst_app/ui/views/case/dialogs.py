"""The questions that casework asks. Each returns at once, and acts when it is answered."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget
from shiboken6 import isValid

from analyst_app.base.errors import Refusal
from analyst_app.base.locations import is_demo
from analyst_app.session import Session
from analyst_app.storage.case import Case, records
from analyst_app.ui.widgets import dialogs, preferences
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.form import FormDialog
from analyst_app.ui.widgets.text import literal
from analyst_app.workflows.case import recording
from analyst_app.workflows.case.creation import create_case
from analyst_app.workflows.case.examining import review

NUMBER, EXAMINER, REASON = "Case number", "Examiner", "Reason or authority"
FOLDER, REASONS, REVIEWER = "Folder", "Reasons", "Reviewer"


def file_name(text: str) -> str:
    """A case number as one harmless part of a path."""
    return "case-" + re.sub(r"\W+", "-", text)[:60].strip("-") if text else "case"


def new_case(session: Session, parent: QWidget, evidence: Sequence[Path] = ()) -> None:
    """`evidence` is scanned into it as soon as it is made."""
    advice = "A private folder that keeps the evidence and logs every search and decision."
    if evidence:
        advice = f"Evidence is sorted in a case, so make one for it. {advice}"
    form = FormDialog(parent, "New case", advice, "Create")
    _ask_details(form, records.Details("", "", ""))
    recent = [it for it in preferences.recent("case") if isinstance(it, Path) and not is_demo(it)]
    take_probe = QCheckBox(literal(f"Take in the probe on screen, {session.loose_probe[:40]}"))
    place = recent[0].parent if recent else Path.home() / "Face Analyst cases"

    def suggest() -> None:
        if not folder.isModified():
            folder.setText(str(place / file_name(form.text(NUMBER))))

    def browse() -> None:
        nonlocal place
        if chosen := dialogs.open_folder(form, "Where to make the case's folder"):
            place = chosen
            folder.setModified(False)
            suggest()

    def create() -> None:
        path, details = Path(form.text(FOLDER)).expanduser(), _stated(form)
        form.agree.setEnabled(False)
        session.jobs.save(
            "Creating the case",
            lambda progress: create_case(path, *details),
            created,
            form.problem.setText,
        )

    def created(case: Case) -> None:
        session.adopt_case(case, isValid(form) and take_probe.isChecked())
        session.scans.add(evidence)
        if isValid(form):
            form.accept()

    folder = form.line(FOLDER, beside=button("Choose…", browse))
    if session.loose_probe:
        form.rows.addRow("", take_probe)
    form.fields[NUMBER].textChanged.connect(suggest)
    suggest()
    form.ask(create, stay=True)


def edit_details(session: Session, parent: QWidget) -> None:
    def save() -> None:
        details = _stated(form)
        session.case.record(lambda case: recording.state_details(case, *details))

    if session.case.current:
        form = FormDialog(
            parent, "Case details", "What was stated before stays in the log.", "Save"
        )
        _ask_details(form, session.case.current.history.details)
        form.ask(save)


def begin_second_review(session: Session, parent: QWidget, then: Callable[[], object]) -> None:
    def begin() -> None:
        name = form.text(REVIEWER)
        try:
            review.check_second_reviewer(history, name)
        except Refusal as refusal:
            form.problem.setText(str(refusal))
            return
        hide = blind.isChecked()
        session.case.closing.emit()  # A half-typed note is still the examiner's.
        session.case.record(
            lambda case: review.begin_second_review(case, name, hide), lambda _: then()
        )
        session.review.set_blind(hide)
        form.accept()

    if session.case.current:
        history = session.case.current.history
        advice = (
            "Until the review is ended, everyone else's marks, notes and opinions are hidden, "
            "and so is the log. Each candidate who was judged is listed among fillers. "
            "Hand over the screen after beginning."
        )
        form = FormDialog(parent, "Second review", advice, "Begin")
        form.line(REVIEWER)
        blind = QCheckBox("Blind: hide names, scores and ranks too")
        blind.setChecked(True)
        form.rows.addRow("", blind)
        form.ask(begin, stay=True)


def _ask_details(form: FormDialog, details: records.Details) -> None:
    form.line(NUMBER, details.number)
    form.line(EXAMINER, details.examiner)
    form.paragraph(REASON, details.reason)


def _stated(form: FormDialog) -> tuple[str, str, str]:
    return form.text(NUMBER), form.text(EXAMINER), form.text(REASON)
