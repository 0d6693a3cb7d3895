"""Where a track's face is, and whether two tracks can be one person."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import combinations, groupby
from operator import attrgetter

from msgspec.structs import replace

from analyst_app.storage.case.records import (
    Cut,
    KeptFace,
    MarkedView,
    StoredFace,
    StoredSighting,
    StoredTrack,
    picture_key,
)
from analyst_app.storage.stored import StoredOrigin

# These three also sort the searches of format 1, so a change would regroup old cases.
_NEAR, _SAME_SIZE = 0.8, 1.6
"""Two markings of one face lie this many face sizes apart at most, and differ by this factor."""
_LONGEST_GAP = 15
"""Frames between two sightings, over which a track still tells where its face was."""


def scene_of(origin: StoredOrigin) -> str:
    """One still, or one camera's stream in a file."""
    return picture_key(replace(origin, frame=None, field=None, aspect=None, revision=None))


def marked_track(view: MarkedView, crop: StoredFace) -> StoredTrack:
    return StoredTrack((sighting_of(view),), (KeptFace(view, crop, None),))


def sighting_of(view: MarkedView) -> StoredSighting:
    origin = view.source.origin
    return StoredSighting.of(origin.frame, origin.seconds, view.landmarks.live())


def origin_of(track: StoredTrack, sighting: StoredSighting) -> StoredOrigin:
    """The picture of any sighting, as far as the track tells it."""
    if sighting.frame == track.origin.frame:
        return track.origin
    return replace(track.origin, frame=sighting.frame, seconds=sighting.seconds, recorded_at=None)


def sighting_at(track: StoredTrack, frame: int | None) -> StoredSighting | None:
    """In this frame, or just before it if the track skips it."""
    return next(iter(_around(track.sightings, frame)), None)


def shows(track: StoredTrack, view: MarkedView) -> bool:
    """Whether the points of a view lie on this track's face."""
    origin = view.source.origin
    if track.origin.sha256 != origin.sha256 or scene_of(track.origin) != scene_of(origin):
        return False
    marked = sighting_of(view)
    around = _around(track.sightings, marked.frame) if same_grid(track, view) else ()
    return bool(around) and all(_same_face(each, marked) for each in around)


def same_grid(track: StoredTrack, view: MarkedView) -> bool:
    """Whether a pixel's coordinates mean the same in both."""
    kept = track.faces[0]
    if kept.quality is None and kept.view.source.origin.aspect != view.source.origin.aspect:
        return False  # Format 1 assumed no aspect where one is assumed now.
    return _grid(kept.view) == _grid(view)


def seen_together(tracks: Iterable[StoredTrack]) -> StoredOrigin | None:
    """A picture in which two of these show different faces, if there is one."""

    def place(track: StoredTrack) -> str:
        return f"{scene_of(track.origin)} {_grid(track.faces[0].view)}"

    for _, same_scene in groupby(sorted(tracks, key=place), place):
        for pair in combinations(same_scene, 2):
            short, long = sorted(pair, key=lambda track: len(track.sightings))
            for sighting in short.sightings if _overlap(short, long) else ():
                around = _around(long.sightings, sighting.frame)
                if around and not any(_same_face(each, sighting) for each in around):
                    return origin_of(short, sighting)
    return None


def halves(track: StoredTrack, cut: Cut) -> tuple[StoredTrack, StoredTrack]:
    """Before the cut, and from it on. Raises ValueError if either lacks a kept face."""

    def half(later: bool) -> StoredTrack:
        def within(frame: int | None) -> bool:
            return ((frame or 0) >= cut.frame) == later

        faces = [it for it in (*track.faces, *cut.faces) if within(it.view.source.origin.frame)]
        sightings = [each for each in track.sightings if within(each.frame)]
        if not (faces and sightings):
            raise ValueError("a cut leaves nothing on one side")
        return StoredTrack(tuple(sightings), tuple(faces), goes_on=later and track.goes_on)

    return half(later=False), half(later=True)


def _grid(view: MarkedView) -> tuple[float | None, int]:
    origin = view.source.origin
    return None if origin.aspect_assumed else origin.aspect, view.adjustments.quarter_turns % 4


def _overlap(one: StoredTrack, other: StoredTrack) -> bool:
    starts = (track.sightings[0].frame or 0 for track in (one, other))
    ends = (track.sightings[-1].frame or 0 for track in (one, other))
    return max(starts) <= min(ends)


def _around(sightings: Sequence[StoredSighting], frame: int | None) -> Sequence[StoredSighting]:
    """The sighting in this frame, or the two on either side of it."""
    if frame is None or sightings[0].frame is None:
        return sightings
    at = bisect_left(sightings, frame, key=attrgetter("frame"))
    if at < len(sightings) and sightings[at].frame == frame:
        return sightings[at : at + 1]
    between = sightings[max(at - 1, 0) : at + 1]
    first, last = between[0].frame or 0, between[-1].frame or 0
    return between if len(between) == 2 and last - first <= _LONGEST_GAP else ()


def _same_face(one: StoredSighting, other: StoredSighting) -> bool:
    small, large = sorted((one.size, other.size))
    apart = math.dist(one.eyes.eye_centre, other.eyes.eye_centre)
    return apart < _NEAR * small and large < _SAME_SIZE * small
