"""A part of a picture, fitted into an area. Marks are drawn over it, never into it."""

from collections.abc import Sequence

import cv2
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from analyst_app.base.arrays import Pixels
from analyst_app.faces.face import Disc, Landmarks, Point
from analyst_app.report import text_layout
from analyst_app.report.qt_images import draw_paint, to_image
from analyst_app.report.text_layout import Style, TextLines

_DOTS_A_POINT = 4
_LOSSLESS_UP_TO = 250_000
"""Pixels. In a small face each one counts; compressing a large one so would stall the window."""
_HEAD_REACH = 2.6
"""From the middle of the face to beyond the hair, in eye distances."""
_MARK = "#ffd60a"

Labelled = tuple[str, Point]


def head_box(landmarks: Landmarks, marks: Sequence[Labelled]) -> QRect:
    """The head with its ears and hair, and every mark."""
    (x, y), reach = landmarks.eye_centre, _HEAD_REACH * landmarks.size
    box = QRectF(x - reach, y - 0.9 * reach, 2 * reach, 2 * reach)
    for _, (x, y) in marks:
        box |= QRectF(x - reach / 6, y - reach / 6, reach / 3, reach / 3)
    return box.toAlignedRect()


def draw(
    painter: QPainter,
    area: QRectF,
    pixels: Pixels,
    part: QRect | None,
    marks: Sequence[Labelled],
    outline: QRect | None = None,
    paint: Sequence[Disc] = (),
) -> None:
    """Fit a part of a picture in the area."""
    whole = QRect(0, 0, pixels.shape[1], pixels.shape[0])
    part = part & whole if part and part.intersects(whole) else whole
    zoom = min(area.width() / part.width(), area.height() / part.height())
    target = QRectF(0, 0, part.width() * zoom, part.height() * zoom)
    target.moveCenter(area.center())
    pixels = pixels[part.top() : part.bottom() + 1, part.left() : part.right() + 1]
    if zoom * _DOTS_A_POINT < 1:
        size = (target.size() * _DOTS_A_POINT).toSize()
        dots = max(size.width(), 1), max(size.height(), 1)
        pixels = cv2.resize(pixels, dots, interpolation=cv2.INTER_AREA)
    lossless = pixels.shape[0] * pixels.shape[1] <= _LOSSLESS_UP_TO
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering, lossless)
    painter.fillRect(area, QColor(text_layout.TINT))
    painter.drawImage(target, to_image(pixels))
    corner = target.topLeft() - QPointF(part.topLeft()) * zoom
    if paint:
        painter.setClipRect(target)
        draw_paint(
            painter, ((corner + QPointF(x + 0.5, y + 0.5) * zoom, r * zoom) for x, y, r in paint)
        )
        painter.setClipping(False)
    if outline and not outline.contains(whole):
        box = QRectF(outline & whole)
        for pen in _pens():
            painter.setPen(pen)
            painter.drawRect(QRectF(corner + box.topLeft() * zoom, box.size() * zoom))
    for label, (x, y) in marks:
        _draw_mark(painter, corner + QPointF(x + 0.5, y + 0.5) * zoom, label)
    painter.restore()


def _draw_mark(painter: QPainter, place: QPointF, label: str) -> None:
    """An open ring, which leaves the feature itself in sight."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in _pens():
        painter.setPen(pen)
        painter.drawEllipse(place, 3.6, 3.6)
    if label:
        tag = QRectF(place.x() + 3.5, place.y() - 12, 2.6 + 3.8 * len(label), 8.6)
        painter.fillRect(tag, QColor(_MARK))
        TextLines(label, Style(6.5, bold=True), 20).draw(painter, tag.x() + 1.3, tag.y(), range(1))


def _pens() -> tuple[QPen, QPen]:
    """Bright over dark, to show on any picture and in black and white."""
    return QPen(QColor(text_layout.INK), 1.5), QPen(QColor(_MARK), 0.8)
