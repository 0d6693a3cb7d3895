"""Where a frame is worth searching. Most surveillance is an empty scene that does not change."""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from analyst_app.base.arrays import Pixels
from analyst_app.faces.face import Landmarks

_BLOCK = 8
"""Noise averages out in a block of this side, but the smallest face would still show."""
_FLICKER, _LEAST_FLICKER = 6, 2
_MARGIN = 3
"""Blocks around a change, since the plain parts of a moving face change nothing."""


class Window(NamedTuple):
    """Whole pixels; `right` and `bottom` are just outside."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, landmarks: Landmarks, radius: float) -> "Window":
        """`radius` face sizes from the eyes. It may reach beyond the right and bottom edges."""
        (x, y), reach = landmarks.eye_centre, radius * landmarks.size
        left, top = (max(0, int(at - reach)) // 2 * 2 for at in (x, y))
        return cls(left, top, max(left, int(x + reach)) + 2, max(top, int(y + reach)) + 2)

    @property
    def area(self) -> int:
        return (self.right - self.left) * (self.bottom - self.top)

    def moved(self, x: int, y: int) -> "Window":
        return Window(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def of(self, pixels: Pixels) -> Pixels:
        return pixels[self.top : self.bottom, self.left : self.right]

    def overlaps(self, other: "Window") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def joined(self, other: "Window") -> "Window":
        return Window(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


class ChangeFinder:
    """Compares each part of a frame with how it last was when it changed, so slow change counts."""

    def __init__(self) -> None:
        self._before: Pixels = np.empty((0, 0), np.uint8)

    def changed(self, grey: Pixels, remember: bool = True, gain: float = 1) -> list[Window]:
        """All of the first frame, and after that what moved. It comes again unless remembered.

        `gain` is what a dim scene needs, in which a passer-by changes only a few levels.
        """
        now = _blocks(grey)
        if now.shape != self._before.shape:
            self._before = now if remember else self._before
            return [Window(0, 0, grey.shape[1], grey.shape[0])]
        moved = cv2.absdiff(now, self._before) > max(_FLICKER / gain, _LEAST_FLICKER)
        if not moved.any():
            return []
        near = cv2.dilate(moved.view(np.uint8), np.ones((2 * _MARGIN + 1,) * 2, np.uint8))
        np.copyto(self._before, now, where=near.view(bool) & remember)
        areas = _BLOCK * cv2.connectedComponentsWithStats(near)[2][1:, :4]
        return [Window(x, y, x + width, y + height) for x, y, width, height in areas.tolist()]


def _blocks(grey: Pixels) -> Pixels:
    """Block means. Halving is far quicker than any other shrinking."""
    for _ in range(_BLOCK.bit_length() - 1):
        height, width = (max(1, side // 2) for side in grey.shape)
        grey = cv2.resize(
            grey[: 2 * height, : 2 * width], (width, height), None, 0, 0, cv2.INTER_AREA
        )
    return grey


def apart(windows: Iterable[Window]) -> list[Window]:
    """Windows that cover these and do not overlap, so that no face is found twice."""
    kept: list[Window] = []
    for window in windows:
        while touching := next((other for other in kept if other.overlaps(window)), None):
            kept.remove(touching)
            window = window.joined(touching)
        kept.append(window)
    return kept
