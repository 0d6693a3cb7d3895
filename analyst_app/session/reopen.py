"""Open a case, and put the window back as the work was left."""

from collections.abc import Callable
from pathlib import Path

from analyst_app.base.progress import Progress
from analyst_app.session.case import OPENING_CASE
from analyst_app.session.draft import Draft
from analyst_app.session.session import Session
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Location
from analyst_app.workflows.case.galleries import find_gallery
from analyst_app.workflows.case.restore import ResumePoint, restore, resume
from analyst_app.workflows.evidence.pictures import ExhibitReader
from analyst_app.workflows.evidence.search_all import best_views
from analyst_app.workflows.search.query import SearchResult

_RESTORING = "case-restore"


def reopen_case(
    session: Session,
    folder: Path,
    take_probe: bool = False,
    then: Callable[[], object] = lambda: None,
) -> None:
    """With `take_probe`, the probe on screen is filed in the case and the work goes on with it."""
    known = session.recent.recent("gallery")

    def read(progress: Progress) -> tuple[Case, ResumePoint, Location | None]:
        case = Case.open(folder)
        return case, resume(case), find_gallery(case, known)

    def show(opened: tuple[Case, ResumePoint, Location | None]) -> None:
        case, left, searched = opened
        session.adopt_case(case, take_probe)
        if case.history.in_blind_review:
            session.review.set_blind(True)
        if not session.probe.drafts:
            _resume(session, left, searched)
        then()

    session.jobs.start("Opening the case", read, show, key=OPENING_CASE)


def reopen_search(
    session: Session, number: int, person_id: int | None = None, view: str = "search"
) -> None:
    """Put one of the open case's searches on screen, as it was recorded."""

    def show(result: SearchResult) -> None:
        if case is session.case.current:
            session.comparing.put_aside()
            session.search.show(result, number)
            if person_id is not None:
                session.candidates.select(person_id)
            session.show_view(view)

    if case := session.case.current:
        title = f"Opening search {number}"
        session.jobs.start(title, lambda _: restore(case, number), show, key=_RESTORING)


def open_unknown(session: Session, unknown: int) -> None:
    """Their latest search, or else a new one with their best views."""
    if (case := session.case.current) is None:
        return
    if searches := [run.number for run in case.history.runs if run.unknown == unknown]:
        reopen_search(session, searches[-1])
        return

    def read(progress: Progress) -> list[Draft]:
        with ExhibitReader(case, progress) as reader:
            return [Draft.of(view) for view in best_views(case, unknown, reader)]

    def search(drafts: list[Draft]) -> None:
        if case is session.case.current:
            session.comparing.put_aside()
            session.probe.reset(drafts)
            session.show_view("search")
            session.search.run()

    if unknown in case.history.sorting.unknowns:
        session.jobs.start("Reading their best views", read, search, key=_RESTORING)


def _resume(session: Session, left: ResumePoint, searched: Location | None) -> None:
    if left.result:
        session.search.show(left.result, left.number)
    elif left.views:
        session.probe.reset([Draft.of(view) for view in left.views])
    elif left.unmarked:
        session.probe.reset([Draft(left.unmarked)])
    gallery = session.gallery.current
    if searched and not (gallery and gallery.location == searched):
        session.gallery.open(searched, search=False)
