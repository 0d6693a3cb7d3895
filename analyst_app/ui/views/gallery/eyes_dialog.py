"""Correct the points of an enrolled face, on its original photo."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from analyst_app.evidence.picture import Picture
from analyst_app.faces.alignment import portrait
from analyst_app.faces.face import Face, Landmarks, Points, points_of
from analyst_app.faces.placers import ANALYST
from analyst_app.session import Session
from analyst_app.storage.gallery import Gallery, Photo
from analyst_app.ui import theme
from analyst_app.ui.views.gallery import edits
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.images import ImageBox
from analyst_app.ui.widgets.layout import column, holder, row
from analyst_app.ui.widgets.marking import MarkingCanvas, landmarks_of
from analyst_app.ui.widgets.text import ElidedLabel, label
from analyst_app.workflows.gallery.curate import place_eyes
from analyst_app.workflows.gallery.originals import read_original

_ADVICE = (
    "Drag each marker onto the centre of its pupil, or choose one and nudge it with the arrow "
    "keys. A third point, on the mouth, is optional."
)


def correct_eyes(session: Session, gallery: Gallery, photo_id: int, parent: QWidget) -> None:
    def read(_: object) -> tuple[Photo, Picture]:
        photo = gallery.photo(photo_id)
        return photo, read_original(photo)

    def show(opened: tuple[Photo, Picture]) -> None:
        if session.gallery.current is gallery:
            EyesDialog(session, gallery, *opened, parent).open()

    session.jobs.start("Reading the original", read, show, key="gallery-original")


class EyesDialog(QDialog):
    def __init__(
        self,
        session: Session,
        gallery: Gallery,
        photo: Photo,
        original: Picture,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Correct the eyes")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._gallery = session, gallery
        self._photo, self._original = photo, original
        self.canvas = MarkingCanvas("The original photo")
        self.canvas.set_photo(original.pixels)
        self.canvas.set_points(points_of(photo.landmarks))
        self.preview = ImageBox("The face as it will be shown", 156, 180)
        self.preview.setFixedHeight(180)
        self.problem = label(role="error", wrap=True)
        self.save_button = button("Save", self.save, role="primary")
        self.save_button.setDefault(True)
        self.save_button.setEnabled(False)
        side = column(
            ElidedLabel(photo.subject, "heading"),
            ElidedLabel(photo.origin.label, "caption"),
            self.preview,
            label(_ADVICE, "muted", wrap=True),
            button("Clear the points", self.clear, "close"),
            self.problem,
            None,
            row(button("Cancel", self.reject), self.save_button),
        )
        panel = holder(side)
        panel.setFixedWidth(230)
        self.setLayout(row(self.canvas, panel, grow=self.canvas, margin=theme.MARGIN, gap=12))
        self.resize(900, 600)
        self.canvas.edited.connect(self._edited)
        self.canvas.refused.connect(self.problem.setText)
        if photo.landmarks:
            self.canvas.frame_face(photo.landmarks)
        self._preview(photo.landmarks)

    def clear(self) -> None:
        self.canvas.set_points(())
        self.canvas.fit()
        self.canvas.setFocus()
        self._edited(())

    def save(self) -> None:
        gallery, photo, original = self._gallery, self._photo, self._original
        if marks := landmarks_of(self.canvas.points):
            edits.save(
                self._session,
                "Saving the eyes",
                lambda: place_eyes(gallery, photo, original, marks, ANALYST),
            )
            self.accept()

    def _edited(self, points: Points) -> None:
        self.problem.clear()
        self.save_button.setEnabled(len(points) > 1)
        self._preview(landmarks_of(points))

    def _preview(self, marks: Landmarks | None) -> None:
        pixels = self._original.pixels
        self._session.jobs.start(
            "",
            lambda _: portrait(Face.cut(pixels, marks), 312, 360) if marks else None,
            self.preview.set_pixels,
            key="gallery-preview",
        )
