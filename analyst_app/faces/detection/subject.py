"""Whom a gallery photo is of, when other people are in the background."""

import math
from collections.abc import Sequence

import numpy as np

from analyst_app.faces.detection.detector import Found

FACE_WIDTH, _HEAD_WIDTH = 2.2, 3.6
"""In eye distances."""
SMALLEST_RIVAL = 0.6
"""A face under this share of the subject's size is too small to be looked for."""
_PORTRAIT_EYES = (0.5, 0.42)
"""Where a portrait has its eyes, as shares of its width and height."""
_CENTRAL = 0.15
_DOMINANCE = 1.5


def subject_of(faces: Sequence[Found], width: int, height: int) -> tuple[Found, bool]:
    """The most central face, and whether it is far more prominent than the rest."""

    def off_centre(face: Found) -> float:
        return math.hypot(*(np.divide(face.landmarks.eye_centre, (width, height)) - _PORTRAIT_EYES))

    subject, *others = sorted(faces, key=off_centre)
    if not others:
        return subject, True
    own, *rivals = (_prominence(face, width, height) for face in (subject, *others))
    return subject, off_centre(subject) <= _CENTRAL and own >= _DOMINANCE * max(rivals)


def _prominence(face: Found, width: int, height: int) -> float:
    """The head's visible area. A photographer does not cut through the face of the subject."""
    (x, y), size = face.landmarks.eye_centre, face.landmarks.size
    reach = _HEAD_WIDTH / 2 * size
    spans = (min(x + reach, width) - max(x - reach, 0), min(y + reach, height) - max(y - reach, 0))
    is_cut = min(x, width - x, y, height - y) < FACE_WIDTH / 2 * size
    return face.confidence * math.prod(spans) * (0.5 if is_cut else 1)
