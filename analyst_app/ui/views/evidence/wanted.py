"""Saying whom to find in the evidence: a face in a photo, or a person of the gallery."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from analyst_app.base.progress import Progress
from analyst_app.evidence.reading import read_still
from analyst_app.faces.face import Points
from analyst_app.session import Session
from analyst_app.session.draft import Draft
from analyst_app.session.evidence.finding import Finder
from analyst_app.ui.views.gallery import listings
from analyst_app.ui.views.gallery.grid import TileGrid
from analyst_app.ui.views.search.probe.canvas import ProbeCanvas
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.form import FormDialog
from analyst_app.workflows.locate import Locator, Proposal

_READING, _LISTING = "wanted-photo", "wanted-people"


def by_photo(session: Session, finder: Finder, parent: QWidget) -> None:
    """A lone, undoubted face is taken without a question."""
    path = dialogs.open_file(parent, "Choose a photo of the person to find")
    if path is None:
        return

    def read(progress: Progress) -> tuple[Draft, list[Proposal]]:
        picture = read_still(path)
        return Draft(picture), Locator.load().find(picture.pixels, progress)

    def choose(found: tuple[Draft, list[Proposal]]) -> None:
        draft, faces = found
        if len(faces) == 1 and not faces[0].doubt:
            finder.find_face(draft.marked(faces[0].landmarks, faces[0].placed_by))
        else:
            FaceChoice(parent, draft, faces, finder.find_face)

    session.jobs.start("Finding faces", read, choose, key=_READING)


class FaceChoice(FormDialog):
    def __init__(
        self, parent: QWidget, draft: Draft, faces: list[Proposal], then: Callable[[Draft], None]
    ) -> None:
        advice = "Click the person's outline, or else both of their eyes."
        super().__init__(parent, "Which face?", advice, "Find")
        self._draft = draft
        self.canvas = ProbeCanvas()
        self.canvas.setMinimumSize(720, 440)
        self.canvas.show_draft(draft, faces)
        self.canvas.picked.connect(self._pick)
        self.canvas.edited.connect(self._mark)
        self.canvas.refused.connect(self.problem.setText)
        self.rows.addRow(self.canvas)
        self.ask(lambda: then(self._draft))
        self.agree.setEnabled(False)
        self.canvas.setFocus()

    def _pick(self, face: Proposal) -> None:
        self._draft = self._draft.marked(face.landmarks, face.placed_by)
        self.agree.setEnabled(True)
        self.agree.click()

    def _mark(self, points: Points) -> None:
        self._draft = self._draft.edited(points)
        self.agree.setEnabled(self._draft.view is not None)


class PersonChoice(FormDialog):
    def __init__(self, session: Session, finder: Finder, parent: QWidget) -> None:
        advice = "The case's sightings are ranked against their photos."
        super().__init__(parent, "Find a person of the gallery", advice, "Find")
        self._session = session
        self.grid = TileGrid(session.jobs, "People to find")
        self.grid.setMinimumSize(660, 370)
        self.line("Name or id", required=False).textChanged.connect(self._list)
        self.rows.addRow(self.grid)
        self.grid.selection_changed.connect(self._enable)
        self.grid.activated.connect(self.agree.click)
        self.ask(lambda: finder.find_person(self.grid.selected or 0))
        self._list("")

    def _list(self, words: str) -> None:
        self.agree.setEnabled(False)
        if gallery := self._session.gallery.current:
            people = partial(listings.people, gallery, listings.Narrowing(words.strip()), None)
            self._session.jobs.start("", lambda _: people(), self._show, key=_LISTING)

    def _show(self, listing: listings.Listing) -> None:
        self.grid.selected = None
        self.grid.show_listing(listing, afresh=True)

    def _enable(self) -> None:
        self.agree.setEnabled(bool(self.grid.selected))
