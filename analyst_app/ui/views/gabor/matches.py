"""One level's correspondences on both faces, and the map of how alike each patch is."""

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from analyst_app.base.arrays import Array
from analyst_app.recognition.methods.gabor_graph.bank import SIDES, SIZE
from analyst_app.recognition.methods.gabor_graph.matching import Correspondences
from analyst_app.report.qt_images import to_image
from analyst_app.session.candidates import PresentedList
from analyst_app.session.review import ReviewMode
from analyst_app.ui import theme
from analyst_app.ui.views.explain import shading
from analyst_app.ui.views.explain.choices import Choices
from analyst_app.ui.views.explain.figure import Figure, colour_key
from analyst_app.ui.views.gabor.scene import GaborScene
from analyst_app.ui.widgets.layout import Card, holder, row
from analyst_app.ui.widgets.text import ElidedLabel
from analyst_app.workflows.search.score_text import score_text

NOWHERE = -1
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
_ABOUT_PROBE = "Where each of the candidate’s patches was found. A bent mesh costs score."
_ABOUT_REFERENCE = "The candidate is cut into a regular grid. A cross marks a dropped patch."
_ABOUT_MAP = "How alike each patch is once lined up, from 0 (purple) to 1 (yellow)."
_BLIND = "Blind review: scores, and maps of them, are hidden."


class _PatchFigure(Figure):
    """A crop with patch centres on it. Pointing at one outlines it."""

    pointed = Signal(int)

    def __init__(self, caption: str, about: str, meshed: bool = True) -> None:
        super().__init__(caption, about)
        self.centres: Array = np.empty((0, 0, 2))
        self.kept: Array = np.empty((0, 0), bool)
        self.outlined, self._patch, self._meshed = NOWHERE, 0.0, meshed
        self.setMouseTracking(True)

    def place(self, centres: Array, patch: float, kept: Array) -> None:
        self.centres, self._patch, self.kept = centres, patch, kept
        self.update()

    def on_screen(self) -> Array:
        """(patches, 2) centres in the widget. A crop's (0, 0) is the middle of a pixel."""
        frame = self.frame()
        scaled = (self.centres.reshape(-1, 2) + 0.5) * frame.width() / SIZE
        placed: Array = scaled + np.array([frame.left(), frame.top()])
        return placed

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        distances = np.abs(self.on_screen() - (at.x(), at.y())).max(1)
        near = len(distances) and distances.min() <= self._half_patch() + 1
        self.pointed.emit(int(distances.argmin()) if near else NOWHERE)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(NOWHERE)

    def paint_over(self, painter: QPainter) -> None:
        points = [QPointF(x, y) for x, y in self.on_screen().tolist()]
        if self._meshed:
            self._paint_mesh(painter, points)
        for point, kept in zip(points, self.kept.ravel().tolist(), strict=True):
            if not kept:
                arms = [QLineF(point - QPointF(3, by), point + QPointF(3, by)) for by in (3, -3)]
                _stroke(painter, arms, theme.DANGER if self._meshed else theme.TEXT, 1.6)
        if 0 <= self.outlined < len(points):
            _stroke(painter, self._outline(points[self.outlined]), theme.WARNING, 2)

    def _paint_mesh(self, painter: QPainter, points: list[QPointF]) -> None:
        across = self.centres.shape[1]
        lines = [QLineF(*pair) for pair in zip(points, points[across:], strict=False)]
        lines += [QLineF(points[at - 1], points[at]) for at in range(len(points)) if at % across]
        _stroke(painter, lines or self._outline(points[0]), theme.ACCENT, 1.1)
        painter.setPen(QPen(theme.colour(theme.WELL, 0.7), 1))
        painter.setBrush(theme.colour(theme.ACCENT))
        for point, kept in zip(points, self.kept.ravel().tolist(), strict=True):
            if kept:
                painter.drawEllipse(point, 2.8, 2.8)

    def _half_patch(self) -> float:
        return self._patch / 2 * self.frame().width() / SIZE

    def _outline(self, centre: QPointF) -> list[QLineF]:
        half = QPointF(self._half_patch(), self._half_patch())
        box = QRectF(centre - half, centre + half)
        corners = box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft()
        return [QLineF(corners[at - 1], corner) for at, corner in enumerate(corners)]


def _stroke(painter: QPainter, lines: list[QLineF], colour: str, width: float) -> None:
    """With a dark edge, to show on a bright cheek as well as in a shadow."""
    for pen in (
        QPen(theme.colour(theme.WELL, 0.4), width + 1.6),
        QPen(theme.colour(colour), width),
    ):
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        painter.setPen(pen)
        painter.drawLines(lines)


class MatchPanel(Card):
    level_changed = Signal()

    def __init__(self, presented: PresentedList, review: ReviewMode) -> None:
        super().__init__("Correspondences")
        self._presented, self._review = presented, review
        self._scene: GaborScene | None = None
        self.level = Choices("Level of the pyramid", _LEVELS, self.level_changed.emit)
        self.level.setCurrentIndex(len(SIDES) - 1)
        self.probe = _PatchFigure("Probe", _ABOUT_PROBE)
        self.reference = _PatchFigure("Candidate", _ABOUT_REFERENCE)
        self.similarity = _PatchFigure("Local similarity", _ABOUT_MAP, meshed=False)
        self._figures = self.probe, self.reference, self.similarity
        self.summary = ElidedLabel(role="caption")
        ramp = to_image(shading.heat(np.linspace(0, 1, 64)[None], 0, 1))
        self._key = holder(colour_key("unlike", ramp, "alike"))
        self.header.addWidget(self.level)
        self.body.addLayout(row(*self._figures), 1)
        self.body.addLayout(row(self.summary, self._key, grow=self.summary))
        self.body.setContentsMargins(theme.MARGIN, 4, theme.MARGIN, theme.GAP)
        for figure in self._figures:
            figure.pointed.connect(self._point)

    @property
    def _shown(self) -> Correspondences | None:
        return self._scene.levels[self.level.currentIndex()] if self._scene else None

    def display(self, scene: GaborScene | None) -> None:
        self._scene = scene
        level, scored = self._shown, self._review.disclose(scene)
        for part in (self.similarity, self._key):
            part.setVisible(self._review.allows_scores)
        if scene and level and self._presented.probe_faces:
            name = self._presented.label_of(scene.candidate.person_id)
            self.probe.display(scene.probe.crop, self._presented.probe_caption)
            self.reference.display(scene.reference.crop, name)
            self.similarity.display(
                scored.similarity[self.level.currentIndex()] if scored else None
            )
            kept = level.kept if scored else np.ones_like(level.kept)
            places = level.probe, level.reference, level.reference
            for figure, centres in zip(self._figures, places, strict=True):
                figure.place(centres, level.patch, kept)
        else:
            for figure in self._figures:
                figure.display(None)
        self._point(NOWHERE)

    def _point(self, patch: int) -> None:
        for figure in self._figures:
            figure.outlined = patch
            figure.update()
        level = self._shown
        words = self._review.disclose(_describe(level, patch) if level else "")
        self.summary.setText(_BLIND if words is None else words)


def _describe(level: Correspondences, patch: int) -> str:
    if patch != NOWHERE:
        moved = np.hypot(*(level.probe - level.reference).reshape(-1, 2)[patch])
        fate = "kept" if level.kept.flat[patch] else "dropped"
        likeness = f"{level.quality.flat[patch]:.2f}".replace("-", "−")
        return f"This patch: similarity {likeness}  ·  moved {moved:.1f} px  ·  {fate}"
    score = f"Score of this pair {score_text(level.score)}"
    if level.kept.size == 1:
        return f"{score}  ·  the face is one patch"
    kept = f"{np.count_nonzero(level.kept)} of {level.kept.size} patches kept"
    return f"{score}  ·  {kept}  ·  distortion {level.distortion:.2f}"
