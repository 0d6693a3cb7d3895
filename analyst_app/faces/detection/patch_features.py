"""What the point regressors see: gradient histograms around the points as they stand.

Points are the right eye, left eye and mouth as x + iy, so that a similarity is a multiplication.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.faces.alignment import warp
from analyst_app.faces.face import MOUTH_DROP, Landmarks

FRONTAL = np.array([-0.5, 0.5, MOUTH_DROP * 1j]) - MOUTH_DROP * 1j / 3
"""The usual points, about their centre, with the eyes one unit apart."""
_AXIS = FRONTAL.conj() / np.vdot(FRONTAL, FRONTAL)
_DIRECTIONS = 12


def as_points(landmarks: Landmarks) -> Array:
    """Shape (3,), complex. An unmarked mouth is where a frontal face would have it."""
    return np.array([complex(*point) for point in landmarks.points])


def as_landmarks(points: Array) -> Landmarks:
    return Landmarks(*((point.real, point.imag) for point in points.tolist()))


def axis(points: Array) -> complex:
    """The face's size and tilt: the eye-to-eye vector of the frontal face that fits best."""
    return complex(_AXIS.dot(points))


@dataclass(frozen=True)
class PatchFeatures:
    """Level square patches, `side` pixels wide when the face's size is `span` pixels."""

    span: int
    side: int
    cell: int
    around: tuple[int, ...] = ()
    """The points that get a patch each. With none, one patch holds the whole face."""

    def describe(self, grey: Pixels, points: list[complex], size: complex) -> list[Array]:
        """Each patch's histograms of oriented gradients (Dalal and Triggs, 2005).

        `grey` is (height, width), and `size` is the `axis` of the three points.
        """
        centres = [points[index] for index in self.around] or [sum(points) / 3]
        patches = (self._patch(grey, centre, self.span / size) for centre in centres)
        return [np.asarray(self._histograms.compute(patch)).ravel() for patch in patches]

    def _patch(self, grey: Pixels, centre: complex, zoom: complex) -> Pixels:
        # Only the part near the patch is worth low-passing.
        reach = int(0.75 * self.side / abs(zoom)) + 4
        left = min(max(0, int(centre.real) - reach), grey.shape[1] - 1)
        top = min(max(0, int(centre.imag) - reach), grey.shape[0] - 1)
        near = grey[top : top + 2 * reach, left : left + 2 * reach]
        shift = (self.side - 1) * (0.5 + 0.5j) - zoom * (centre - complex(left, top))
        matrix = np.array([[zoom.real, -zoom.imag, shift.real], [zoom.imag, zoom.real, shift.imag]])
        return warp(near, matrix, (self.side, self.side))

    @cached_property
    def _histograms(self) -> cv2.HOGDescriptor:
        window, block, cell = (self.side,) * 2, (2 * self.cell,) * 2, (self.cell,) * 2
        return cv2.HOGDescriptor(
            window,
            block,
            block,
            cell,
            _DIRECTIONS,
            _winSigma=4.0 * self.cell,
            _gammaCorrection=True,
            _signedGradient=True,
        )


def describe(grey: Pixels, points: Array, patches: tuple[PatchFeatures, ...]) -> Array:
    """One (n,) vector: every patch's histograms, then six values for the points' shape."""
    listed, size = points.tolist(), axis(points)  # Plain numbers are quicker, with only three.
    shape = 8 * ((points - sum(listed) / 3) / size - FRONTAL)
    parts = [part for each in patches for part in each.describe(grey, listed, size)]
    return np.concatenate([*parts, shape.real, shape.imag], dtype=np.float32)
