"""The probe's photo, with the detector's proposals to pick from and the paint over it."""

import math

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPen

from analyst_app.faces.face import Disc, Landmarks, Point
from analyst_app.faces.placers import ANALYST
from analyst_app.report.qt_images import draw_paint
from analyst_app.session.draft import Draft
from analyst_app.ui import theme
from analyst_app.ui.views.search.probe.brush import stroked
from analyst_app.ui.widgets.canvas import PhotoCanvas
from analyst_app.ui.widgets.marking import MarkingCanvas, draw_marker
from analyst_app.ui.widgets.outlines import REACH, draw_outline, middle_of, outline_of
from analyst_app.workflows.locate import Proposal


def _covers(landmarks: Landmarks, point: Point) -> bool:
    return math.dist(middle_of(landmarks), point) <= REACH * landmarks.size


class ProbeCanvas(MarkingCanvas):
    picked = Signal(object)
    """The `Proposal` that was clicked, or whose number was typed."""
    painted = Signal(object)
    """Every `Disc`, after a stroke of the brush."""
    restarting = Signal()
    """A click away from the detector's points may be another face's first eye, or no longer."""

    def __init__(self) -> None:
        super().__init__("Probe photo")
        self._draft: Draft | None = None
        self._proposals: list[Proposal] = []
        self._mouth: Point | None = None
        self.other_eye: Point | None = None
        """Where that click fell. The points stay until a second, so a stray one is harmless."""
        self._discs: tuple[Disc, ...] = ()
        self._brush = 0
        self._stroke: Point | None = None
        """Where the brush last touched, while the button is down."""

    def set_brush(self, radius: int) -> None:
        """In screen pixels. With 0, the mouse marks points."""
        self._brush = radius
        self.update()

    def show_proposed_mouth(self, mouth: Point | None) -> None:
        self._mouth = mouth
        self.update()

    def show_draft(self, draft: Draft | None, proposals: list[Proposal]) -> None:
        earlier, self._draft, self._proposals = self._draft, draft, proposals
        if draft is not earlier:
            self.other_eye = None
            self._discs, self._stroke = draft.painted_out if draft else (), None
        if draft is None:
            self.set_photo(None)
        elif draft is not earlier:  # Or a late proposal would snatch a marker in mid-drag.
            is_new = earlier is None or earlier.picture is not draft.picture
            if is_new:
                self.set_photo(draft.picture.pixels, keep_viewport=_same_scene(earlier, draft))
            self.set_adjustments(draft.adjustments)
            self.set_points(draft.points)
            if is_new and draft.landmarks:
                self._keep_in_sight(draft.landmarks)
            elif earlier and draft.landmarks and draft.points != earlier.points:
                self._follow(draft.landmarks)
        self.update()

    def _keep_in_sight(self, face: Landmarks) -> None:
        """The zoom of another frame could show a bare wall, or somebody else."""
        if not all(map(self._shows, (face.right_eye, face.left_eye))):
            self.frame_face(face, self.viewport.angle)

    def _follow(self, face: Landmarks) -> None:
        """Undo, or a typed number, may go to a face that is out of sight."""
        if not any(map(self._shows, self.points)):
            self.frame_face(face, self.viewport.angle)

    def _shows(self, point: Point) -> bool:
        return self.rect().contains(self.to_widget(point).toPoint())

    def _offered(self) -> list[tuple[int, Proposal]]:
        """The numbered proposals, apart from the face that is being marked."""
        return [
            (number, proposal)
            for number, proposal in enumerate(self._proposals, 1)
            if len(self.points) != 1
            and not any(_covers(proposal.landmarks, point) for point in self.points[:2])
        ]

    def forget_other_eye(self) -> None:
        self.other_eye = None
        self.update()

    def click(self, point: Point) -> None:
        first = self.other_eye
        self.forget_other_eye()
        if first or self._marker_near(point) is None:
            hit = [face for _, face in self._offered() if _covers(face.landmarks, point)]
            if hit:
                self.picked.emit(min(hit, key=lambda f: math.dist(middle_of(f.landmarks), point)))
                return
            if first:
                self.points = (first,)
            elif self._draft and self._draft.proposed:
                self.other_eye = point
                self.restarting.emit()
                return
        super().click(point)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._brush:
            if event.button() == Qt.MouseButton.LeftButton and self._draft:
                self._paint_to(event.position())
            else:
                PhotoCanvas.mousePressEvent(self, event)  # Another button pans.
            return
        super().mousePressEvent(event)
        held = None if self._hold is None else self.active
        if held is not None and self._draft and self._draft.placed_by[held] != ANALYST:
            # A click on a proposed point says where it should have been.
            self._hold = QPointF()
            self._move(held, self.to_photo(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._stroke:
            self._paint_to(event.position())
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._stroke:
            self._end_stroke()
        else:
            super().mouseReleaseEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._end_stroke()
        super().focusOutEvent(event)

    def _paint_to(self, place: QPointF) -> None:
        assert self._draft
        (x, y), (width, height) = self.to_photo(place), self._draft.picture.size
        start, self._stroke = self._stroke, (x, y)
        if self._brush:
            discs = stroked(self._discs, start or (x, y), (x, y), self._brush / self.viewport.zoom)
            self._discs = tuple(
                (x, y, r) for x, y, r in discs if -r < x < width - 1 + r and -r < y < height - 1 + r
            )
        self.update()

    def _end_stroke(self) -> None:
        self._stroke = None
        if self._draft and self._discs != self._draft.painted_out:
            self.painted.emit(self._discs)

    def _loupe_point(self) -> Point | None:
        return None if self._brush else super()._loupe_point()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        typed = [face for number, face in self._offered() if event.text() == str(number)]
        if typed:
            self.picked.emit(typed[0])
        elif self.other_eye and event.key() == Qt.Key.Key_Backspace:
            self.forget_other_eye()
            self.restarting.emit()
        else:
            super().keyPressEvent(event)

    def paint_over(self, painter: QPainter) -> None:
        zoom = self.viewport.zoom
        draw_paint(painter, ((self.to_widget((x, y)), r * zoom) for x, y, r in self._discs))
        if self._brush and self._cursor is not None:
            ring = QPainterPath()
            ring.addEllipse(self._cursor, self._brush, self._brush)
            painter.strokePath(ring, QPen(theme.colour("black", 0.5), 3))
            painter.strokePath(ring, QPen(theme.colour(theme.TEXT), 1))
        for number, proposal in self._offered():
            shade = theme.WARNING if proposal.doubt else theme.ACCENT
            draw_outline(painter, outline_of(self, proposal.landmarks), str(number), shade)
        if self.other_eye:
            draw_marker(painter, self.to_widget(self.other_eye), theme.WARNING, square=False)
        if self._mouth and len(self.points) == 2:
            draw_marker(painter, self.to_widget(self._mouth), theme.MUTED, square=True)
        super().paint_over(painter)


def _same_scene(earlier: Draft | None, draft: Draft) -> bool:
    """Frames of one video keep the zoom, so that a face can be followed."""
    return (
        earlier is not None
        and earlier.picture.origin.sha256 == draft.picture.origin.sha256
        and earlier.picture.size == draft.picture.size
    )
