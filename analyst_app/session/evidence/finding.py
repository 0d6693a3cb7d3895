"""Find one person among the open case's sightings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from psygnal import Signal

from analyst_app.base.arrays import Pixels
from analyst_app.base.progress import Progress
from analyst_app.faces.alignment import portrait
from analyst_app.session.draft import Draft
from analyst_app.session.session import Session
from analyst_app.workflows.evidence.find import Appearance, Wanted, find

_FINDING = "evidence-find"


@dataclass(frozen=True, eq=False)
class Resemblances:
    who: str
    portrait: Pixels
    appearances: list[Appearance]


class Finder:
    changed = Signal()

    def __init__(self, session: Session) -> None:
        self._session = session
        self.found: Resemblances | None = None
        session.case.changed.connect(self.clear)
        session.case.edited.connect(self._screen)
        session.review.changed.connect(self._screen)

    def find_face(self, draft: Draft) -> None:
        if view := draft.view:
            self._find(partial(Wanted.in_views, [view]))

    def find_person(self, person_id: int) -> None:
        if gallery := self._session.gallery.current:
            self._find(partial(Wanted.in_gallery, gallery, person_id))

    def clear(self) -> None:
        self._session.jobs.cancel(_FINDING)
        self._show(None)

    @property
    def _allowed(self) -> bool:
        return self._session.review.allows_findings(self._session.case.current)

    def _find(self, describe: Callable[[], Wanted]) -> None:
        session, case = self._session, self._session.case.current
        if case is None or not self._allowed:
            session.report("Finding somebody needs an open case that is not under review.", "info")
            return

        def work(progress: Progress) -> Resemblances:
            wanted = describe()
            face = portrait(wanted.faces[0], 96, 112)
            return Resemblances(wanted.who, face, find(case, wanted, progress=progress))

        ended = session.case.edited.emit
        session.jobs.start("Finding the person", work, self._show, key=_FINDING, ended=ended)

    def _screen(self) -> None:
        if not self._allowed:
            self.clear()

    def _show(self, found: Resemblances | None) -> None:
        self.found = found if self._allowed else None
        self.changed.emit()
