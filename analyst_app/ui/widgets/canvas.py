"""A photo to zoom and pan."""

import math
from dataclasses import replace

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import (
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPolygonF,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from analyst_app.base.arrays import Pixels
from analyst_app.evidence.picture import Adjustments
from analyst_app.faces.face import Landmarks, Point
from analyst_app.report.qt_images import to_image
from analyst_app.ui import theme
from analyst_app.ui.widgets.viewport import Size, Viewport, render

_MOST_ZOOM = 64.0
_ZOOM_STEP = 1.25
HEAD_SPAN = 4.4
"""A whole head with some room, in eye distances."""
ARROWS: dict[int, Point] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ZOOM_KEYS: dict[int, int] = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}


class PhotoCanvas(QWidget):
    """The wheel zooms at the cursor and dragging pans. Subclasses draw in `paint_over`."""

    clicked = Signal(object)
    """The photo's point under a left click that did not drag."""
    viewport_changed = Signal(object)
    """The user zoomed or panned to this `Viewport`. `set_viewport` does not emit it."""

    def __init__(self, name: str = "Photo") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(160, 120)
        self.pixels: Pixels | None = None
        self.viewport = Viewport()
        self.framed: tuple[Point, Point] | None = None
        """The centre and extent to keep in sight on resizing, until the user takes over."""
        self._tone, self._turns = Adjustments(), 0
        self._drawn: QImage | None = None
        self._grip: tuple[QPointF, Point] | None = None
        self._panning = False

    def set_photo(self, pixels: Pixels | None, keep_viewport: bool = False) -> None:
        self.pixels, self._drawn, self._grip = pixels, None, None
        if not keep_viewport:
            self.fit()
        self.update()

    def set_viewport(self, viewport: Viewport) -> None:
        self.viewport, self._drawn, self.framed = viewport, None, None
        self.update()

    def set_adjustments(self, adjustments: Adjustments) -> None:
        """Change only how the photo looks: points stay in its own, unturned pixels."""
        turned = adjustments.quarter_turns != self._turns
        self._tone, self._turns = replace(adjustments, quarter_turns=0), adjustments.quarter_turns
        self._drawn = None
        if turned:
            self.fit()
        self.update()

    def fit(self) -> None:
        """Show the whole photo."""
        if self.pixels is not None:
            height, width = self.pixels.shape[:2]
            extent = (height, width) if self._turns % 2 else (width, height)
            self._frame(((width - 1) / 2, (height - 1) / 2), extent, -self._turns * math.pi / 2)

    def frame_face(self, landmarks: Landmarks, angle: float = 0.0) -> None:
        """Show one head, ears and hair included."""
        span = HEAD_SPAN * landmarks.size
        (x, y), (mouth_x, mouth_y) = landmarks.eye_centre, landmarks.mouth_or_typical
        self._frame((x + (mouth_x - x) / 5, y + (mouth_y - y) / 5), (0.8 * span, span), angle)

    def zoom_by(self, factor: float, place: QPointF | None = None) -> None:
        if self.pixels is None:
            return
        place = QPointF(self.width() / 2, self.height() / 2) if place is None else place
        least = min(1.0, min(self._size) / max(self.pixels.shape[:2]) / 2)
        zoomed = replace(
            self.viewport, zoom=min(max(self.viewport.zoom * factor, least), _MOST_ZOOM)
        )
        self._steer(zoomed.pinned(self.to_photo(place), (place.x(), place.y()), self._size))

    def to_photo(self, place: QPointF) -> Point:
        return self.viewport.to_photo((place.x(), place.y()), self._size)

    def to_widget(self, point: Point) -> QPointF:
        return QPointF(*self.viewport.to_widget(point, self._size))

    def paint_over(self, painter: QPainter) -> None:
        """Draw on top of the photo, in widget coordinates."""

    @property
    def _size(self) -> Size:
        return self.width(), self.height()

    def _frame(self, centre: Point, extent: Point, angle: float) -> None:
        zoom = min(self.width() / extent[0], self.height() / extent[1], _MOST_ZOOM)
        self.set_viewport(Viewport(centre, zoom, angle))
        self.framed = centre, extent

    def _steer(self, viewport: Viewport) -> None:
        self.set_viewport(viewport)
        self.viewport_changed.emit(viewport)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._drawn = None
        if self.framed:
            self._frame(*self.framed, self.viewport.angle)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(theme.WELL))
            painter.drawRoundedRect(self.rect(), theme.RADIUS, theme.RADIUS)
            if self.pixels is not None:
                self._paint_photo(painter, self.pixels)
                self.paint_over(painter)

    def _image(self, pixels: Pixels, viewport: Viewport, size: Size) -> QImage:
        image = to_image(self._tone.apply(render(pixels, viewport, size, self.devicePixelRatioF())))
        image.setDevicePixelRatio(self.devicePixelRatioF())
        return image

    def _paint_photo(self, painter: QPainter, pixels: Pixels) -> None:
        density = self.devicePixelRatioF()
        if self._drawn is None or self._drawn.devicePixelRatio() != density:
            self._drawn = self._image(pixels, self.viewport, self._size)
        bottom, right = (side - 0.5 for side in pixels.shape[:2])
        corners = ((-0.5, -0.5), (right, -0.5), (right, bottom), (-0.5, bottom))
        outline = QPainterPath()
        outline.addPolygon(QPolygonF([self.to_widget(corner) for corner in corners]))
        painter.setClipPath(outline)
        painter.drawImage(0, 0, self._drawn)
        painter.setClipping(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(_ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.pixels is not None:
            self._grip, self._panning = (event.position(), self.to_photo(event.position())), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip:
            (start, point), place = self._grip, event.position()
            self._panning |= (place - start).manhattanLength() > QApplication.startDragDistance()
            if self._panning:
                self._steer(self.viewport.pinned(point, (place.x(), place.y()), self._size))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        grip, self._grip = self._grip, None
        if grip and not self._panning and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(grip[1])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ZOOM_KEYS:
            self.zoom_by(_ZOOM_STEP ** _ZOOM_KEYS[event.key()])
        elif event.key() in ARROWS:
            x, y = ARROWS[event.key()]
            centre = QPointF(self.width() / 2 + 40 * x, self.height() / 2 + 40 * y)
            self._steer(replace(self.viewport, centre=self.to_photo(centre)))
        else:
            super().keyPressEvent(event)
