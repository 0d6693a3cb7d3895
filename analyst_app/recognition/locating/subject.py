"""Whom a gallery photo is of, when other people are in the background."""

import math
from collections.abc import Sequence

from analyst_app.recognition.face import Landmarks
from analyst_app.recognition.locating.detection import Found

FACE_WIDTH = 2.2
"""In eye distances."""
SMALLEST_RIVAL = 0.6
"""A face under this share of the subject's size is too small to be looked for."""
_CENTRAL = 0.15
_DOMINANCE = 1.5


def subject_of(faces: Sequence[Found], width: int, height: int) -> tuple[Found, bool]:
    """The likeliest subject, and whether it is central and far more prominent than the rest."""
    offsets = [abs(face.landmarks.eye_centre[0] / width - 0.5) for face in faces]
    prominence = [face.confidence * _head_area(face.landmarks, width, height) for face in faces]
    index = max(range(len(faces)), key=lambda each: prominence[each] * (1 - offsets[each]))
    rivals = prominence[:index] + prominence[index + 1 :]
    dominates = offsets[index] <= _CENTRAL and prominence[index] >= _DOMINANCE * max(rivals or [0])
    return faces[index], dominates or not rivals


def _head_area(face: Landmarks, width: int, height: int) -> float:
    """How much of the picture the head takes: one that the frame cuts off counts for less."""
    (x, y), reach = face.eye_centre, 1.8 * face.size
    spans = (min(x + reach, width) - max(x - reach, 0), min(y + reach, height) - max(y - reach, 0))
    return math.prod(spans)
