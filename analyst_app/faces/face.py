"""A face: the points that were marked, and the pixels around them."""

import hashlib
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.base.errors import Refusal

Point = tuple[float, float]
"""(x, y) in pixels, with (0, 0) at the centre of the top-left pixel."""

Points = tuple[Point, ...]
"""What is marked so far: up to two eyes, in any order, and then the mouth."""

Disc = tuple[float, float, float]
"""(x, y, radius) in pixels."""

MOUTH_DROP = 1.12
"""Eye line to mouth on a frontal face, in eye distances."""
MIN_EYE_DISTANCE = 3.0
_CUT_RADIUS = 2.4
_TRIMMED_RADIUS = 2.0
_LARGEST_SIZE = 72.0


@dataclass(frozen=True)
class Landmarks:
    """The right eye is the subject's own: on the left of an upright picture."""

    right_eye: Point
    left_eye: Point
    mouth: Point | None = None

    @classmethod
    def ordered(cls, one: Point, other: Point, mouth: Point | None = None) -> "Landmarks":
        """From eyes in either order. The mouth tells which way is up; without it, the picture."""
        first, second = sorted((one, other))
        marks = cls(first, second, mouth)
        return cls(second, first, mouth) if marks._mouth_depth() < 0 else marks

    @property
    def named(self) -> dict[str, Point]:
        """The points that are marked, eyes first, by the names that cases and JSON use."""
        return {name: point for name, point in vars(self).items() if point}

    @property
    def eye_distance(self) -> float:
        return math.dist(self.right_eye, self.left_eye)

    @property
    def eye_centre(self) -> Point:
        (x1, y1), (x2, y2) = self.right_eye, self.left_eye
        return (x1 + x2) / 2, (y1 + y2) / 2

    @property
    def mouth_or_typical(self) -> Point:
        """The mouth, or where a frontal face would have it."""
        if self.mouth is not None:
            return self.mouth
        (x1, y1), (x2, y2), (x, y) = self.right_eye, self.left_eye, self.eye_centre
        return x - MOUTH_DROP * (y2 - y1), y + MOUTH_DROP * (x2 - x1)

    @property
    def points(self) -> tuple[Point, Point, Point]:
        return self.right_eye, self.left_eye, self.mouth_or_typical

    @property
    def size(self) -> float:
        """The eye distance that this face would have if it looked at the camera."""
        drop = math.dist(self.eye_centre, self.mouth_or_typical)
        return max(self.eye_distance, drop / MOUTH_DROP)

    def moved(self, scale: float, shift: Point) -> "Landmarks":
        """Each point times `scale`, plus `shift`."""

        def move(point: Point) -> Point:
            return point[0] * scale + shift[0], point[1] * scale + shift[1]

        return Landmarks(move(self.right_eye), move(self.left_eye), self.mouth and move(self.mouth))

    def check(self, width: int, height: int) -> None:
        """Refuse points that cannot be a face in a picture of this size."""
        named = (("An eye", self.right_eye), ("An eye", self.left_eye), ("The mouth", self.mouth))
        for name, point in named:
            if point and not (-0.5 <= point[0] <= width - 0.5 and -0.5 <= point[1] <= height - 0.5):
                raise Refusal(
                    f"{name} at ({point[0]:g}, {point[1]:g}) is outside the picture, "
                    f"which is {width} × {height} pixels."
                )
        if self.eye_distance == 0:
            raise Refusal("Both eyes are at the same point.")
        if self.eye_distance < MIN_EYE_DISTANCE:
            raise Refusal(
                f"The eyes are {self.eye_distance:.1f} pixels apart; "
                f"a face needs at least {MIN_EYE_DISTANCE:g}."
            )
        if self.mouth and abs(self._mouth_depth()) < 0.3 * self.eye_distance:
            raise Refusal("The mouth is almost in line with the eyes.")

    def _mouth_depth(self) -> float:
        """How far the mouth lies below the eye line; negative above it."""
        if self.mouth is None or self.eye_distance == 0:
            return 0.0
        (x1, y1), (x2, y2), (x, y) = self.right_eye, self.left_eye, self.mouth
        return ((x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)) / self.eye_distance


def points_of(landmarks: Landmarks | None) -> Points:
    return tuple(landmarks.named.values()) if landmarks else ()


@dataclass(frozen=True, eq=False)
class Face:
    """The head, cut from a photo. Every template is made from this alone.

    `landmarks` are in the cut's own pixels; times `scale`, plus `offset`, they are the photo's.
    """

    pixels: Pixels
    """Shape (height, width, 3), RGB."""
    landmarks: Landmarks
    scale: float = 1.0
    offset: Point = (0.0, 0.0)
    painted_out: tuple[Disc, ...] = ()
    """What the analyst marked on a probe as not face, in the cut's own pixels."""

    @classmethod
    def cut(cls, photo: Pixels, landmarks: Landmarks) -> "Face":
        """Cut the head from an RGB photo. A large face is shrunk; a small one keeps its pixels."""
        height, width = photo.shape[:2]
        landmarks.check(width, height)
        (x, y), radius = landmarks.eye_centre, _CUT_RADIUS * landmarks.size
        left, top = max(0, round(x - radius)), max(0, round(y - radius))
        pixels = photo[top : round(y + radius) + 1, left : round(x + radius) + 1]
        scale = min(max(1.0, landmarks.size / _LARGEST_SIZE), *pixels.shape[:2])
        if scale > 1:
            pixels = cv2.resize(
                pixels, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA
            )
        offset = (left + (scale - 1) / 2, top + (scale - 1) / 2)
        inside = landmarks.moved(1 / scale, (-offset[0] / scale, -offset[1] / scale))
        return cls(np.array(pixels, order="C"), inside, scale, offset)

    def painted(self, discs: Iterable[Disc]) -> "Face":
        """With these discs, given in the photo's pixels, painted out."""
        (left, top), scale = self.offset, self.scale
        inside = (((x - left) / scale, (y - top) / scale, radius / scale) for x, y, radius in discs)
        return replace(self, painted_out=tuple(inside))

    def trimmed(self) -> "Face":
        """Only the pixels that a template can see, for work that costs by the pixel."""
        (x, y), radius = self.landmarks.eye_centre, _TRIMMED_RADIUS * self.landmarks.size
        left, top = max(0, int(x - radius)), max(0, int(y - radius))
        pixels = self.pixels[top : int(y + radius) + 2, left : int(x + radius) + 2]
        if not pixels.size:
            return self
        return Face(np.ascontiguousarray(pixels), self.landmarks.moved(1, (-left, -top)))

    def remarked(self, zoom: float = 1.0, drop: float = 0.0) -> "Face":
        """With its points spread by `zoom` about the nose, and lowered by `drop` of its size."""
        size, (x, y) = self.landmarks.size, self.landmarks.eye_centre
        shift = ((1 - zoom) * x, (1 - zoom) * (y + 0.4 * size) + drop * size)
        return replace(self, landmarks=self.landmarks.moved(zoom, shift))

    @cached_property
    def key(self) -> int:
        """A 60-bit number that is as good as random, and depends only on the pixels."""
        return int(hashlib.sha256(np.ascontiguousarray(self.pixels).data).hexdigest()[:15], 16)

    @cached_property
    def grey(self) -> Pixels:
        """Shape (height, width)."""
        return cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)

    @property
    def photo_landmarks(self) -> Landmarks:
        return self.landmarks.moved(self.scale, self.offset)


def keys_of(faces: Iterable[Face]) -> Array:
    return np.array([face.key for face in faces], np.uint64)
