"""How a face looks from one frame to the next, at a small fixed size and with no network."""

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.faces.face import Landmarks

_SIZE = 14
"""The face's size in a texture's pixels."""
_WIDTH, _HEIGHT = 26, 34
_WOBBLE = 3
"""Pixels of a texture by which a detector's points may be off."""


def place_of(landmarks: Landmarks) -> complex:
    """The middle of the face, as x + iy."""
    return 0.7 * complex(*landmarks.eye_centre) + 0.3 * complex(*landmarks.mouth_or_typical)


def texture(grey: Pixels, place: complex, size: float, margin: int = _WOBBLE) -> Array:
    """The face at `place`, with `margin` more of the texture's own pixels all round."""
    width, height = _WIDTH + 2 * margin, _HEIGHT + 2 * margin
    step = size / _SIZE / 2  # Sampled twice as finely and then halved, against aliasing.
    corner = place - step * complex(width - 0.5, height - 0.5)
    matrix = np.array([[step, 0, corner.real], [0, step, corner.imag]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    fine = cv2.warpAffine(grey, matrix, (2 * width, 2 * height), None, flags, cv2.BORDER_REPLICATE)
    patch = cv2.resize(fine.astype(np.float32), (width, height), interpolation=cv2.INTER_AREA)
    # A band of detail: coarse shading is alike in all faces, and the finest is noise.
    return cv2.GaussianBlur(patch, (5, 5), 0.7) - cv2.GaussianBlur(patch, (9, 9), 2.0)


def resemblance(one: Array, other: Array) -> float:
    """The best correlation of two textures over small shifts."""
    return float(cv2.matchTemplate(one, _inner(other), cv2.TM_CCOEFF_NORMED).max())


def seek(
    known: Array, grey: Pixels, place: complex, size: float, reach: float
) -> tuple[complex, float]:
    """Where a known texture lies, within `reach` face sizes of `place`, and how well it fits."""
    margin = round(reach * _SIZE)
    region = texture(grey, place, size, margin)
    fits = cv2.matchTemplate(region, _inner(known), cv2.TM_CCOEFF_NORMED)
    _, fit, _, (x, y) = cv2.minMaxLoc(fits)
    shift = complex(_peak(fits[y], x) - margin, _peak(fits[:, x], y) - margin)
    return place + shift * size / _SIZE, fit


def _inner(patch: Array) -> Array:
    return patch[_WOBBLE:-_WOBBLE, _WOBBLE:-_WOBBLE]


def _peak(values: Array, at: int) -> float:
    """The top of a parabola through the highest value and its neighbours."""
    if not 0 < at < len(values) - 1:
        return at
    before, top, after = values[at - 1 : at + 2].tolist()
    return at + float((after - before) / max(2 * (2 * top - before - after), 1e-6))
