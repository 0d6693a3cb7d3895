"""Open a case, and put the window back as the work was left."""

from pathlib import Path

from analyst_app.base.progress import Progress
from analyst_app.session.case import OPENING_CASE
from analyst_app.session.draft import Draft
from analyst_app.session.session import Session
from analyst_app.storage.case import Case
from analyst_app.workflows.case.galleries import find_gallery
from analyst_app.workflows.case.restore import ResumePoint, resume


def reopen_case(session: Session, folder: Path) -> None:
    known = session.recent.recent("gallery")

    def read(progress: Progress) -> tuple[Case, ResumePoint, Path | None]:
        case = Case.open(folder)
        return case, resume(case), find_gallery(case, known)

    def show(opened: tuple[Case, ResumePoint, Path | None]) -> None:
        _resume(session, *opened)

    session.jobs.start("Opening the case", read, show, key=OPENING_CASE)


def _resume(session: Session, case: Case, left: ResumePoint, searched: Path | None) -> None:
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
    gallery = session.gallery.current
    if searched and not (gallery and gallery.folder == searched):
        session.gallery.open(searched, search=False)
