"""Moves rough points onto the pupils and the mouth by a chain of linear steps.

Each step reads the picture around the points and predicts their remaining error (the supervised
descent method of Xiong and De la Torre, 2013).
"""

import cmath
import math
from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array, Arrays, Pixels
from analyst_app.faces.detection.patch_features import (
    PatchFeatures,
    as_landmarks,
    as_points,
    axis,
    describe,
)
from analyst_app.faces.face import Face, Landmarks, Point

_HEAD = PatchFeatures(20, 60, 6)
_FACE = PatchFeatures(26, 60, 6)
_FEATURES = PatchFeatures(32, 36, 6, (0, 1, 2))
_PUPILS = PatchFeatures(56, 32, 4, (0, 1))
_MOUTH = PatchFeatures(32, 36, 6, (2,))

StepFeatures = tuple[PatchFeatures, ...]
CHAINS: dict[str, tuple[StepFeatures, ...]] = {
    "points": ((_HEAD,), (_FACE,), (_FACE, _FEATURES), (_PUPILS, _MOUTH), (_PUPILS, _MOUTH)),
    "mouth": ((_HEAD,), (_HEAD,), (_FACE,), (_FACE, _MOUTH)),
}
"""`points` starts from a detection; `mouth` gets from two eyes to about as good as one."""
FIT_FEATURES = (_FACE, _FEATURES)
_SURE_FIT = 0.7
_SURE_TILT = math.radians(12)
_LONGEST_STEP = 0.6
_FIRST_MOUTH_DROP = 1.25
"""Between a frontal face's and a turned one's, in eye distances."""
_RETRY_TILTS = (0, -25, 25)


@dataclass(frozen=True, eq=False)
class Refiner:
    weights: Arrays
    """For each step of each chain, and for `fit`: a row a feature, then a row of constants."""

    def refine(self, face: Face) -> tuple[Landmarks, float]:
        """Better points in the face's own pixels, and their fit: near 1 on a face, else near 0."""
        start = as_points(face.landmarks)
        points, fit = self._attempt(face.grey, start)
        if fit < _SURE_FIT or abs(cmath.phase(axis(points) / axis(start))) > _SURE_TILT:
            # Detectors draw a tilted face nearly upright.
            starts = [_tilted(start if tilt else points, tilt) for tilt in _RETRY_TILTS]
            attempts = [(points, fit), *(self._attempt(face.grey, each) for each in starts)]
            points, fit = max(attempts, key=lambda attempt: attempt[1])
        return as_landmarks(points), fit

    def fit(self, face: Face) -> float:
        """How well the face's points sit on a face as they stand."""
        return self._fit(face.grey, as_points(face.landmarks))

    def mouth(self, face: Face) -> Point:
        """Where the mouth is, from the eyes alone, in the face's own pixels."""
        # The eyes move too on the way, so that a careless click does not drag the mouth with it.
        rough = self.follow("mouth", face.grey, first_mouth(as_points(face.landmarks)))
        return as_landmarks(self.follow("points", face.grey, rough)).mouth_or_typical

    def follow(self, chain: str, grey: Pixels, points: Array) -> Array:
        """Take (3,) complex points through a chain's steps, in a (height, width) picture."""
        for step, patches in enumerate(CHAINS[chain]):
            points = stepped(
                points, describe(grey, points, patches), self.weights[f"{chain}{step}"]
            )
        return points

    def _attempt(self, grey: Pixels, start: Array) -> tuple[Array, float]:
        points = self.follow("points", grey, start)
        return points, self._fit(grey, points)

    def _fit(self, grey: Pixels, points: Array) -> float:
        return float(_linear(describe(grey, points, FIT_FEATURES), self.weights["fit"])[0])


def first_mouth(points: Array) -> Array:
    """The (3,) complex points, with the mouth guessed from the eyes alone."""
    right, left, _ = points
    return np.array([right, left, (right + left) / 2 + 1j * _FIRST_MOUTH_DROP * (left - right)])


def stepped(points: Array, features: Array, weights: Array) -> Array:
    """One descent step for (3,) complex points, from (n,) features and (n + 1, 6) weights."""
    moved: Array = points + axis(points) * limited(_linear(features, weights).view(np.complex64))
    return moved


def limited(step: Array) -> Array:
    """Complex moves, in face sizes, each cut to the longest that one step may take."""
    shortened: Array = step * (_LONGEST_STEP / np.maximum(abs(step), _LONGEST_STEP))
    return shortened


def _linear(features: Array, weights: Array) -> Array:
    predicted: Array = features @ weights[:-1] + weights[-1]
    return predicted


def _tilted(points: Array, degrees: float) -> Array:
    turned: Array = points.mean() + (points - points.mean()) * cmath.rect(1, math.radians(degrees))
    return turned
