"""Where a track's face is, and whether two tracks can be one person."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from analyst_app.faces.face import Landmarks
from analyst_app.storage.case.records import (
    Cut,
    KeptFace,
    KnownFace,
    MarkedView,
    StoredFace,
    StoredSighting,
    StoredTrack,
    picture_key,
)
from analyst_app.storage.stored import StoredOrigin

Size = tuple[int, int]

# These three also sort the searches of format 1, so a change would regroup old cases.
_NEAR, _SAME_SIZE = 0.8, 1.6
"""Two markings of one face lie this many face sizes apart at most, and differ by this factor."""
_LONGEST_GAP = 15
"""Frames between two sightings, over which a track still tells where its face was."""


def scene_of(origin: StoredOrigin) -> str:
    """One still, or one camera's stream in a file."""
    return picture_key(replace(origin, frame=None, field=None, aspect=None, revision=1))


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
    if any(_is_kept_by_scan(kept, view) for kept in track.faces):
        return True
    matches = _matches(track, sighting_of(view), view)
    return bool(matches) and all(matches)


def remarked(track: StoredTrack, later: StoredTrack) -> StoredTrack:
    """It stays where it was first marked, so that nudges cannot walk it to a neighbour."""
    first = _moved(track.sightings[0], track.faces[0].view, later.faces[0].view)
    return replace(later, sightings=(first,)) if first else track


def same_known_face(one: KnownFace, other: KnownFace) -> bool:
    """A photo that has moved to another person of a gallery is no longer the same."""
    marked = marked_track(one.view, one.crop)
    return one.person_uid == other.person_uid and shows(marked, other.view)


def same_grid(track: StoredTrack, view: MarkedView) -> bool:
    """Whether a pixel's coordinates mean the same in both."""
    return _grid(track.faces[0].view) == _grid(view)


def seen_together(tracks: Iterable[StoredTrack]) -> StoredOrigin | None:
    """A picture in which two of these show different faces, if there is one."""

    def scene(track: StoredTrack) -> str:
        return scene_of(track.origin)

    for _, same_scene in groupby(sorted(tracks, key=scene), scene):
        for pair in _overlapping(same_scene):
            short, long = sorted(pair, key=lambda track: len(track.sightings))
            for sighting in short.sightings:
                matches = _matches(long, sighting, short.faces[0].view)
                if matches and not any(matches):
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


def _matches(track: StoredTrack, seen: StoredSighting, view: MarkedView) -> list[bool]:
    """Whether the track's sightings around `seen`, which is in the view's pixels, are that face."""
    own = track.faces[0].view
    if not (moved := _moved(seen, view, own)):
        return []
    stretch = _stretch(view, own)
    return [_same_face(each, moved, stretch) for each in _around(track.sightings, seen.frame)]


def _is_kept_by_scan(kept: KeptFace, view: MarkedView) -> bool:
    same_frame = kept.view.source.origin.frame == view.source.origin.frame
    return kept.quality is not None and same_frame and kept.view.landmarks == view.landmarks


def _reading(view: MarkedView) -> tuple[bool, int]:
    """Release 0.1.0 took Motion JPEG for a photo, and may have read another camera of a file."""
    return view.source.origin.frame is None, view.source.origin.revision


def _grid(view: MarkedView) -> tuple[object, ...]:
    return _reading(view), view.source.origin.aspect, view.adjustments.quarter_turns % 4


def _sizes(one: MarkedView, other: MarkedView) -> tuple[Size, Size] | None:
    """Of their pictures, if both are known: format 1 did not record them."""
    same_shape = one.source.origin.aspect == other.source.origin.aspect
    shared = (one.size or other.size) if same_shape else None
    first, second = one.size or shared, other.size or shared
    return (first, second) if first and second else None


def _stretch(one: MarkedView, other: MarkedView) -> float:
    """By how much one picture is wider or narrower than the other, for its height."""
    shapes = [width / height for width, height in _sizes(one, other) or [(1, 1)]]
    return max(shapes) / min(shapes)


def _moved(seen: StoredSighting, source: MarkedView, target: MarkedView) -> StoredSighting | None:
    """From one view's pixels to another's, however each was turned and stretched, if it can be."""
    if _grid(source) == _grid(target):
        return seen
    if not (sizes := _sizes(source, target)) or _reading(source) != _reading(target):
        return None
    size, new_size = sizes
    across, down = new_size[0] / size[0], new_size[1] / size[1]
    upright = source.adjustments.live().to_original(seen.landmarks, size)
    points = upright.right_eye, upright.left_eye, upright.mouth_or_typical
    stretched = Landmarks(*((x * across, y * down) for x, y in points))
    turned = target.adjustments.live().to_adjusted(stretched, new_size)
    return StoredSighting.of(seen.frame, seen.seconds, turned)


def _overlapping(tracks: Iterable[StoredTrack]) -> Iterator[tuple[StoredTrack, StoredTrack]]:
    """The pairs that have a stretch of frames in common."""
    present: list[StoredTrack] = []
    for track in sorted(tracks, key=lambda it: it.sightings[0].frame or 0):
        start = track.sightings[0].frame or 0
        present = [each for each in present if (each.sightings[-1].frame or 0) >= start]
        yield from ((each, track) for each in present)
        present.append(track)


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


def _same_face(one: StoredSighting, other: StoredSighting, stretch: float) -> bool:
    """The eyes alone suffice if they agree closely: marking a profile's mouth doubles its size."""
    apart = math.dist(one.eyes.eye_centre, other.eyes.eye_centre)

    def agree(near: float, *sizes: float) -> bool:
        return apart < near * min(sizes) and max(sizes) < _SAME_SIZE * stretch * min(sizes)

    spans = one.eyes.eye_distance, other.eyes.eye_distance
    return agree(_NEAR, one.size, other.size) or agree(_NEAR / 2, *spans)
