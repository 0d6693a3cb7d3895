"""Numbers as pictures, in colours that read the same with any colour vision."""

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.faces.alignment import MASK, unmask

BLUE, ORANGE = (86, 180, 233), (230, 159, 0)
"""Negative and positive (Okabe and Ito)."""
DIVERGING = np.array(
    [
        (16, 84, 150),
        (52, 140, 206),
        (150, 200, 232),
        (226,) * 3,
        (244, 204, 128),
        ORANGE,
        (178, 88, 0),
    ],
    np.uint8,
)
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
    """Viridis: it brightens steadily."""
    coloured = cv2.applyColorMap(grey(values, low, high), cv2.COLORMAP_VIRIDIS)
    return cv2.cvtColor(coloured, cv2.COLOR_BGR2RGB)


def tinted(picture: Pixels, values: Array) -> Pixels:
    """A grey picture, stained where `values`, from -1 to 1, are far from zero."""
    stains = np.array([BLUE, ORANGE], np.float32)
    strength = 0.8 * np.abs(values).clip(0, 1)[..., None]
    light = picture[..., None].astype(np.float32)
    lit = stains[(values > 0).astype(np.intp)] * (0.55 + 0.45 / 255 * light)
    mixed: Array = (1 - strength) * 0.8 * light + strength * lit
    return mixed.astype(np.uint8)


def cut_out(pixels: Pixels, outline: Pixels) -> Pixels:
    """As RGBA, clear where the outline, which may be of another size, is 0."""
    colours = pixels if pixels.ndim == 3 else cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB)
    return np.dstack([colours, cv2.resize(outline, pixels.shape[1::-1])])


def oval(pixels: Pixels) -> Pixels:
    """An aligned crop, clear outside the mask."""
    return cut_out(pixels, _FACE_OUTLINE)


def vector_picture(vector: Array) -> Pixels:
    """A vector of masked pixels as a face-shaped picture."""
    return oval(signed(unmask(vector, 0), colour_limit(vector)))
