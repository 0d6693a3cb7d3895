"""Whether the eyes that a list gives sit on a face, as they do not after a photo was resized.

A true face may be too dark, small, turned or covered to look like one, so a poor fit alone proves
nothing. The constants were chosen on the generic lists and on the real hard faces.
"""

import math

from analyst_app.base.arrays import Pixels
from analyst_app.faces.alignment import MASK, aligned
from analyst_app.faces.face import Face, Landmarks
from analyst_app.storage.gallery import PendingEyes
from analyst_app.workflows.locate import Locator, Proposal

_PLAIN_FIT = 0.45
"""Points that fit this well are on a face, which spares nearly every photo the search."""
_REFINED_FIT, _CLEAR_FIT = 0.55, 0.72
_NEAR_REFINED, _NEAR_CLEAR, _NEAR_UNCLEAR = 0.3, 0.45, 1.0
"""How far an eye may lie from a found face's, in that face's size."""
_SMALLEST_FACE = 1 / 10
"""Of the picture's shorter side."""
_BLANK = 1.0
"""A deviation of grey levels."""


def doubt_listed_eyes(pixels: Pixels, face: Face, locator: Locator) -> PendingEyes | None:
    """Why `face`, which was cut at the listed eyes, must be reviewed; with better eyes, if any."""
    if locator.refiner.fit(face) >= _PLAIN_FIT:
        return None
    refined, fit = locator.refiner.refine(face)
    if fit >= _REFINED_FIT and _eye_gap(face.landmarks, refined) <= _NEAR_REFINED:
        return None
    found = locator.find(pixels, smallest=_SMALLEST_FACE * min(pixels.shape[:2]))
    if any(_is_that_face(face.photo_landmarks, proposal) for proposal in found):
        return None
    if clear := [proposal for proposal in found if proposal.fit >= _CLEAR_FIT]:
        best = max(clear, key=lambda proposal: proposal.landmarks.size)
        reason = "The listed eyes are not on the face. Were they marked at another size?"
        return PendingEyes(reason, best.landmarks, best.placed_by)
    if aligned(face)[MASK].std() < _BLANK:
        return PendingEyes("The listed eyes are on a blank part of the photo.")
    return None


def _is_that_face(listed: Landmarks, found: Proposal) -> bool:
    reach = _NEAR_CLEAR if found.fit >= _CLEAR_FIT else _NEAR_UNCLEAR
    return _eye_gap(listed, found.landmarks) <= reach


def _eye_gap(listed: Landmarks, found: Landmarks) -> float:
    return max(map(math.dist, listed.points[:2], found.points[:2])) / found.size
