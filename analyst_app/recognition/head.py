"""A rough shape that fits any head, to turn training photos with."""

from functools import cache

import cv2
import numpy as np

from analyst_app.recognition.alignment import frontal, three_point, warp
from analyst_app.recognition.arrays import Array
from analyst_app.recognition.face import Face, Landmarks

_SIDE, _EYE_DISTANCE = 144, 32
_CENTRE = (_SIDE - 1) / 2
_PIXELS = np.arange(_SIDE, dtype=np.float32)
_AXIS = (_PIXELS - _CENTRE) / _EYE_DISTANCE
_LAYOUT = frontal(_CENTRE, _CENTRE, _EYE_DISTANCE)


@cache
def _depth() -> Array:
    """Towards the camera from the eyes, in eye distances: an ellipsoid, a nose and a muzzle."""
    x, y = _AXIS[None], _AXIS[:, None]

    def bump(width: float, level: float, height: Array | float) -> Array:
        shape: Array = np.exp(-((x / width) ** 2 + ((y - level) / height) ** 2) / 2)
        return shape

    skull = np.sqrt(np.clip(1 - (x / 1.2) ** 2 - ((y - 0.25) / 1.9) ** 2, 0, None))
    nose = bump(0.2, 0.62, np.where(y < 0.62, 0.4, 0.14))
    depth: Array = 1.15 * skull + 0.33 * nose + 0.12 * bump(0.4, 1.2, 0.45) - 1
    return depth


def upright(face: Face) -> Face:
    """The face laid over the shape, as `turned` expects it."""
    matrix = three_point(face.landmarks, _LAYOUT)
    moved = (tuple((matrix @ (*point, 1)).tolist()) for point in face.landmarks.points)
    return Face(warp(face.pixels, matrix, (_SIDE, _SIDE)), Landmarks(*moved))


def turned(face: Face, yaw: float) -> Face:
    """An upright face seen from one side; `yaw` is in radians."""
    seen_at = (_AXIS * np.cos(yaw) + _depth() * np.sin(yaw)) * _EYE_DISTANCE + _CENTRE
    # Whatever would be seen out of order is hidden behind the nose or the cheek.
    if yaw >= 0:
        visible = np.maximum.accumulate(seen_at, 1)
    else:
        visible = np.minimum.accumulate(seen_at[:, ::-1], 1)[:, ::-1]
    columns = np.array([np.interp(_PIXELS, row, _PIXELS) for row in visible], np.float32)
    rows = np.repeat(_PIXELS[:, None], _SIDE, 1)
    points = [
        (float(np.interp(x, _PIXELS, seen_at[int(np.clip(y, 0, _SIDE - 1))])), y)
        for x, y in face.landmarks.points
    ]
    return Face(cv2.remap(face.pixels, columns, rows, cv2.INTER_LINEAR), Landmarks(*points))
