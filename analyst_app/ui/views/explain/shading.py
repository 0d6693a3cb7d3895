"""Numbers as pictures. Nothing here touches a widget, so it all runs on workers."""

import cv2
import numpy as np
from PySide6.QtGui import QImage

from analyst_app.base.arrays import Array, Pixels
from analyst_app.faces.alignment import MASK, unmask
from analyst_app.report.qt_images import to_image
from analyst_app.ui import theme

POSITIVE, NEGATIVE = theme.SERIES[1], theme.ACCENT
_OUTLIERS = 99.5
_FACE_OUTLINE = cv2.GaussianBlur(cv2.erode(MASK * np.uint8(255), np.ones((3, 3))), (0, 0), 1)


def grey(values: Array, low: float, high: float) -> Pixels:
    return np.clip((values - low) * (255 / ((high - low) or 1)), 0, 255).astype(np.uint8)


def colour_limit(values: Array) -> float:
    """The size that all but a few values stay within, so that one spike does not dull the rest."""
    return float(np.percentile(np.abs(values), _OUTLIERS)) or 1.0


def signed(values: Array, limit: float) -> Pixels:
    """Mid-grey at zero."""
    return grey(values, -limit, limit)


def heat(values: Array, low: float, high: float) -> Pixels:
    """Viridis: it brightens steadily, so it reads the same with any colour vision."""
    coloured = cv2.applyColorMap(grey(values, low, high), cv2.COLORMAP_VIRIDIS)
    return cv2.cvtColor(coloured, cv2.COLOR_BGR2RGB)


def tinted(picture: Pixels, values: Array) -> Pixels:
    """A grey picture, stained where `values`, from -1 to 1, are far from zero."""
    stains = np.array([theme.colour(name).getRgb() for name in (NEGATIVE, POSITIVE)])[:, :3]
    strength = 0.8 * np.abs(values).clip(0, 1)[..., None]
    lit = stains[(values > 0).astype(np.intp)] * (0.55 + 0.45 * picture[..., None] / 255)
    mixed: Array = (1 - strength) * 0.8 * picture[..., None] + strength * lit
    return mixed.astype(np.uint8)


def oval(pixels: Pixels) -> QImage:
    """An aligned crop, clear outside the mask."""
    colours = pixels if pixels.ndim == 3 else cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB)
    return to_image(np.dstack([colours, _FACE_OUTLINE]))


def vector_image(vector: Array, limit: float | None = None) -> QImage:
    """A vector of masked pixels as a face-shaped picture."""
    return oval(signed(unmask(vector, 0), limit or colour_limit(vector)))
