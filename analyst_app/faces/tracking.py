"""Follow faces from frame to frame.

A track's frames are pooled into one search, so joining two people is far worse than splitting
one. A face joins a track only if it is both where the track was heading and looks like it did.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.faces.alignment import portrait
from analyst_app.faces.face import Face

_PATCH = (48, 56)
_INNER = (slice(12, 50), slice(9, 39))
"""The part of the patch that is face, not hair or background."""
_REACH, _SPEED = 1.0, 16.0
"""How far a face may be from where it was expected: eye distances, plus so many a second."""
_GROWTH = 1.5
_BLOCK, _FLICKER = 8, 6
_LEAST_LIKENESS, _LARGEST_DROP = 0.62, 0.2
"""One face scores about 0.85 from frame to frame; two people in the same light reach 0.7."""


@dataclass(frozen=True, eq=False)
class TrackState:
    """What tracking needs to know of a face in one frame."""

    seconds: float
    place: complex
    size: float
    texture: Array
    velocity: complex = 0
    steadiness: float = 0.9
    """Its likeness to the state before. A sudden drop means a cut, or someone else."""

    @classmethod
    def of(cls, face: Face, seconds: float) -> "TrackState":
        grey = cv2.cvtColor(portrait(face, *_PATCH), cv2.COLOR_RGB2GRAY).astype(np.float32)
        # A band of detail: coarse shading is alike in all faces, and the finest is noise.
        texture = cv2.GaussianBlur(grey, (0, 0), 0.8) - cv2.GaussianBlur(grey, (0, 0), 2.0)
        marks = face.photo_landmarks
        return cls(seconds, complex(*marks.eye_centre), marks.size, texture)

    def after(self, earlier: "TrackState") -> "TrackState":
        """This state, knowing how it moved."""
        velocity = (self.place - earlier.place) / max(self.seconds - earlier.seconds, 1e-3)
        return replace(self, velocity=velocity, steadiness=likeness(earlier, self))


def outline(pixels: Pixels) -> Pixels:
    """An RGB frame in coarse blocks: noise averages out, but the smallest face would still show."""
    height, width = pixels.shape[:2]
    blocks = (max(1, width // _BLOCK), max(1, height // _BLOCK))
    return cv2.resize(pixels, blocks, interpolation=cv2.INTER_AREA)


def has_changed(before: Pixels, after: Pixels) -> bool:
    """Whether anything moved between two outlines."""
    return before.shape != after.shape or int(cv2.absdiff(before, after).max()) > _FLICKER


def likeness(one: TrackState, other: TrackState) -> float:
    """The best correlation over small shifts, since detected points wobble."""
    return float(cv2.matchTemplate(one.texture, other.texture[_INNER], cv2.TM_CCOEFF_NORMED).max())


def match(earlier: Sequence[TrackState], later: Sequence[TrackState]) -> dict[int, int]:
    """For each later state that continues an earlier one, that one's index."""
    costs = sorted(
        (_cost(old, new), new_at, old_at)
        for new_at, new in enumerate(later)
        for old_at, old in enumerate(earlier)
    )
    pairs: dict[int, int] = {}
    for cost, new_at, old_at in costs:
        if cost < math.inf and new_at not in pairs and old_at not in pairs.values():
            pairs[new_at] = old_at
    return pairs


def _cost(old: TrackState, new: TrackState) -> float:
    elapsed = new.seconds - old.seconds
    off_course = abs(old.place + old.velocity * elapsed - new.place) / old.size
    off_course /= _REACH + _SPEED * elapsed
    if off_course > 1 or not 1 / _GROWTH < new.size / old.size < _GROWTH:
        return math.inf
    alike = likeness(old, new)
    needed = max(_LEAST_LIKENESS, old.steadiness - _LARGEST_DROP)
    return 0.2 * off_course - alike if alike >= needed else math.inf
