"""What a scan gives: each face's sightings, and the few of them that are worth keeping."""

import math
from dataclasses import dataclass

from analyst_app.base.arrays import Array
from analyst_app.faces.face import Face, Landmarks
from analyst_app.faces.quality import grey_levels, resolution

BEST_FRAMES = 5
LEAST_CLEAR = 1.0
"""A lower quality marks a faint face, which a network takes for any other that is as faint."""
_FAINT_LEVELS = 25


@dataclass(frozen=True, slots=True)
class Sighting:
    """One face in one picture."""

    frame: int | None
    """None in a still."""
    landmarks: Landmarks
    """In the whole picture's pixels."""


@dataclass(frozen=True, eq=False)
class KeptFace:
    sighting: Sighting
    face: Face
    quality: float
    """See `quality_of`."""
    placed_by: str


@dataclass(frozen=True, eq=False)
class Track:
    """One face, followed through time. A face in a still is a track of one sighting."""

    sightings: tuple[Sighting, ...]
    """In order."""
    best: tuple[KeptFace, ...]
    """Best first, and spread in time."""
    template: Array | None
    """None without a face network."""
    goes_on: bool = False
    """This is a piece of a long stay: the track that starts here in the next frame is its rest."""


def quality_of(face: Face, confidence: float = 1.0) -> float:
    """About the pixels of real detail between the eyes; less for a turned or a doubtful face."""
    if (levels := grey_levels(face)) < _FAINT_LEVELS:  # Its noise would pass for detail.
        return LEAST_CLEAR * (1 + levels) / (2 * _FAINT_LEVELS)
    frontal = face.landmarks.eye_distance / face.landmarks.size
    return max(LEAST_CLEAR, resolution(face) * frontal * frontal * math.sqrt(confidence))
