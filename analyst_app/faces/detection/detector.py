"""What a face detector gives: rough points, for the refiner to start from."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol, TypeVar

import cv2

from analyst_app.base.arrays import Pixels
from analyst_app.base.progress import Progress
from analyst_app.faces.face import Landmarks, Point


@dataclass(frozen=True)
class Detection:
    landmarks: Landmarks
    confidence: float
    """From 0 to 1. It orders detections; it is not a probability."""


class Detector(Protocol):
    name: str

    def detect(self, pixels: Pixels, smallest: float, progress: Progress) -> list[Detection]:
        """Faces at least `smallest` pixels wide in (height, width, 3) RGB. Safe from any thread."""


@dataclass(frozen=True)
class ScaledPicture:
    """A resized picture. Its points, times `scale` plus `offset`, are the original's."""

    pixels: Pixels
    scale: float = 1.0
    offset: Point = (0.0, 0.0)

    def resized(self, zoom: float) -> "ScaledPicture":
        zoom = max(zoom, 1 / min(self.pixels.shape[:2]))
        if zoom == 1:
            return self
        interpolation = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
        pixels = cv2.resize(self.pixels, None, fx=zoom, fy=zoom, interpolation=interpolation)
        return self._derived(pixels, 1 / zoom, ((1 / zoom - 1) / 2,) * 2)

    def padded(self, margin: int, border: int) -> "ScaledPicture":
        pixels = cv2.copyMakeBorder(self.pixels, margin, margin, margin, margin, border)
        return self._derived(pixels, 1, (-margin, -margin))

    def window(self, left: int, top: int, side: int) -> "ScaledPicture":
        return self._derived(self.pixels[top : top + side, left : left + side], 1, (left, top))

    def _derived(self, pixels: Pixels, scale: float, shift: Point) -> "ScaledPicture":
        offset = (self.offset[0] + self.scale * shift[0], self.offset[1] + self.scale * shift[1])
        return ScaledPicture(pixels, self.scale * scale, offset)


class _Found(Protocol):
    @property
    def landmarks(self) -> Landmarks: ...

    @property
    def confidence(self) -> float: ...


Found = TypeVar("Found", bound=_Found)


def distinct(detections: Iterable[Found]) -> list[Found]:
    """The most confident detection of each face."""
    kept: list[Found] = []
    for found in sorted(detections, key=lambda found: -found.confidence):
        if not any(_same_face(found.landmarks, other.landmarks) for other in kept):
            kept.append(found)
    return kept


def _same_face(one: Landmarks, other: Landmarks) -> bool:
    return math.dist(one.eye_centre, other.eye_centre) < max(one.size, other.size)
