"""How much detail a face really holds, however many pixels it has been enlarged to."""

import cv2
import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.faces.alignment import MASK, aligned, evenly_lit, frontal, three_point, warp
from analyst_app.faces.face import Face

GOOD_RESOLUTION = 26.0
"""From here up, a probe is compared with the gallery as it is."""

_SIDE = 96
_LAYOUT = frontal(47.5, 26, 48)
_WINDOW = np.outer(np.hanning(_SIDE), np.hanning(_SIDE)) ** 0.5
_RINGS = np.rint(_SIDE * np.hypot(np.fft.fftfreq(_SIDE)[:, None], np.fft.rfftfreq(_SIDE)))
_RINGS = _RINGS.astype(np.intp).ravel()
_COARSE = slice(3, 8)
_FIRST_RING, _NOISE_RINGS = 5, slice(40, None)
_FADED = 0.25


def resolution(face: Face) -> float:
    """Pixels between the eyes of a sharp photo that would hold as much detail as this one."""
    power = _ring_power(face)
    # A sharp face's power falls about as the cube of frequency. Blur ends that early, while
    # noise lies level beneath it.
    level = (power - power[_NOISE_RINGS].min()).clip(0) * np.arange(len(power)) ** 3
    level = np.convolve(level / (level[_COARSE].mean() + 1e-9), np.ones(3) / 3, "same")
    falling = np.minimum.accumulate(level[_FIRST_RING:])
    faded_at = _FIRST_RING + float(np.interp(-_FADED, -falling, np.arange(len(falling))))
    # The line that fits generic photos shrunk to known sizes.
    return min(face.landmarks.size, 2.2 * (faded_at - 2.5))


def grey_levels(face: Face) -> float:
    """How many lie between the face's shadows and its highlights."""
    return float(np.ptp(np.percentile(aligned(face)[MASK], (2, 98))))


def symmetry(face: Face) -> float:
    """The correlation of the face with its mirror image: about 0.7 from the front, 0.2 turned."""
    crop = warp(face.grey, three_point(face.landmarks, frontal(31.5, 34, 28)), (64, 80))
    inner = cv2.GaussianBlur(evenly_lit(crop), (0, 0), 1.5)[22:72, 10:54]
    return float(np.vdot(inner, inner[:, ::-1]) / (np.vdot(inner, inner) + 1e-6))


def _ring_power(face: Face) -> Array:
    """Mean power at each spatial frequency, in cycles across the face."""
    crop = warp(face.grey, three_point(face.landmarks, _LAYOUT), (_SIDE, _SIDE))
    power = np.abs(np.fft.rfft2((crop - crop.mean()) * _WINDOW)).ravel() ** 2
    rings: Array = np.bincount(_RINGS, power) / np.bincount(_RINGS)
    return rings[: _SIDE // 2]
