"""The one warp, and the standard crops made with it."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.faces.face import MOUTH_DROP, Face, Landmarks, Point

WARP_VERSION = 1
"""Part of every template's recipe. It goes up when the crops made here change."""
WIDTH, HEIGHT = 130, 150
EYES = ((30.0, 45.0), (100.0, 45.0))
_Y, _X = np.mgrid[:HEIGHT, :WIDTH]
MASK = ((_X - 65) / 64) ** 2 + ((_Y - 50) / 118) ** 2 < 1
"""The CSU ellipse, which keeps the face and drops hair and background."""


def similarity(source: Sequence[Point], target: Sequence[Point]) -> Array:
    """The (2, 3) rotation, scale and shift that best takes `source` to `target`.

    Least squares with no reflection, as in Umeyama (1991), solved with complex numbers.
    """
    start, end = ([complex(*point) for point in points] for points in (source, target))
    centre = sum(start) / len(start)
    centred = [point - centre for point in start]
    turn = np.vdot(centred, end) / np.vdot(centred, centred)
    shift = sum(end) / len(end) - turn * centre
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])


def frontal(x: float, y: float, eye_distance: float) -> tuple[Point, Point, Point]:
    """The eyes and mouth of a level, frontal face whose eyes are centred on (x, y)."""
    return (x - eye_distance / 2, y), (x + eye_distance / 2, y), (x, y + MOUTH_DROP * eye_distance)


def three_point(landmarks: Landmarks, target: Sequence[Point]) -> Array:
    """The (2, 3) similarity to (right eye, left eye, mouth); a turned head keeps its size."""
    return similarity(landmarks.points, target)


def warp(pixels: Pixels, matrix: Array, size: tuple[int, int], fill: int | None = None) -> Pixels:
    """Apply a (2, 3) matrix to get a (width, height) picture, low-passing before it shrinks.

    `pixels` is (rows, columns) or (rows, columns, 3), and the result has the same channels.
    Beyond the source is the grey level `fill`, or else its edge drawn out.
    """
    zoom = math.sqrt(abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]))
    if zoom < 0.9:
        pixels = cv2.GaussianBlur(pixels, (0, 0), 0.4 * math.sqrt(zoom**-2 - 1))
    # Linear interpolation shows as facets when a tiny face is enlarged.
    interpolation = cv2.INTER_CUBIC if zoom > 1.8 else cv2.INTER_LINEAR
    border = cv2.BORDER_REPLICATE if fill is None else cv2.BORDER_CONSTANT
    return cv2.warpAffine(pixels, matrix, size, None, interpolation, border, (fill or 0,) * 3)


def aligned(face: Face) -> Pixels:
    """The grey (150, 130) crop with the eyes on fixed pixels (Wang et al., 5.1)."""
    eyes = (face.landmarks.right_eye, face.landmarks.left_eye)
    return warp(face.grey, similarity(eyes, EYES), (WIDTH, HEIGHT))


def normalise(crop: Pixels) -> Array:
    """A (150, 130) crop as one value for each pixel in `MASK`: equalised, then standardised."""
    vector: Array = cv2.equalizeHist(crop[MASK]).ravel().astype(np.float32)
    vector -= vector.mean()
    vector /= max(float(vector.std()), 1e-6)
    return vector


def evenly_lit(crop: Pixels) -> Array:
    """The detail of a grey crop with about 28 pixels between the eyes, less its lighting."""
    light = np.log(crop.astype(np.float32) + 10)
    detail = cv2.GaussianBlur(light, (0, 0), 1) - cv2.GaussianBlur(light, (0, 0), 4)
    even: Array = detail / (np.sqrt(cv2.GaussianBlur(detail * detail, (0, 0), 6)) + 0.03)
    return even


def unmask(vector: Array, fill: float = math.nan) -> Array:
    """A vector of masked pixels as a (150, 130) picture."""
    picture = np.full(MASK.shape, fill, np.float32)
    picture[MASK] = vector
    return picture


def portrait_matrix(face: Face, width: int, height: int) -> Array:
    """The (2, 3) matrix from a face's own pixels to its portrait's."""
    return three_point(face.landmarks, frontal((width - 1) / 2, 0.42 * height, 0.36 * width))


def portrait(face: Face, width: int, height: int) -> Pixels:
    """The level head as (height, width, 3) RGB, to show to people: nothing in it is made up."""
    return warp(face.pixels, portrait_matrix(face, width, height), (width, height), fill=40)
