"""Search a gallery for the person in one or more views."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from analyst_app.base.arrays import Rows
from analyst_app.base.errors import Refusal, Unreachable
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.faces.face import Face, Point
from analyst_app.recognition import registry
from analyst_app.recognition.models import Models
from analyst_app.recognition.protocols import GalleryFaces, Settings
from analyst_app.recognition.ranking import Ranker, Ranking
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Gallery, Photo
from analyst_app.storage.gallery.searches import LoggedSearch, LoggedView
from analyst_app.storage.gallery.snapshot import Snapshot
from analyst_app.storage.provenance import Provenance
from analyst_app.workflows.explain.occlusion import Occlusion, occlusion_between
from analyst_app.workflows.fallback_log import log_gallery_search
from analyst_app.workflows.loaded_models import load_models
from analyst_app.workflows.search.candidates import provenance_of, run_query, shortlist_for
from analyst_app.workflows.search.cautions import may_be_several
from analyst_app.workflows.search.checking import RankedSearch
from analyst_app.workflows.search.missing_network import (
    NetworkMissing,
    done_without,
    network_made_with,
)
from analyst_app.workflows.search.query import Candidate, Query, SearchResult

# One pixel for each eye: apart, together, and tilted either way.
_CLICK_ERRORS = (((-1, 0), (1, 0)), ((1, 0), (-1, 0)), ((0, -1), (0, 1)), ((0, 1), (0, -1)))
_ATTEMPTS = 3
_DISTURBED = (
    "Colleagues kept changing the gallery during this search, so somebody whose photo or record "
    "they changed may be missing. Search again."
)


@dataclass(frozen=True)
class _PreparedGallery:
    snapshot: Snapshot
    ranker: Ranker
    doubted: frozenset[int]
    """The people who may be several, or were until a review settled it."""


class Searcher:
    """Searches one gallery, and keeps what it prepared until the gallery or network changes."""

    def __init__(self, gallery: Gallery) -> None:
        self.gallery = gallery
        self._prepared: _PreparedGallery | None = None
        self._made_with: str | None = None
        self._lock = threading.Lock()

    def models(self) -> Models:
        return load_models(self.gallery.model())

    def ranker(self, progress: Progress = silent) -> Ranker:
        """The gallery as it is now, with its templates brought up to date."""
        return self._prepare(progress).ranker

    def search(
        self, query: Query, progress: Progress = silent, case: Case | None = None
    ) -> SearchResult:
        """`rank` and the check in one go."""
        return self.rank(query, progress, case).checked()

    def rank(
        self, query: Query, progress: Progress = silent, case: Case | None = None
    ) -> RankedSearch:
        """Rank the people, and log it. `case` is where the caller will record the search."""
        lacking = self._lacking_network()
        if lacking and not query.without_network:
            raise NetworkMissing(self.gallery.name, lacking)
        prepared, ranked, disturbed = self._undisturbed(query, progress)
        result = replace(ranked.result, searched_without=lacking)
        warnings = [*filter(None, [lacking and done_without(lacking)]), *[_DISTURBED] * disturbed]
        listed = prepared.doubted & {each.person_id for each in result.candidates}
        doubted = {person for person in listed if self.gallery.person(person).doubt}
        warnings += (*may_be_several(result, doubted), *result.warnings)
        if waiting := prepared.snapshot.state.waiting:
            warnings.append(f"Gallery photos that wait for review were not searched: {waiting:,}.")
        warnings += log_gallery_search(self.gallery, _log_entry(result), case)
        return replace(ranked, result=replace(result, warnings=tuple(warnings)))

    def rank_again(
        self,
        result: SearchResult,
        faces: Sequence[Face],
        method: str,
        settings: Settings,
        progress: Progress = silent,
    ) -> Ranking:
        """To explain a search: among the same people, with all these faces pooled. Not logged."""
        return self._ranker_of(result, progress).rank(
            faces,
            [method],
            settings,
            shortlist=shortlist_for(result.query),
            among=self._among(result.query),
            including=[each.person_id for each in result.candidates],
            pool_all=True,
            progress=progress,
        )

    def steadiness(
        self, result: SearchResult, progress: Progress = silent
    ) -> dict[int, tuple[int, int]]:
        """Each candidate's (best, worst) rank, by person id, when the eyes move by a pixel."""
        people = [candidate.person_id for candidate in result.candidates]
        places = [np.array([candidate.rank for candidate in result.candidates])]
        for errors in tracked(_CLICK_ERRORS, "Moving the eyes by a pixel", progress):
            faces = [_with_eyes_moved(face, *errors) for face in result.pooled_faces]
            ranking = self.rank_again(result, faces, result.ranked_by, result.query.settings)
            indices = np.searchsorted(ranking.people.ids, people)
            places.append(ranking.places(result.ranked_by, indices))
        best, worst = np.min(places, 0).tolist(), np.max(places, 0).tolist()
        return dict(zip(people, zip(best, worst, strict=True), strict=True))

    def occlusion(
        self, result: SearchResult, candidate: Candidate, progress: Progress = silent
    ) -> Occlusion:
        """What in the first pooled view drives a candidate's score under the strongest method."""
        learned = self._ranker_of(result, progress).preparer
        return occlusion_between(result.pooled_faces[0], candidate.face, learned, progress)

    def _undisturbed(
        self, query: Query, progress: Progress
    ) -> tuple[_PreparedGallery, RankedSearch, bool]:
        """Ranked again if a colleague changed a face meanwhile, whose owner could drop out unseen.

        The flag says that it happened every time.
        """
        for left in reversed(range(_ATTEMPTS)):
            before = self.gallery.last_state
            among, prepared = self._among(query), self._prepare(progress)
            if prepared.snapshot.state != before:  # Somebody who is new may pass the filter.
                among = self._among(query)
            source = self._provenance(prepared)
            try:
                ranked = run_query(prepared.ranker, query, self._photos_in, source, progress, among)
            except Unreachable:
                raise
            except Refusal:
                if left and self.gallery.disturbed_since(source.gallery_digest):
                    continue
                raise
            if not self.gallery.disturbed_since(source.gallery_digest):
                return prepared, ranked, False
        return prepared, ranked, True

    def _photos_in(self, faces: GalleryFaces, rows: Rows) -> list[Photo]:
        assert isinstance(faces, Snapshot)
        return self.gallery.photos(faces.photo_ids[rows].tolist())

    def _lacking_network(self) -> str:
        """In words, the network that the gallery was made with, if none is in use."""
        if self.models().network:
            self._made_with = None
            return ""
        if self._made_with is None:  # It may take reading the whole log.
            self._made_with = network_made_with(self.gallery)
        return self._made_with

    def _among(self, query: Query) -> Rows | None:
        return self.gallery.details().people(query.where) if query.where else None

    def _prepare(self, progress: Progress) -> _PreparedGallery:
        models = self.models()
        snapshot = self.gallery.searchable(registry.stored_encoders(models), progress)
        with self._lock:
            kept = self._prepared
            if kept and kept.ranker.models != models:
                kept = None
            if kept is None or kept.snapshot is not snapshot:
                if not snapshot.state.faces:
                    raise Refusal(f"{self.gallery.location} has no faces to search yet.")
                like = kept.ranker if kept and kept.snapshot.lineage is snapshot.lineage else None
                kept = self._prepared = _PreparedGallery(
                    snapshot, Ranker(models, snapshot, like), frozenset(self.gallery.doubted())
                )
            return kept

    def _ranker_of(self, result: SearchResult, progress: Progress) -> Ranker:
        prepared = self._prepare(progress)
        # Its name is only its folder's, which may have been changed.
        if self._provenance(prepared) != replace(result.provenance, gallery=self.gallery.name):
            raise Refusal("The gallery or the models have changed since this search. Search again.")
        return prepared.ranker

    def _provenance(self, prepared: _PreparedGallery) -> Provenance:
        return provenance_of(prepared.ranker.models, self.gallery.name, prepared.snapshot.state)


def _with_eyes_moved(face: Face, right: Point, left: Point) -> Face:
    """The moves are in the photo's pixels."""

    def moved(eye: Point, by: Point) -> Point:
        return eye[0] + by[0] / face.scale, eye[1] + by[1] / face.scale

    marks = face.landmarks
    eyes = {"right_eye": moved(marks.right_eye, right), "left_eye": moved(marks.left_eye, left)}
    return replace(face, landmarks=replace(marks, **eyes))


def _log_entry(result: SearchResult) -> LoggedSearch:
    query = result.query
    views = (
        LoggedView.of(
            view.picture.origin,
            view.landmarks,
            view.placed_by,
            view.adjustments,
            painted_discs=len(view.painted_out),
            disagrees=index in result.disagreeing,
        )
        for index, view in enumerate(query.views)
    )
    scores = ((each.photo_id, each.score) for each in result.candidates)
    return structs.replace(
        LoggedSearch.of(views, result.ranked_by, query.settings, result.provenance, scores),
        filtered_by=tuple(dict.fromkeys(each.column for each in query.where)),
        people_searched=result.people_searched,
        pooled_all=query.pool_all,
        without_network=bool(result.searched_without),
    )
