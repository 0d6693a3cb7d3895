"""The probe beside the candidate, large: under their meshes, or stained by one filter's answer."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPen

from analyst_app.faces.face import Point
from analyst_app.recognition.methods.gabor_graph.bank import ANGLES, SIDES, SIZE
from analyst_app.recognition.methods.gabor_graph.matching import Correspondences
from analyst_app.report.qt_images import to_image
from analyst_app.session import Session
from analyst_app.ui import theme
from analyst_app.ui.views.explain.choices import Choices
from analyst_app.ui.views.explain.figure import Figure
from analyst_app.ui.views.gabor.scene import GaborScene
from analyst_app.ui.widgets.layout import Card, row
from analyst_app.ui.widgets.text import ElidedLabel, label
from analyst_app.workflows.explain.gabor_pictures import (
    ABOUT_PATCHES,
    ABOUT_SIMILARITY,
    FINE,
    Response,
)
from analyst_app.workflows.search.score_text import score_text

_JOB = "gabor-pair"
_LEVELS = {
    f"{name} · {side}": f"{about} The responses are {side} points a side."
    for side, name, about in zip(
        SIDES,
        ("Coarse", "Middle", "Fine"),
        (
            "The whole face is placed first.",
            "Each patch is looked for near where the whole face was found.",
            "Small patches, placed to a fraction of a point: the gabor score.",
        ),
        strict=True,
    )
}
_MODES = {
    "Matching patches": "Where each patch of the candidate was found in the probe.",
    "Filter response": "One filter’s answer, over both faces. Click any tile to choose it.",
}
_LINES = ("vertical", "rising", "horizontal", "falling")
_BLIND = "Blind review: scores, and maps of them, are hidden."


class CropFigure(Figure):
    """A picture of a crop. It tells where it is pointed at, and can mark a place or a patch."""

    pointed = Signal(object)
    """A `Point` of the crop, or None."""

    def __init__(self, caption: str) -> None:
        super().__init__(caption)
        self.marked: Point | None = None
        self._patch = 0.0
        self.setMouseTracking(True)

    def mark(self, point: Point | None, patch: float = 0.0) -> None:
        """With a square that is `patch` wide, or else with cross hairs."""
        self.marked, self._patch = point, patch
        self.update()

    def on_screen(self, point: Point) -> QPointF:
        """A crop's (0, 0) is the middle of a pixel."""
        frame = self.frame()
        return frame.topLeft() + QPointF(point[0] + 0.5, point[1] + 0.5) * frame.width() / SIZE

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        frame = self.frame()
        at = (event.position() - frame.topLeft()) * SIZE / frame.width()
        inside = frame.contains(event.position())
        self.pointed.emit((at.x() - 0.5, at.y() - 0.5) if inside else None)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def paint_over(self, painter: QPainter) -> None:
        if self.marked is None:
            return
        centre, half = self.on_screen(self.marked), self._patch / 2 * self.frame().width() / SIZE
        arms = QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)
        for pen in (QPen(theme.colour(theme.WELL), 3.5), QPen(theme.colour(theme.TEXT), 1.5)):
            painter.setPen(pen)
            if half:
                painter.drawRect(QRectF(centre - QPointF(half, half), centre + QPointF(half, half)))
            else:
                painter.drawLines([QLineF(centre + arm * 5, centre + arm * 20) for arm in arms])


class MatchPanel(Card):
    choice_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._scene: GaborScene | None = None
        self._response = Response(FINE, 0)
        self.mode = Choices("What is drawn on the faces", _MODES, self.choice_changed.emit)
        self.level = Choices("Level of the pyramid", _LEVELS, self.choice_changed.emit)
        self.level.setCurrentIndex(FINE)
        self.probe, self.reference = CropFigure("Probe"), CropFigure("Candidate")
        self.similarity = CropFigure("")
        """For the view to place."""
        self.similarity.setAccessibleName(ABOUT_SIMILARITY)
        self._figures = self.probe, self.reference, self.similarity
        self.about, self.summary = label(role="caption", wrap=True), ElidedLabel()
        self.about.setFixedHeight(2 * self.about.fontMetrics().lineSpacing())
        self.header.insertWidget(0, self.mode)
        self.header.addWidget(self.level)
        self.body.addWidget(self.about)
        self.body.addLayout(row(self.probe, self.reference), 1)
        self.body.addWidget(self.summary)
        self.body.setContentsMargins(theme.MARGIN, 0, theme.MARGIN, theme.GAP)
        self.body.setSpacing(4)
        self.probe.pointed.connect(self._point_at_probe)
        self.reference.pointed.connect(self._point)
        self.similarity.pointed.connect(self._point)

    @property
    def shows_response(self) -> bool:
        return self.mode.currentIndex() == 1

    def display(self, scene: GaborScene | None, response: Response) -> None:
        self._scene, self._response = scene, response
        over_faces, telling = self.shows_response, self._session.review.allows_scores
        self.about.setText(_about(response) if over_faces else ABOUT_PATCHES)
        self._session.jobs.cancel(_JOB)
        self._point(None)
        if scene is None:
            for figure in self._figures:
                figure.display(None)
            return

        def draw(_: object) -> list[QImage]:
            pictures, level = scene.pictures, response.level
            if over_faces:
                pair = pictures.response_over_faces(response)
            else:
                pair = pictures.patches(level, mark_dropped=telling)
            scored = to_image(pictures.similarity(level)) if telling else QImage()
            return [*map(to_image, pair), scored]

        self._session.jobs.start("", draw, self._show, key=_JOB)

    def _show(self, images: list[QImage]) -> None:
        presented, scene = self._session.candidates, self._scene
        name = presented.label_of(scene.candidate.person_id) + scene.note if scene else ""
        captions = presented.probe_caption, name, ""
        for figure, image, caption in zip(self._figures, images, captions, strict=True):
            figure.display(image, caption)

    def _point_at_probe(self, point: Point | None) -> None:
        self._point(point, on_probe=True)

    def _point(self, point: Point | None, on_probe: bool = False) -> None:
        """The cursor is linked: what it marks on one face is marked on the other."""
        for figure in self._figures:
            figure.mark(point if self.shows_response else None)
        if self._scene is None:
            self.summary.setText("")
        elif self.shows_response:
            self.summary.setText(_readings(self._scene, self._response, point))
        else:
            level = self._scene.pictures.levels[self._response.level]
            patch = _patch_at(level, point, on_probe) if point else None
            if patch is not None:
                places = level.probe, level.reference, level.reference
                for figure, centres in zip(self._figures, places, strict=True):
                    figure.mark(tuple(centres.reshape(-1, 2)[patch]), level.patch)
            self.summary.setText(self._session.review.disclose(_describe(level, patch)) or _BLIND)


def _patch_at(level: Correspondences, point: Point, on_probe: bool) -> int | None:
    centres = (level.probe if on_probe else level.reference).reshape(-1, 2)
    distances = np.abs(centres - point).max(1)
    return int(distances.argmin()) if distances.min() <= level.patch / 2 + 1 else None


def _about(response: Response) -> str:
    size = ("broad", "medium", "fine")[response.level]
    angle = f"{math.degrees(ANGLES[response.orientation]):.0f}°"
    stain = "Orange shows where it answers strongly"
    if response.part == "real":
        stain = "Orange shows its light ridges and blue its dark ones"
    return (
        f"This filter ({angle}) picks out {size} {_LINES[response.orientation]} lines. {stain}, "
        "on one scale for both faces. The background is masked out."
    )


def _readings(scene: GaborScene, response: Response, point: Point | None) -> str:
    if point is None:
        return "Point at either face to mark the same place on both."
    x, y = np.rint(point).astype(int).clip(0, SIZE - 1)
    probe, reference = (_signed(each) for each in scene.pictures.values(response)[:, y, x])
    return f"The answer here: {probe} in the probe  ·  {reference} in the candidate"


def _signed(value: float) -> str:
    return f"{value:.2f}".replace("-", "−")


def _describe(level: Correspondences, patch: int | None) -> str:
    if patch is not None:
        moved = np.hypot(*(level.probe - level.reference).reshape(-1, 2)[patch])
        fate = "kept" if level.kept.flat[patch] else "dropped"
        likeness = _signed(level.quality.flat[patch])
        return f"This patch: similarity {likeness}  ·  moved {moved:.1f} px  ·  {fate}"
    score = f"Score of this pair {score_text(level.score)}"
    if level.kept.size == 1:
        return f"{score}  ·  the face is one patch"
    kept = f"{np.count_nonzero(level.kept)} of {level.kept.size} patches kept"
    return f"{score}  ·  {kept}  ·  distortion {level.distortion:.2f}"
