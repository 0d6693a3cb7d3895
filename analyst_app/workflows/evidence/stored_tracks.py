"""Tracks as a scan gives them, as a case keeps them, and as grouping sees them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.picture import Adjustments, Origin
from analyst_app.faces.face import Face
from analyst_app.faces.placers import all_placed_by
from analyst_app.faces.tracking.track import LEAST_CLEAR, Sighting, Track, quality_of
from analyst_app.recognition.grouping import TrackSummary
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.records import StoredSighting, StoredTrack
from analyst_app.storage.case.tracks import Size, scene_of
from analyst_app.storage.stored import StoredAdjustments, StoredLandmarks, StoredOrigin
from analyst_app.workflows.case.recording import keep_face
from analyst_app.workflows.case.restore import restore_face
from analyst_app.workflows.evidence.scanning import Scanner

_HALF = np.dtype("<f2")
_UNADJUSTED = StoredAdjustments.of(Adjustments())

PictureOf = Callable[[int | None], tuple[Origin, Size | None]]
"""The origin and size of a frame, or with None of the still."""


def kept_face(
    case: Case, origin: Origin, size: Size | None, face: Face, placer: str, quality: float
) -> records.KeptFace:
    """Writes the crop, but not the whole picture: the exhibit has that."""
    points = face.photo_landmarks
    source = records.Source(StoredOrigin.of(replace(origin, path=None)))
    view = records.MarkedView(
        source, StoredLandmarks.of(points), all_placed_by(placer, points), _UNADJUSTED, size=size
    )
    return records.KeptFace(view, keep_face(case, face), round(quality, 2))


def store_track(case: Case, track: Track, picture_of: PictureOf, scanner: Scanner) -> StoredTrack:
    sightings = (
        StoredSighting.of(each.frame, picture_of(each.frame)[0].seconds, each.landmarks)
        for each in track.sightings
    )
    faces = (
        kept_face(case, *picture_of(it.sighting.frame), it.face, it.placed_by, it.quality)
        for it in track.best
    )
    template = b"" if track.template is None else track.template.astype(_HALF).tobytes()
    return StoredTrack(tuple(sightings), tuple(faces), template, _network(scanner), track.goes_on)


def live_sighting(sighting: StoredSighting) -> Sighting:
    return Sighting(sighting.frame, sighting.landmarks)


def summaries(
    case: Case, tracks: Sequence[StoredTrack], scanner: Scanner, progress: Progress = silent
) -> list[TrackSummary]:
    """A template that is missing, or is another network's, is made from the kept crops."""

    def summary(track: StoredTrack) -> TrackSummary:
        quality = track.faces[0].quality
        if quality is None:
            quality = quality_of(restore_face(case, track.faces[0].crop))
        first, last = (live_sighting(track.sightings[at]) for at in (0, -1))
        seconds = track.sightings[0].seconds or 0.0, track.sightings[-1].seconds or 0.0
        scene = case.folder, scene_of(track.origin)
        template = _template(case, track, scanner)
        return TrackSummary(template, quality, scene, first, last, track.goes_on, seconds)

    batches = map_batches(
        lambda some: [*map(summary, some)], tracks, "Comparing faces", progress, 64
    )
    return [each for batch in batches for each in batch]


def trusted(tracks: Sequence[TrackSummary]) -> list[TrackSummary]:
    """To compare with one another: faint faces all look alike, so they lose their templates."""
    return [replace(it, template=None) if it.quality < LEAST_CLEAR else it for it in tracks]


def _template(case: Case, track: StoredTrack, scanner: Scanner) -> Array | None:
    if not scanner.network:
        return None
    if track.template and track.network == _network(scanner):
        return np.frombuffer(track.template, _HALF).astype(np.float32)
    return scanner.template([restore_face(case, kept.crop) for kept in track.faces])


def _network(scanner: Scanner) -> str:
    return scanner.network.fingerprint if scanner.network else ""
