"""A rough shape of any head. News photos are mostly frontal, so training turns them on it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.faces.alignment import frontal, three_point, warp
from analyst_app.faces.face import Face, Landmarks


@dataclass(frozen=True)
class Head:
    """The shape, drawn on a square picture. Lengths are in its pixels."""

    side: int
    eye_distance: float
    eye_height: float

    def upright(self, face: Face) -> Face:
        """The face laid over the shape, (side, side, 3), as `turned` expects it."""
        layout = frontal(self._middle, self.eye_height, self.eye_distance)
        matrix = three_point(face.landmarks, layout)
        moved = (tuple((matrix @ (*point, 1)).tolist()) for point in face.landmarks.points)
        return Face(warp(face.pixels, matrix, (self.side, self.side)), Landmarks(*moved))

    def turned(self, face: Face, yaw: float) -> Face:
        """An upright face seen from one side; `yaw` is in radians."""
        pixels = np.arange(self.side, dtype=np.float32)
        ahead = self._depth * self.eye_distance
        seen_at = (pixels - self._middle) * np.cos(yaw) + ahead * np.sin(yaw) + self._middle
        # Whatever would be seen out of order is hidden behind the nose or the cheek.
        if yaw >= 0:
            visible = np.maximum.accumulate(seen_at, 1)
        else:
            visible = np.minimum.accumulate(seen_at[:, ::-1], 1)[:, ::-1]
        columns = np.array([np.interp(pixels, row, pixels) for row in visible], np.float32)
        rows = np.repeat(pixels[:, None], self.side, 1)
        points = [
            (float(np.interp(x, pixels, seen_at[int(np.clip(y, 0, self.side - 1))])), y)
            for x, y in face.landmarks.points
        ]
        return Face(cv2.remap(face.pixels, columns, rows, cv2.INTER_LINEAR), Landmarks(*points))

    @property
    def _middle(self) -> float:
        return (self.side - 1) / 2

    @cached_property
    def _depth(self) -> Array:
        """Towards the camera from the eyes, in eye distances: an ellipsoid, a nose and a muzzle."""
        pixels = np.arange(self.side, dtype=np.float32)
        x = (pixels - self._middle) / self.eye_distance
        y = (pixels[:, None] - self.eye_height) / self.eye_distance

        def bump(width: float, level: float, height: Array | float) -> Array:
            shape: Array = np.exp(-((x / width) ** 2 + ((y - level) / height) ** 2) / 2)
            return shape

        skull = np.sqrt(np.clip(1 - (x / 1.2) ** 2 - ((y - 0.25) / 1.9) ** 2, 0, None))
        nose = bump(0.2, 0.62, np.where(y < 0.62, 0.4, 0.14))
        depth: Array = 1.15 * skull + 0.33 * nose + 0.12 * bump(0.4, 1.2, 0.45) - 1
        return depth
