"""What limits a probe, in plain words."""

import math
from dataclasses import dataclass

import numpy as np

from analyst_app.faces.alignment import MASK, aligned
from analyst_app.faces.face import MOUTH_DROP, Face, Landmarks
from analyst_app.faces.quality import GOOD_RESOLUTION, resolution

FEW_PIXELS, _ENOUGH_PIXELS = 20, 40
SLIGHT_TURN, _WIDE_TURN = 25, 35
NARROWED = 0.93
"""The eye distance as a share of the face's size, below which the head may be turned."""
_MOUTH_AHEAD = 0.2
"""How far the lips stand in front of the eyes, in frontal eye distances."""
_TOO_DARK = "Too dark: detail is lost in the shadows."


@dataclass(frozen=True)
class QualityCheck:
    topic: str
    text: str
    poor: bool
    """Whether this is likely to harm the ranking."""


def quality_checks(face: Face) -> list[QualityCheck]:
    """Eye distance, blur, exposure and pose, in that order, whether or not each is poor."""
    return [_eye_distance(face), _blur(face), _exposure(face), _pose(face)]


def _eye_distance(face: Face) -> QualityCheck:
    pixels = round(face.photo_landmarks.eye_distance)
    if pixels < FEW_PIXELS:
        verdict = "very small, so the right person may rank low"
    else:
        verdict = "small, so fine detail is lost" if pixels < _ENOUGH_PIXELS else "large enough"
    return QualityCheck("Eye distance", f"{pixels} pixels: {verdict}.", pixels < FEW_PIXELS)


def _blur(face: Face) -> QualityCheck:
    if face.landmarks.size < FEW_PIXELS:
        return QualityCheck("Blur", "The face is too small to judge.", False)
    detail = resolution(face)
    if detail >= min(0.7 * face.landmarks.size, GOOD_RESOLUTION):
        return QualityCheck("Blur", "Sharp for its size.", False)
    poor = detail < FEW_PIXELS
    text = f"{'Blurred' if poor else 'Soft'}: the detail of {detail:.0f} pixels between the eyes."
    return QualityCheck("Blur", text, poor)


def is_too_dark(face: Face) -> bool:
    return _exposure(face).text == _TOO_DARK


def _exposure(face: Face) -> QualityCheck:
    """Judged by highlights, range and clipping. The mean would measure the skin's colour.

    In good light, the whites of the eyes and the shine on the skin are bright on any face.
    """
    crop = aligned(face)
    darkest, brightest, highlights = np.percentile(crop[MASK], (2, 98, 99.8))
    halves = zip(np.hsplit(crop, 2), np.hsplit(MASK, 2), strict=True)
    dim, lit = sorted(float(np.median(half[inside])) for half, inside in halves)
    faults = (
        (highlights < 105 or brightest < 60, _TOO_DARK),
        (np.mean(crop[MASK] >= 250) > 0.25, "Too bright: much of the face is pure white."),
        (brightest - darkest < 35, "Very low contrast."),
        (dim < 0.4 * lit, "Uneven: one side of the face is in shadow."),
    )
    text = next((text for found, text in faults if found), None)
    return QualityCheck("Exposure", text or "No clear fault.", text is not None)


def turn_of(marks: Landmarks) -> float:
    """Roughly how far the head is turned, in degrees."""
    across = complex(*marks.left_eye) - complex(*marks.right_eye)
    mouth = (complex(*marks.mouth_or_typical) - complex(*marks.eye_centre)) / across
    # A turn shows twice: it narrows the eyes, and it moves the mouth off their midline.
    by_narrowing = math.acos(min(1.0, MOUTH_DROP / max(abs(mouth.imag), 1e-6)))
    by_shift = math.atan(abs(mouth.real) / _MOUTH_AHEAD)
    return math.degrees(by_narrowing + by_shift) / 2


def _pose(face: Face) -> QualityCheck:
    marks = face.landmarks
    if marks.mouth is None:
        return QualityCheck("Pose", "Unknown until the mouth is marked.", False)
    turn, across = turn_of(marks), complex(*marks.left_eye) - complex(*marks.right_eye)
    tilt = abs(math.degrees(math.atan2(across.imag, across.real)))
    if turn < SLIGHT_TURN:
        narrowed = marks.eye_distance < NARROWED * marks.size
        text = "May be turned" if narrowed else "No clear turn of the head"
    else:
        text = "Turned well to one side" if turn > _WIDE_TURN else "Turned a little"
    tilted = f"; tilted {tilt:.0f}°, which is corrected" if tilt >= 10 else ""
    return QualityCheck("Pose", f"{text}{tilted}.", turn > _WIDE_TURN)
