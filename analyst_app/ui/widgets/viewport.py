"""Which part of a photo is on screen, and drawing just that part."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.faces.face import Point

Size = tuple[int, int]

_MOST_SAMPLES = 2_000_000


@dataclass(frozen=True)
class Viewport:
    centre: Point = (0.0, 0.0)
    """The photo's point in the middle of the widget."""
    zoom: float = 1.0
    """Widget pixels for each photo pixel."""
    angle: float = 0.0
    """The direction in the photo, in radians clockwise from its x axis, that is shown level."""

    @property
    def _factor(self) -> complex:
        return self.zoom * complex(math.cos(self.angle), -math.sin(self.angle))

    def to_widget(self, point: Point, size: Size) -> Point:
        place = (complex(*point) - complex(*self.centre)) * self._factor + complex(*size) / 2
        return place.real, place.imag

    def to_photo(self, place: Point, size: Size) -> Point:
        point = (complex(*place) - complex(*size) / 2) / self._factor + complex(*self.centre)
        return point.real, point.imag

    def pinned(self, point: Point, place: Point, size: Size) -> "Viewport":
        """Panned so that a point of the photo lies at a place in the widget."""
        x, y = self.to_photo(place, size)
        return replace(self, centre=(self.centre[0] + point[0] - x, self.centre[1] + point[1] - y))

    def matrix(self, size: Size, density: float) -> Array:
        """(2, 3) from photo pixels to device pixels, whose centres lie at half coordinates."""
        turn = self._factor * density
        x, y = (value * density - 0.5 for value in self.to_widget((0, 0), size))
        return np.array([[turn.real, -turn.imag, x], [turn.imag, turn.real, y]])


def render(pixels: Pixels, viewport: Viewport, size: Size, density: float) -> Pixels:
    """The visible part at device resolution. The cost follows the widget, not the photo."""
    width, height = (max(1, math.ceil(side * density)) for side in size)
    # Several samples a pixel keep a shrunken photo from aliasing.
    wanted, affordable = 1 / (viewport.zoom * density), math.sqrt(_MOST_SAMPLES / (width * height))
    samples = max(1, min(round(wanted), int(affordable), 4))
    drawn = cv2.warpAffine(
        pixels,
        viewport.matrix(size, density * samples),
        (width * samples, height * samples),
        flags=cv2.INTER_LINEAR,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return cv2.resize(drawn, (width, height), interpolation=cv2.INTER_AREA)
