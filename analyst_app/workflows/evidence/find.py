"""Rank a case's sightings against a photo or a gallery person."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array, best_first
from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.faces.face import Face
from analyst_app.faces.tracking.track import LEAST_CLEAR, Sighting, quality_of
from analyst_app.recognition.grouping import LikenessScale, TrackSummary, alike_bar, likeness
from analyst_app.recognition.memory_gallery import MemoryGallery
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.ranking import Ranker
from analyst_app.recognition.registry import FUSED
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.records import StoredTrack
from analyst_app.storage.case.unknowns import Unknown
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.case.restore import restore_face
from analyst_app.workflows.evidence.scanning import Scanner
from analyst_app.workflows.evidence.stored_tracks import summaries
from analyst_app.workflows.loaded_models import load_models
from analyst_app.workflows.search.query import DEFAULT_TOP, ProbeView

CAUTION = (
    "Sightings are ranked by resemblance, so one always comes first, even if the person is not "
    "in the evidence."
)
_MOST_PHOTOS = 10


@dataclass(frozen=True)
class Wanted:
    who: str
    faces: tuple[Face, ...]
    files: tuple[str, ...]
    """The hashes of their photos, for the log. The photos themselves are not kept."""

    @classmethod
    def in_views(cls, views: Sequence[ProbeView]) -> "Wanted":
        faces = (view.painted(view.cut()) for view in views)
        files = (each.picture.origin.sha256 for each in views)
        return cls(views[0].picture.origin.label, tuple(faces), tuple(files))

    @classmethod
    def in_gallery(cls, gallery: Gallery, person_id: int) -> "Wanted":
        photos = gallery.photos_of(person_id)[-_MOST_PHOTOS:]
        if not photos:
            raise Refusal("That person has no photo that can be searched with.")
        who = f"{photos[-1].subject} ({photos[-1].identifier}) of {gallery.name}"
        faces = tuple(gallery.face(each.id) for each in photos)
        return cls(who, faces, tuple(each.origin.sha256 for each in photos))


@dataclass(frozen=True)
class Appearance:
    number: int
    track: StoredTrack
    unknown: Unknown | None
    """None while it waits to be grouped."""
    score: float
    """Higher is closer."""
    stands_out: bool | None
    """Whether strangers seldom come so close. None without a network, which cannot tell."""


def find(
    case: Case, wanted: Wanted, top: int = DEFAULT_TOP, progress: Progress = silent
) -> list[Appearance]:
    """Closest first, with dismissed unknowns too. Beyond `top` only what stands out is listed."""
    sorting, scanner = case.refresh().sorting, Scanner.load()
    numbers = sorting.distinct(sorting.owners)
    if not numbers:
        raise Refusal(f"The case {case.folder} has no sightings yet. Add evidence to it first.")
    tracks = [sorting.tracks[each] for each in numbers]
    if scale := scanner.scale:
        scores, unusual = _by_network(case, tracks, wanted, scanner, scale, progress)
    else:
        scores = _by_texture(case, tracks, wanted, scanner, progress)
        unusual = np.zeros(len(tracks), bool)
    found = [
        Appearance(
            numbers[at],
            tracks[at],
            sorting.unknowns.get(sorting.owners[numbers[at]] or 0),
            float(scores[at]),
            bool(unusual[at]) if scale else None,
        )
        for at in best_first(scores, max(top, int(unusual.sum()))).tolist()
    ]
    if case.writable:
        closest = tuple((each.number, round(each.score, 3)) for each in found)
        case.append(records.Sought(wanted.who, wanted.files, closest))
    return found


def _by_network(
    case: Case,
    tracks: list[StoredTrack],
    wanted: Wanted,
    scanner: Scanner,
    scale: LikenessScale,
    progress: Progress,
) -> tuple[Array, Array]:
    """Scores, and which stand out. Two faint faces never do, since they all look alike."""
    seen = Sighting(None, wanted.faces[0].photo_landmarks)
    quality = max(map(quality_of, wanted.faces))
    query = TrackSummary(scanner.template(wanted.faces), quality, None, seen, seen)
    found = summaries(case, tracks, scanner, progress)
    scores = likeness([query], [[it] for it in found], scale)
    telling = np.array([max(quality, it.quality) >= LEAST_CLEAR for it in found])
    return scores, telling & (scores > alike_bar(len(tracks)))


def _by_texture(
    case: Case, tracks: list[StoredTrack], wanted: Wanted, scanner: Scanner, progress: Progress
) -> Array:
    faces = [
        restore_face(case, it.faces[0].crop) for it in tracked(tracks, "Reading faces", progress)
    ]
    sightings = MemoryGallery(faces, [f"{at:09}" for at in range(len(faces))], progress)
    ranker = Ranker(load_models(), sightings)
    ranking = ranker.rank(wanted.faces, [FUSED], Settings(), pool_all=True, progress=progress)
    return ranking.scores[FUSED]
