"""Whether the analyst is still marking one face, or has gone on to another."""

import math
from collections.abc import Sequence

from analyst_app.faces.face import Landmarks
from analyst_app.workflows.search.query import ProbeView

_NEARBY_SECONDS = 1.0
"""After longer, somebody else may stand in the same place."""


def continues(views: Sequence[ProbeView], earlier: Sequence[ProbeView]) -> bool:
    """By where the markers are, and never by likeness: this must not depend on a search.

    Only a lone view is followed to another frame. Among the best frames of two people who came
    through one door, some two are near in time and place.
    """
    seconds = _NEARBY_SECONDS if len(views) == len(earlier) == 1 else 0
    return any(
        _same_place(view, other) and _within(seconds, view, other)
        for view in views
        for other in earlier
    )


def _same_place(one: ProbeView, other: ProbeView) -> bool:
    here, there = _unturned(one), _unturned(other)
    return math.dist(here.eye_centre, there.eye_centre) < max(here.size, there.size)


def _within(seconds: float, one: ProbeView, other: ProbeView) -> bool:
    here, there = one.picture.origin, other.picture.origin
    if here.seconds is None or there.seconds is None:
        return one.picture is other.picture
    same_camera = (here.sha256, here.stream) == (there.sha256, there.stream)
    return same_camera and abs(here.seconds - there.seconds) <= seconds


def _unturned(view: ProbeView) -> Landmarks:
    return view.adjustments.to_original(view.landmarks, view.picture.size)
