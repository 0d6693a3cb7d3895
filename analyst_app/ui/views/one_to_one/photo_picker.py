"""A photo from a file, and which face in it is meant."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.evidence.kinds import is_video
from analyst_app.evidence.reading import read_pictures
from analyst_app.session.draft import Draft
from analyst_app.session.jobs import Jobs
from analyst_app.ui.views.search.probe.canvas import ProbeCanvas
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.layout import column, row
from analyst_app.ui.widgets.notices import EmptyState
from analyst_app.ui.widgets.text import label
from analyst_app.workflows.choosing import picture_with_face
from analyst_app.workflows.locate import Locator, Proposal
from analyst_app.workflows.search.query import ProbeView


class PhotoPicker(QWidget):
    changed = Signal()

    def __init__(self, jobs: Jobs, name: str) -> None:
        super().__init__()
        self._jobs, self._key = jobs, f"photo of {name}"
        self._draft: Draft | None = None
        self._proposals: list[Proposal] = []
        self.canvas = ProbeCanvas()
        self.canvas.setAccessibleName(f"Photo of {name}")
        self.advice = label(role="caption", wrap=True)
        self._pages = QStackedWidget()
        self._pages.addWidget(EmptyState("photo", "No photo is chosen"))
        self._pages.addWidget(self.canvas)
        below = row(self.advice, button("Choose a photo…", self._browse, "open"), grow=self.advice)
        self.setLayout(column(self._pages, below, grow=self._pages))
        self.canvas.picked.connect(self._pick)
        self.canvas.edited.connect(
            lambda points: self._draft and self._show(self._draft.edited(points))
        )
        self.canvas.refused.connect(self.advice.setText)

    @property
    def view(self) -> ProbeView | None:
        return self._draft.view if self._draft else None

    def open(self, path: Path) -> None:
        def read(progress: Progress) -> tuple[Draft, list[Proposal]]:
            if is_video(path):
                raise Refusal(f"{path.name} is a video. Open it in Search, and mark a frame there.")
            picture = picture_with_face(read_pictures(path, progress=progress), progress)
            return Draft(picture), Locator.load().find(picture.pixels, progress)

        self._draft = None
        self._pages.setCurrentIndex(0)
        self.changed.emit()
        self._jobs.start("Finding faces", read, self._offer, self._refuse, key=self._key)

    def _browse(self) -> None:
        if path := dialogs.open_file(self, "Choose a photo"):
            self.open(path)

    def _refuse(self, problem: str) -> None:
        self.advice.setText(problem)

    def _offer(self, read: tuple[Draft, list[Proposal]]) -> None:
        draft, self._proposals = read
        self._pages.setCurrentIndex(1)
        self._show(draft)
        if len(self._proposals) == 1 and not self._proposals[0].doubt:
            self._pick(self._proposals[0])

    def _pick(self, face: Proposal) -> None:
        if self._draft:
            self._show(self._draft.marked(face.landmarks, face.placed_by))

    def _show(self, draft: Draft) -> None:
        self._draft = draft
        self.canvas.show_draft(draft, self._proposals)
        unmarked = "Click a face, or both eyes." if self._proposals else "Click both eyes."
        self.advice.setText(draft.picture.origin.label if draft.view else unmarked)
        self.changed.emit()
