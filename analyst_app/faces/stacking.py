"""Average frames that show the same moment, so that their noise cancels before any method sees it.

Averaging scores does only part of that, because noisy frames all mislead a method in one way.
A stack is used for scoring only, and is never shown or kept.
"""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.faces.alignment import frontal, three_point, warp
from analyst_app.faces.face import Face, Landmarks
from analyst_app.faces.quality import GOOD_RESOLUTION, resolution

_SIZE = (88, 96)
_LAYOUT = frontal(43.5, 43, 24)
_LEFT, _TOP, _RIGHT, _BOTTOM = 18, 20, 70, 84
_MOST_VIEWS = 24
_ALIKE = 0.95
"""The least correlation, once lined up. Separate photos of one person hardly ever reach it."""
_ITERATIONS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 1e-4)


def stacks(views: Sequence[Face]) -> list[tuple[Face, list[Face]]]:
    """For each group of poor views that are nearly one picture: their average, and the views."""
    poor = [view for view in views if resolution(view) < GOOD_RESOLUTION]
    waiting, found = sorted(poor, key=resolution, reverse=True)[:_MOST_VIEWS], []
    while len(waiting) > 1:
        first = waiting.pop(0)
        matrices = {first: three_point(first.landmarks, _LAYOUT)}
        reference = warp(first.grey, matrices[first], _SIZE)
        matrices |= {view: m for view in waiting if (m := _onto(reference, view)) is not None}
        if len(matrices) > 1:
            found.append((_stack(matrices), list(matrices)))
            waiting = [view for view in waiting if view not in matrices]
    return found


def _onto(reference: Array, view: Face) -> Array | None:
    """The matrix that lays the view over the reference, or None if it is another picture."""
    matrix = three_point(view.landmarks, _LAYOUT)
    inner = np.ascontiguousarray(reference[_TOP:_BOTTOM, _LEFT:_RIGHT])
    grey, start = warp(view.grey, matrix, _SIZE), np.array([[1, 0, _LEFT], [0, 1, _TOP]], "f4")
    try:
        correlation, fit = cv2.findTransformECC(
            inner, grey, start, cv2.MOTION_AFFINE, _ITERATIONS, np.ones_like(grey), 5
        )
    except cv2.error:
        return None
    if correlation < _ALIKE:
        return None
    whole = fit @ np.array([[1.0, 0, -_LEFT], [0, 1, -_TOP], [0, 0, 1]])
    lined_up: Array = cv2.invertAffineTransform(whole) @ np.vstack([matrix, (0, 0, 1)])
    return lined_up


def _stack(matrices: Mapping[Face, Array]) -> Face:
    """The errors in the frames' points cancel too."""
    points = [
        cv2.transform(np.array([view.landmarks.points], float), m)[0]
        for view, m in matrices.items()
    ]
    pixels = _average([warp(view.pixels, matrix, _SIZE) for view, matrix in matrices.items()])
    return Face(pixels, Landmarks(*map(tuple, np.mean(points, axis=0).tolist())))


def _average(pictures: Sequence[Array]) -> Array:
    planes = np.stack([cv2.cvtColor(each, cv2.COLOR_RGB2YCrCb) for each in pictures]).astype("f4")
    # A grey frame says nothing about colour.
    coloured = planes[np.abs(planes[..., 1:] - 128).mean((1, 2, 3)) > 1]
    mean = planes.mean(0)
    if len(coloured):
        mean[..., 1:] = coloured[..., 1:].mean(0)
    # With less noise, some of the blur can be undone.
    mean += 0.4 * min(len(planes) - 1, 4) * (mean - cv2.GaussianBlur(mean, (0, 0), 1.5))
    rgb: Array = cv2.cvtColor(np.rint(mean).clip(0, 255).astype(np.uint8), cv2.COLOR_YCrCb2RGB)
    return rgb
