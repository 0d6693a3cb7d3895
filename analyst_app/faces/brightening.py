"""A face that is too dark or too hazy to make out, lifted for display."""

from dataclasses import replace

import cv2
import numpy as np

from analyst_app.faces.alignment import MASK, aligned
from analyst_app.faces.face import Face
from analyst_app.faces.quality import grey_levels
from analyst_app.faces.quality_checks import is_too_dark

_HIGHLIGHTS = 190
_HAZY_LEVELS, _CLEAR_LEVELS, _MOST_CONTRAST = 40, 110, 10
_BRIGHTENED, _CONTRAST_RAISED = "brightened", "contrast raised"


def brightening_of(face: Face) -> str:
    """What `brightened` does to this face, in a word or two; empty for nothing."""
    if is_too_dark(face):
        return _BRIGHTENED
    return _CONTRAST_RAISED if grey_levels(face) < _HAZY_LEVELS else ""


def brightened(face: Face) -> Face:
    """By one factor, as a longer exposure or clearer air would give. Others stay as they are."""
    if not (change := brightening_of(face)):
        return face
    highlights = max(float(np.percentile(aligned(face)[MASK], 99.8)), 1)
    if change == _BRIGHTENED:
        gain, offset = max(_HIGHLIGHTS / highlights, 1), 0.0
    else:
        gain = min(_CLEAR_LEVELS / max(grey_levels(face), 1), _MOST_CONTRAST)
        offset = _HIGHLIGHTS - gain * highlights
    return replace(face, pixels=cv2.addWeighted(face.pixels, gain, face.pixels, 0, offset))


def brightening_note(face: Face) -> str:
    """For the end of the caption of `brightened(face)`."""
    return f", {change}" if (change := brightening_of(face)) else ""
