"""Pictures and the paint over them, for the window and the report alike."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QBuffer, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter, QPainterPath

from analyst_app.base.arrays import Pixels

_PAINT = QColor(30, 225, 110, 135)
"""See-through, and no colour that a face has."""
_FORMATS = {
    1: QImage.Format.Format_Grayscale8,
    3: QImage.Format.Format_RGB888,
    4: QImage.Format.Format_RGBA8888,
}


def to_image(pixels: Pixels) -> QImage:
    """Grey, RGB or RGBA bytes as an image that owns its memory. Safe on any thread."""
    packed = np.ascontiguousarray(np.atleast_3d(pixels))
    height, width, channels = packed.shape
    return QImage(packed.data, width, height, width * channels, _FORMATS[channels]).copy()


def draw_paint(painter: QPainter, discs: Iterable[tuple[QPointF, float]]) -> None:
    """One even tint, however the discs overlap."""
    shape = QPainterPath()
    shape.setFillRule(Qt.FillRule.WindingFill)
    for centre, radius in discs:
        shape.addEllipse(centre, radius, radius)
    painter.fillPath(shape, _PAINT)


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    writer = QImageWriter(buffer, b"png")
    writer.setQuality(80)  # Lossless still, and several times as fast as the default.
    writer.write(image)
    return bytes(buffer.data().data())
