"""Varied copies of a training face: turned, mirrored, relit, blurred and shrunk."""

import math
from dataclasses import replace

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.faces.detection.patch_features import as_landmarks, as_points
from analyst_app.faces.face import Face
from analyst_app.faces.simulation.camera import Camera
from analyst_app.faces.simulation.pose_augmentation import Head

_HEAD = Head(176, eye_distance=44, eye_height=64)
_TURNS = (0, 0, 0, 0, 15, 28, 36, 44, 50)

Copy = tuple[Pixels, Array]
"""A grey picture, and its right eye, left eye and mouth as x + iy."""


def varied(face: Face, random: np.random.Generator) -> Copy:
    """One random copy of a face whose eyes and mouth are all marked."""
    seen = _HEAD.upright(face)
    if degrees := random.choice(_TURNS) * random.choice((-1, 1)):
        seen = _HEAD.turned(seen, math.radians(degrees))
    grey, points = _mirrored((seen.grey, as_points(seen.landmarks)), random)
    return _filmed(_framed((_relit(grey, random), points), random), random)


def _mirrored(copy: Copy, random: np.random.Generator) -> Copy:
    """One random copy of a face whose eyes and mouth are all marked."""
    grey, points = copy
    if random.random() < 0.5:
        return copy
    return cv2.flip(grey, 1), (_HEAD.side - 1 - points.conj())[[1, 0, 2]]


def _relit(grey: Pixels, random: np.random.Generator) -> Pixels:
    edge = random.normal(_HEAD.side / 2, 10)
    across = np.tanh((np.arange(_HEAD.side) - edge) / random.uniform(8, 60))
    light = np.exp(random.normal(0, 0.35) * across).astype(np.float32)
    lit = (grey / np.float32(255)) ** np.float32(random.lognormal(0, 0.25)) * light
    relit: Pixels = cv2.convertScaleAbs(lit, alpha=255 * random.uniform(0.7, 1.2))
    return relit


def _framed(copy: Copy, random: np.random.Generator) -> Copy:
    """One random copy of a face whose eyes and mouth are all marked."""
    """Some copies are cropped as tightly as a passport photo, or tighter."""
    grey, points = copy
    if random.random() > 0.2:
        return copy
    left, right, top, bottom = _HEAD.eye_distance * random.uniform(0.35, 1.0, 4)
    x, y = max(0, int(points.real.min() - left)), max(0, int(points.imag.min() - top))
    window = grey[y : int(points.imag.max() + bottom), x : int(points.real.max() + right)]
    return window.copy(), points - complex(x, y)


def _filmed(copy: Copy, random: np.random.Generator) -> Copy:
    """One random copy of a face whose eyes and mouth are all marked."""
    """Some copies have only 8 to 30 pixels between the eyes."""
    grey, points = copy
    if random.random() > 0.3:
        return copy
    camera = replace(Camera.random(random, 8 * (30 / 8) ** random.random()), click_error=0)
    face = camera.film(Face(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), as_landmarks(points)), random)
    return face.grey, as_points(face.landmarks)
