"""A photo on which the eyes, and perhaps the mouth, are clicked, dragged and nudged."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPen

from analyst_app.base.arrays import Pixels
from analyst_app.base.errors import Refusal
from analyst_app.faces.face import MIN_EYE_DISTANCE, Landmarks, Point, Points
from analyst_app.ui import theme
from analyst_app.ui.widgets.canvas import ARROWS, PhotoCanvas
from analyst_app.ui.widgets.viewport import Viewport

_RING = 7.0
_LOUPE = 132
_NUDGE = 0.25
_SLIP = 3
"""A second click within this many screen pixels of the first is taken for a double click."""
_CORRECTION = 0.35
"""A click within this many eye distances of a marker moves that marker."""


def landmarks_of(points: Points) -> Landmarks | None:
    return Landmarks.ordered(*points) if len(points) > 1 else None


def nearest(points: Sequence[Point], target: Point, reach: float) -> int | None:
    """The index of the closest point within reach."""
    distances = [math.dist(point, target) for point in points]
    return distances.index(min(distances)) if distances and min(distances) <= reach else None


class MarkingCanvas(PhotoCanvas):
    """Impossible points are refused and put back, so `points` can always be used."""

    moving = Signal(object)
    """`Landmarks`, while a marker is dragged or nudged."""
    edited = Signal(object)
    """`Points`, after each click, release or deletion: the first eye included."""
    refused = Signal(str)

    def __init__(self, name: str = "Photo") -> None:
        super().__init__(name)
        self.setAccessibleDescription(
            "Click both eyes, then the mouth if you wish. Enter marks the centre of the view, "
            "Space chooses a marker, the arrow keys nudge it and Backspace removes it."
        )
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.points: Points = ()
        self.active: int | None = None
        self._accepted: Points = ()
        self._hold: QPointF | None = None
        """From the cursor to the marker that it drags."""
        self._cursor: QPointF | None = None
        self._typing = False
        """Whether the keyboard, and not the mouse, was used last."""
        self.clicked.connect(self.click)

    def set_photo(self, pixels: Pixels | None, keep_viewport: bool = False) -> None:
        super().set_photo(pixels, keep_viewport)
        if not keep_viewport:
            self.set_points(())

    def set_points(self, points: Points) -> None:
        """Show these markers, emitting nothing."""
        if points != self.points:
            self.active = self._hold = None
        self.points = self._accepted = points
        self.update()

    def click(self, point: Point) -> None:
        """Correct the marker that lies close by, or else add the next one."""
        close = self._marker_near(point)
        if close is not None:
            self.active = close
            self._move(close, point)
        elif len(self.points) < 3:
            self.points, self.active = (*self.points, point), len(self.points)
        self._commit()

    def _marker_near(self, point: Point) -> int | None:
        if len(self.points) < 2:
            return None
        return nearest(self.points, point, _CORRECTION * math.dist(*self.points[:2]))

    def _problem(self) -> str | None:
        if self.pixels is None or not self.points:
            return None
        height, width = self.pixels.shape[:2]
        x, y = self.points[0]
        try:
            if landmarks := landmarks_of(self.points):
                landmarks.check(width, height)
            elif not (-0.5 <= x <= width - 0.5 and -0.5 <= y <= height - 0.5):
                return "That point is outside the picture."
        except Refusal as refusal:
            return str(refusal)
        return None

    def _commit(self) -> None:
        self.update()
        if problem := self._problem():
            self.set_points(self._accepted)
            self._announce_move()
            self.refused.emit(problem)
        elif self.points != self._accepted:
            self._accepted = self.points
            self.edited.emit(self.points)

    def _move(self, index: int, point: Point) -> None:
        self.points = (*self.points[:index], point, *self.points[index + 1 :])
        self._announce_move()
        self.update()

    def _announce_move(self) -> None:
        if len(self.points) > 1 and not self._problem():
            self.moving.emit(landmarks_of(self.points))

    def _marker_at(self, place: QPointF) -> int | None:
        return nearest(self.points, self.to_photo(place), (_RING + 3) / self.viewport.zoom)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.active = self._marker_at(event.position())
        if self.active is not None and event.button() == Qt.MouseButton.LeftButton:
            self._hold = self.to_widget(self.points[self.active]) - event.position()
        else:
            super().mousePressEvent(event)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._cursor, self._typing = event.position(), False
        if self._hold is not None and self.active is not None:
            self._move(self.active, self.to_photo(self._cursor + self._hold))
        else:
            super().mouseMoveEvent(event)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._hold is None:
            super().mouseReleaseEvent(event)
            return
        self._hold = None
        if len(self._accepted) == 1 and self.points == self._accepted:
            self._click_beside_first_eye(self.to_photo(event.position()))
        else:
            self._commit()

    def _click_beside_first_eye(self, point: Point) -> None:
        """In a profile the hidden eye lies so close that its click lands on the other's marker."""
        if math.dist(point, self.points[0]) >= max(MIN_EYE_DISTANCE, _SLIP / self.viewport.zoom):
            self.click(point)
        else:
            self.refused.emit("Both eyes cannot be at the same point. Zoom in if they are close.")

    def leaveEvent(self, event: QEvent) -> None:
        self._cursor = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, active = event.key(), self.active
        self._typing |= key in ARROWS or key == Qt.Key.Key_Space
        if key in ARROWS and active is not None:
            step = _NUDGE * (8 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
            shift = QPointF(*ARROWS[key]) * step * self.viewport.zoom
            self._move(active, self.to_photo(self.to_widget(self.points[active]) + shift))
        elif key == Qt.Key.Key_Space and self.points:
            following = 0 if active is None else active + 1
            self.active = following if following < len(self.points) else None
        elif key == Qt.Key.Key_Backspace and active is not None:
            # Without both eyes, the mouth would be taken for one.
            self.points = tuple(eye for index, eye in enumerate(self.points[:2]) if index != active)
            self.active = None
            self._commit()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._awaits_eye:
            self.click(self.viewport.centre)
            self.active = None
        else:
            super().keyPressEvent(event)
        self.update()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and not event.isAutoRepeat():
            self._commit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._typing, self._hold = False, None
        self._commit()  # The release of a key or button will now go elsewhere.

    @property
    def _awaits_eye(self) -> bool:
        return self.pixels is not None and len(self.points) < 2

    def paint_over(self, painter: QPainter) -> None:
        if self._typing and self.active is None and self._awaits_eye:
            draw_marker(painter, self.to_widget(self.viewport.centre), theme.TEXT, square=False)
        for index, point in enumerate(self.points):
            shade = theme.WARNING if index == self.active else theme.ACCENT
            draw_marker(painter, self.to_widget(point), shade, square=index == 2)
        focus = self._loupe_point()
        if self.pixels is not None and focus is not None:
            self._paint_loupe(painter, self.pixels, focus)

    def _loupe_point(self) -> Point | None:
        if self.active is not None and (self._typing or self._hold is not None):
            return self.points[self.active]
        if self._typing:
            return self.viewport.centre if self._awaits_eye else None
        return None if self._cursor is None else self.to_photo(self._cursor)

    def _paint_loupe(self, painter: QPainter, pixels: Pixels, point: Point) -> None:
        area = QRectF(self.width() - _LOUPE - theme.GAP, theme.GAP, _LOUPE, _LOUPE)
        if area.adjusted(-24, -24, 24, 24).contains(self.to_widget(point)):
            area.moveLeft(theme.GAP)
        magnified = max(min(3 * self.viewport.zoom, 8.0), 1.5 * self.viewport.zoom, 1.0)
        close = Viewport(point, magnified, self.viewport.angle)
        lens = QPainterPath()
        lens.addRoundedRect(area, theme.RADIUS, theme.RADIUS)
        painter.setClipPath(lens)
        painter.drawImage(area, self._image(pixels, close, (_LOUPE, _LOUPE)))
        caption = area.adjusted(0, _LOUPE - 18, 0, 0)
        painter.fillRect(caption, theme.colour(theme.WELL, 0.8))
        painter.setClipping(False)
        painter.strokePath(lens, QPen(theme.colour(theme.FAINT), 1))
        draw_marker(painter, area.center(), theme.WARNING, square=False)
        painter.setPen(theme.colour(theme.TEXT))
        painter.setFont(theme.font(11))
        painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, f"{point[0]:.2f}, {point[1]:.2f}")


def draw_marker(painter: QPainter, at: QPointF, shade: str, square: bool) -> None:
    """Open in the middle, so that the pupil stays visible; haloed, to show on any ground."""
    path = QPainterPath()
    ring = QRectF(at.x() - _RING, at.y() - _RING, 2 * _RING, 2 * _RING)
    corner = 2 if square else _RING
    path.addRoundedRect(ring, corner, corner)
    for direction in (QPointF(*arrow) for arrow in ARROWS.values()):
        path.moveTo(at + direction * (_RING - 3))
        path.lineTo(at + direction * (_RING + 4))
    painter.strokePath(path, QPen(theme.colour("black", 0.55), 3.5))
    painter.strokePath(path, QPen(theme.colour(shade), 1.5))
