"""Open a case, and put the window back as the work was left."""

from pathlib import Path

from analyst_app.base.progress import Progress
from analyst_app.session.case import OPENING_CASE
from analyst_app.session.draft import Draft
from analyst_app.session.session import Session
from analyst_app.storage.case import Case
from analyst_app.workflows.case.restore import ResumePoint, resume


def reopen_case(session: Session, folder: Path) -> None:
    def read(progress: Progress) -> tuple[Case, ResumePoint]:
        case = Case.open(folder)
        return case, resume(case)

    def show(opened: tuple[Case, ResumePoint]) -> None:
        _resume(session, *opened)

    session.jobs.start("Opening the case", read, show, key=OPENING_CASE)


def _resume(session: Session, case: Case, left: ResumePoint) -> None:
    session.case.closing.emit()
    if left.views or left.unmarked:
        session.probe.reset()
    session.adopt_case(case)
    if case.history.in_blind_review:
        session.review.set_blind(True)
    if left.result:
        session.search.show(left.result, left.number)
    elif left.views:
        session.probe.reset([Draft.of(view) for view in left.views])
    elif left.unmarked:
        session.probe.reset([Draft(left.unmarked)])
    # A stranger's case may name any path: follow only one that this user has opened before.
    folder, gallery = case.gallery_folder, session.gallery.current
    is_open = gallery and gallery.folder.absolute() == folder
    if folder and folder in session.recent.recent("gallery") and not is_open:
        session.gallery.open(folder, search=False)
