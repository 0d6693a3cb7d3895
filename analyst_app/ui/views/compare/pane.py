"""One side of a comparison: a photo, with numbered rings where features were marked."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPen

from analyst_app.evidence.picture import Adjustments
from analyst_app.faces.face import Landmarks, Point
from analyst_app.storage.case.records import Mark
from analyst_app.storage.case.vocabulary import FacialComponent
from analyst_app.ui import theme
from analyst_app.ui.widgets.canvas import HEAD_SPAN, PhotoCanvas
from analyst_app.ui.widgets.viewport import Viewport
from analyst_app.workflows.case.examining.comparison import Shown

_RING = 8.0
_ROOM = 1.3
"""A turned head's ear lies further from the eyes than a frontal one's."""


class Pane(PhotoCanvas):
    marked = Signal(object)
    """A `Mark` to add, or one of the active component's to take away."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.shown: Shown | None = None
        self.mirrored = False
        self.marks: list[tuple[FacialComponent, Mark]] = []
        self._active: FacialComponent | None = None
        self._earlier = self.viewport
        self.clicked.connect(self._mark)

    def display(self, shown: Shown | None) -> None:
        self.shown, self.marks, self.mirrored = shown, [], False
        self.set_photo(shown.pixels if shown else None)

    def set_look(self, tone: Adjustments, mirrored: bool) -> None:
        self.set_adjustments(replace(tone, quarter_turns=0))
        if self.shown and mirrored != self.mirrored:
            pixels, seen = self.shown.pixels, self.viewport
            self.mirrored = mirrored
            self.set_photo(cv2.flip(pixels, 1) if mirrored else pixels, keep_viewport=True)
            centre = pixels.shape[1] - 1 - seen.centre[0], seen.centre[1]
            self.set_viewport(Viewport(centre, seen.zoom, -seen.angle))

    @property
    def corners(self) -> list[Point]:
        """Of what is in sight, in the photo's own pixels."""
        places = (QPointF(x, y) for x in (0, self.width()) for y in (0, self.height()))
        return [self._across(self.to_photo(place)) for place in places]

    def show_marks(
        self, marks: Sequence[tuple[FacialComponent, Mark]], active: FacialComponent | None
    ) -> None:
        """`active` is the component that a click marks."""
        key = self.shown and self.shown.key
        self.marks = [(component, mark) for component, mark in marks if mark.picture == key]
        self._active = active if key else None
        shape = Qt.CursorShape.CrossCursor if self._active else Qt.CursorShape.OpenHandCursor
        self.setCursor(shape)
        self.update()

    @property
    def useful_room(self) -> float:
        """How much wider than a head to frame: a tightly cropped photo has no more to show."""
        if self.shown is None:
            return 0.0
        marks, (height, width) = self.shown.landmarks, self.shown.pixels.shape[:2]
        x, y = marks.eye_centre
        reach = max(x, width - x, 0.8 * y, 0.8 * (height - y))
        return min(_ROOM, 2 * reach / (0.8 * HEAD_SPAN * marks.size))

    def frame_head(self, room: float, level: bool) -> None:
        if self.shown:
            right, left, mouth = map(self._across, self.shown.landmarks.points)
            marks = Landmarks(right, left, mouth)
            x, y = ((1 - room) * value for value in marks.eye_centre)
            self.frame_face(marks.moved(room, (x, y)), self._angle(self.shown, level))

    def set_level(self, level: bool) -> None:
        if self.shown:
            self.set_viewport(replace(self.viewport, angle=self._angle(self.shown, level)))

    def set_viewport(self, viewport: Viewport) -> None:
        self._earlier = self.viewport
        super().set_viewport(viewport)

    def follow(self, leader: "Pane") -> None:
        """Move on screen as the other pane just did, which keeps any alignment made by hand."""
        before, now = leader._earlier, leader.viewport
        centre = before.to_widget(now.centre, (self.width(), self.height()))
        zoom = self.viewport.zoom * now.zoom / before.zoom
        self.set_viewport(replace(self.viewport, centre=self.to_photo(QPointF(*centre)), zoom=zoom))

    def paint_over(self, painter: QPainter) -> None:
        painter.setFont(theme.font(11, bold=True))
        for component, mark in self.marks:
            place = self.to_widget(self._across(mark.point))
            tint = theme.colour(theme.WARNING if component is self._active else theme.ACCENT)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for pen in (QPen(theme.colour(theme.WELL), 3.5), QPen(tint, 1.5)):
                painter.setPen(pen)
                painter.drawEllipse(place, _RING, _RING)
            tag = QRectF(place.x() + _RING, place.y() - _RING - 15, 18, 15)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint)
            painter.drawRoundedRect(tag, 3, 3)
            painter.setPen(theme.colour(theme.WELL))
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, str(component.number))
        if self.mirrored:
            painter.setFont(theme.font(13, bold=True))
            band = QRectF(0, 0, self.width(), 24)
            painter.fillRect(band, theme.colour(theme.WARNING))
            painter.setPen(theme.colour(theme.WELL))
            painter.drawText(
                band, Qt.AlignmentFlag.AlignCenter, "MIRRORED: left and right are swapped"
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._mark(self.viewport.centre)
        else:
            super().keyPressEvent(event)

    def _mark(self, point: Point) -> None:
        if not (self._active and self.shown and self.shown.key):
            return
        for component, mark in self.marks:
            gap = QLineF(self.to_widget(self._across(mark.point)), self.to_widget(point)).length()
            if component is self._active and gap <= _RING + 2:
                self.marked.emit(mark)
                return
        point, (height, width) = self._across(point), self.shown.pixels.shape[:2]
        if -0.5 <= point[0] <= width - 0.5 and -0.5 <= point[1] <= height - 0.5:
            self.marked.emit(Mark(self.shown.key, (round(point[0], 2), round(point[1], 2))))

    def _across(self, point: Point) -> Point:
        """From the photo's pixels to those on the canvas, and back."""
        if self.mirrored and self.shown:
            return self.shown.pixels.shape[1] - 1 - point[0], point[1]
        return point

    def _angle(self, shown: Shown, level: bool) -> float:
        (x1, y1), (x2, y2) = shown.landmarks.right_eye, shown.landmarks.left_eye
        upright = -shown.adjustments.quarter_turns * math.pi / 2
        angle = math.atan2(y2 - y1, x2 - x1) if level else upright
        return -angle if self.mirrored else angle
