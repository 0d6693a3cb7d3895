"""From arrays to Qt's images, for the window and the report alike."""

import numpy as np
from PySide6.QtGui import QImage

from analyst_app.base.arrays import Pixels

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
