"""Varied copies of a training face: turned, mirrored, relit, blurred and shrunk."""

import math
from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from analyst_app.recognition.alignment import three_point, warp
from analyst_app.recognition.arrays import Array, Pixels
from analyst_app.recognition.degrade import Camera
from analyst_app.recognition.face import MOUTH_DROP, Face
from analyst_app.recognition.locating.views import as_landmarks, as_points

_SPAN = 44
_WIDTH, _HEIGHT = 176, 176
_MIDDLE, _EYE_LINE = (_WIDTH - 1) / 2, 64.0
_LAYOUT = (
    (_MIDDLE - _SPAN / 2, _EYE_LINE),
    (_MIDDLE + _SPAN / 2, _EYE_LINE),
    (_MIDDLE, _EYE_LINE + MOUTH_DROP * _SPAN),
)
_TURNS = (0, 0, 0, 0, 15, 28, 36, 44, 50)

Copy = tuple[Pixels, Array]
"""A grey picture, and its right eye, left eye and mouth as x + iy."""


def varied(face: Face, random: np.random.Generator) -> Copy:
    matrix = three_point(face.landmarks, _LAYOUT)
    points = as_points(face.landmarks)
    x, y = matrix @ np.array([points.real, points.imag, np.ones(3)])
    copy = _mirrored((warp(face.grey, matrix, (_WIDTH, _HEIGHT)), x + 1j * y), random)
    grey, points = _mirrored(_turned(copy, int(random.choice(_TURNS))), random)
    return _filmed(_framed((_relit(grey, random), points), random), random)


def _mirrored(copy: Copy, random: np.random.Generator) -> Copy:
    grey, points = copy
    if random.random() < 0.5:
        return copy
    return cv2.flip(grey, 1), (_WIDTH - 1 - points.conj())[[1, 0, 2]]


def _turned(copy: Copy, degrees: int) -> Copy:
    """News photos are mostly frontal, so drape one over a rough head and turn that."""
    if not degrees:
        return copy
    grey, points = copy
    x = _turn(points.real, points.imag, degrees)
    turned = cv2.remap(grey, *_turn_maps(degrees), cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return turned, x + 1j * points.imag


def _turn(columns: Array, rows: Array, degrees: int) -> Array:
    """The columns at which points of a frontal picture land when the head turns."""
    x, y = (columns - _MIDDLE) / _SPAN, (rows - _EYE_LINE) / _SPAN
    skull = np.sqrt(np.maximum(0, 1 - (x / 1.25) ** 2)) - 0.9
    nose = 0.4 * np.exp(-((x / 0.22) ** 2) - ((y - 0.6) / np.where(y < 0.6, 0.5, 0.2)) ** 2)
    lips = 0.1 * np.exp(-((x / 0.5) ** 2) - ((y - MOUTH_DROP) / 0.4) ** 2)
    angle = math.radians(degrees)
    across = x * math.cos(angle) + (skull + nose + lips) * math.sin(angle)
    landed: Array = _MIDDLE + _SPAN * across
    return landed


@cache
def _turn_maps(degrees: int) -> tuple[Array, Array]:
    rows, columns = np.mgrid[:_HEIGHT, :_WIDTH].astype(np.float32)
    # What lands behind a part nearer the camera is hidden by it.
    landed = np.maximum.accumulate(_turn(columns, rows, degrees), axis=1)
    return np.array([np.interp(columns[0], row, columns[0]) for row in landed], np.float32), rows


def _relit(grey: Pixels, random: np.random.Generator) -> Pixels:
    across = np.tanh((np.arange(_WIDTH) - random.normal(_MIDDLE, 10)) / random.uniform(8, 60))
    light = np.exp(random.normal(0, 0.35) * across).astype(np.float32)
    lit = (grey / np.float32(255)) ** np.float32(random.lognormal(0, 0.25)) * light
    relit: Pixels = cv2.convertScaleAbs(lit, alpha=255 * random.uniform(0.7, 1.2))
    return relit


def _framed(copy: Copy, random: np.random.Generator) -> Copy:
    """Some copies are cropped as tightly as a passport photo, or tighter."""
    grey, points = copy
    if random.random() > 0.2:
        return copy
    left, right, top, bottom = _SPAN * random.uniform(0.35, 1.0, 4)
    x, y = max(0, int(points.real.min() - left)), max(0, int(points.imag.min() - top))
    window = grey[y : int(points.imag.max() + bottom), x : int(points.real.max() + right)]
    return window.copy(), points - complex(x, y)


def _filmed(copy: Copy, random: np.random.Generator) -> Copy:
    """Some copies have only 8 to 30 pixels between the eyes."""
    grey, points = copy
    if random.random() > 0.3:
        return copy
    camera = replace(Camera.random(random, 8 * (30 / 8) ** random.random()), click_error=0)
    face = camera.film(Face(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), as_landmarks(points)), random)
    return face.grey, as_points(face.landmarks)
