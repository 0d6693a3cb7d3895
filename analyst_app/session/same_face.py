"""Whether the analyst is still marking one face, or has gone on to another."""

import math
from collections.abc import Sequence

from analyst_app.faces.face import Landmarks
from analyst_app.workflows.search.query import ProbeView

_NEARBY_FRAMES = 25
"""About a second. After longer, somebody else may stand in the same place."""


def continues(views: Sequence[ProbeView], earlier: Sequence[ProbeView]) -> bool:
    """By where the markers are, and never by likeness: this must not depend on a search."""
    return any(_same_face(view, other) for view in views for other in earlier)


def _same_face(one: ProbeView, other: ProbeView) -> bool:
    here, there = _unturned(one), _unturned(other)
    near = math.dist(here.eye_centre, there.eye_centre) < max(here.size, there.size)
    return near and _same_moment(one, other)


def _same_moment(one: ProbeView, other: ProbeView) -> bool:
    here, there = one.picture.origin, other.picture.origin
    if here.frame is None or there.frame is None:
        return one.picture is other.picture
    same_camera = (here.sha256, here.stream) == (there.sha256, there.stream)
    return same_camera and abs(here.frame - there.frame) <= _NEARBY_FRAMES


def _unturned(view: ProbeView) -> Landmarks:
    return view.adjustments.to_original(view.landmarks, view.picture.size)
