"""How a face looks from one frame to the next, at a small fixed size and with no network."""

from dataclasses import dataclass

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.faces.face import Landmarks

_SIZE = 14
"""The face's size in a texture's pixels."""
_WIDTH, _HEIGHT = 26, 34
_WOBBLE = 3
"""Pixels of a texture by which a detector's points may be off."""
_FIGURE_SIZE, _FIGURE, _FIGURE_DROP = 4, (10, 20), 0.5j
"""Hair, face and collar: the face's size there, (width, height), and the centre's drop."""
_COLOUR_GAIN, _BLACK = 3, 12


@dataclass(frozen=True, eq=False)
class Looks:
    """Fine detail tells faces apart, while coarse colour bears blur, noise and a turn."""

    texture: Array
    figure: Array

    @classmethod
    def of(cls, texture: Array, pixels: Pixels, landmarks: Landmarks) -> "Looks":
        """`landmarks` are in `pixels`, which is RGB."""
        centre = place_of(landmarks) + _FIGURE_DROP * landmarks.size
        patch = _sampled(pixels, centre, landmarks.size / _FIGURE_SIZE, _FIGURE)
        # In logarithms, a change of light only adds a constant.
        patch = np.log(cv2.GaussianBlur(patch, (5, 5), 0.7) + _BLACK)
        light = patch.mean(2, keepdims=True)
        figure = np.dstack([light, _COLOUR_GAIN * (patch - light)[..., ::2]])
        return cls(texture, figure - figure.mean((0, 1)))

    def resemblance(self, other: "Looks") -> Array:
        """Of the textures and of the figures: the best correlation over small shifts."""
        fine = cv2.matchTemplate(self.texture, _inner(other.texture), cv2.TM_CCOEFF_NORMED)
        coarse = cv2.matchTemplate(self.figure, other.figure[1:-1, 1:-1], cv2.TM_CCORR_NORMED)
        return np.array([fine.max(), coarse.max()])


def place_of(landmarks: Landmarks) -> complex:
    """The middle of the face, as x + iy."""
    return 0.7 * complex(*landmarks.eye_centre) + 0.3 * complex(*landmarks.mouth_or_typical)


def texture(grey: Pixels, place: complex, size: float, margin: int = _WOBBLE) -> Array:
    """The face at `place`, with `margin` more of the texture's own pixels all round."""
    patch = _sampled(grey, place, size / _SIZE, (_WIDTH + 2 * margin, _HEIGHT + 2 * margin))
    # A band of detail: coarse shading is alike in all faces, and the finest is noise.
    return cv2.GaussianBlur(patch, (5, 5), 0.7) - cv2.GaussianBlur(patch, (9, 9), 2.0)


def seek(
    known: Array, grey: Pixels, place: complex, size: float, reach: float
) -> tuple[complex, float, Array]:
    """A known texture within `reach` face sizes of `place`: its place, fit and texture now."""
    margin = round(reach * _SIZE)
    region = texture(grey, place, size, margin)
    fits = cv2.matchTemplate(region, _inner(known), cv2.TM_CCOEFF_NORMED)
    _, fit, _, (x, y) = cv2.minMaxLoc(fits)
    left, top = _peak(fits[y], x), _peak(fits[:, x], y)
    centre = left + (_WIDTH - 1) / 2, top + (_HEIGHT - 1) / 2
    now = cv2.getRectSubPix(region, (known.shape[1], known.shape[0]), centre)
    return place + complex(left - margin, top - margin) * size / _SIZE, fit, now


def _sampled(pixels: Pixels, centre: complex, step: float, shape: tuple[int, int]) -> Array:
    """A (width, height) patch in floats. It is sampled twice as finely first, against aliasing."""
    (width, height), step = shape, step / 2
    corner = centre - step * complex(width - 0.5, height - 0.5)
    matrix = np.array([[step, 0, corner.real], [0, step, corner.imag]])
    flags, border = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE
    fine = cv2.warpAffine(pixels, matrix, (2 * width, 2 * height), None, flags, border)
    return cv2.resize(fine.astype(np.float32), shape, interpolation=cv2.INTER_AREA)


def _inner(patch: Array) -> Array:
    return patch[_WOBBLE:-_WOBBLE, _WOBBLE:-_WOBBLE]


def _peak(values: Array, at: int) -> float:
    """The top of a parabola through the highest value and its neighbours."""
    if not 0 < at < len(values) - 1:
        return at
    before, top, after = values[at - 1 : at + 2].tolist()
    return at + float((after - before) / max(2 * (2 * top - before - after), 1e-6))
