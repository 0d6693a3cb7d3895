"""A face that is too dark to make out, lifted for display."""

from dataclasses import replace

import cv2
import numpy as np

from analyst_app.faces.alignment import MASK, aligned
from analyst_app.faces.face import Face
from analyst_app.faces.quality_checks import is_too_dark

_HIGHLIGHTS = 190


def brightened(face: Face) -> Face:
    """By one factor, as a longer exposure would give. Any other face is left as it is."""
    if not is_too_dark(face):
        return face
    gain = _HIGHLIGHTS / max(float(np.percentile(aligned(face)[MASK], 99.8)), 1)
    return replace(face, pixels=cv2.convertScaleAbs(face.pixels, alpha=max(gain, 1)))


def brightening_note(face: Face) -> str:
    """For the end of the caption of `brightened(face)`."""
    return ", brightened" if is_too_dark(face) else ""
