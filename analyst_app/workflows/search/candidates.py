"""Turn a query into a list of candidates."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from analyst_app import __version__
from analyst_app.base.arrays import Rows, best_first
from analyst_app.base.errors import Refusal
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress, silent
from analyst_app.recognition import registry
from analyst_app.recognition.methods.fused.rescoring import SHORTLIST
from analyst_app.recognition.models import Models
from analyst_app.recognition.probe import Sample
from analyst_app.recognition.protocols import GalleryFaces
from analyst_app.recognition.ranking import Ranker, Ranking
from analyst_app.recognition.registry import FUSED
from analyst_app.storage.gallery import GalleryState, Photo
from analyst_app.storage.provenance import Provenance, this_platform
from analyst_app.workflows.search.cautions import too_few, warnings_for
from analyst_app.workflows.search.checking import RankedSearch
from analyst_app.workflows.search.columns import with_columns
from analyst_app.workflows.search.query import (
    DEFAULT_TOP,
    MAX_TOP,
    Candidate,
    ProbeView,
    Query,
    SearchResult,
)

MAX_VIEWS = 100
MAX_DISCS = 5000
_MOST_PAINTED = 0.9

PhotosIn = Callable[[GalleryFaces, Rows], Sequence[Photo]]
"""Gives the photos in some rows of the faces that were ranked."""


def run_query(
    ranker: Ranker,
    query: Query,
    photos_in: PhotosIn,
    provenance: Provenance,
    progress: Progress = silent,
    among: Rows | None = None,
) -> RankedSearch:
    """`among` holds the ids of the people who pass the filter."""
    if not 1 <= len(query.views) <= MAX_VIEWS:
        raise Refusal(f"A search takes from 1 to {MAX_VIEWS} views of one person.")
    if not 1 <= query.top <= MAX_TOP:
        raise Refusal(f"A search lists from 1 to {MAX_TOP:,} candidates.")
    samples = [sample_of(view, ranker.models) for view in query.views]
    asked = query.methods or registry.default_methods(ranker.models)
    asked = registry.checked((*asked, query.rank_by))
    ranking = ranker.rank(
        samples,
        (*asked, FUSED),  # How unusual a candidate is rests on `fused`.
        query.settings,
        shortlist=shortlist_for(query),
        may_wait=set(asked) - {query.rank_by},
        among=among,
        pool_all=query.pool_all,
        progress=progress,
    )
    if query.rank_by in ranking.unavailable:
        raise Refusal(f"Cannot rank by {query.rank_by}. {ranking.unavailable[query.rank_by]}")
    order = best_first(ranking.scores[query.rank_by], query.top)
    result = SearchResult(
        query=query,
        faces=tuple(sample.view for sample in samples),
        candidates=tuple(_candidates(ranking, order, query.rank_by, photos_in)),
        methods=tuple(name for name in asked if name not in ranking.unavailable),
        ranked_by=query.rank_by,
        score_ranges={},
        shortlisted=ranking.shortlisted,
        exact_ranks=ranking.exact_places,
        unavailable=ranking.unavailable,
        provenance=provenance,
        people_searched=ranking.people.count,
        disagreeing=ranking.disagreeing,
        masked=tuple(n for n, each in enumerate(samples) if each.covered != each.painted),
        why_no_figure=too_few(ranking.people.count, len(ranker.people.ids)) or ranking.withheld,
    )
    result = with_columns(result, ranking if result.checking else ranking.completed(), order)
    return RankedSearch(replace(result, warnings=tuple(warnings_for(result))), ranking, order)


def provenance_of(models: Models, gallery: str, state: GalleryState) -> Provenance:
    return Provenance(
        software=__version__,
        model_sha256=models.generic.sha256,
        network=models.network.name if models.network else None,
        network_fingerprint=models.network.fingerprint if models.network else None,
        gallery=gallery,
        gallery_digest=state.digest,
        gallery_people=state.people,
        gallery_faces=state.faces,
        platform=this_platform(),
    )


def shortlist_for(query: Query) -> int:
    """A costly method that only fills a column need not score people who are not listed."""
    return max(DEFAULT_TOP if query.rank_by == FUSED else SHORTLIST, query.top)


def sample_of(view: ProbeView, models: Models) -> Sample:
    name, (width, height) = view.picture.origin.label, view.picture.size
    if len(view.painted_out) > MAX_DISCS:
        raise Refusal(f"{name}: at most {MAX_DISCS:,} discs can be painted out.")
    for x, y, radius in view.painted_out:
        if not (-radius - 1 < x < width + radius and -radius - 1 < y < height + radius):
            raise Refusal(
                f"{name}: the paint at ({x:g}, {y:g}) is outside the picture, "
                f"which is {width} × {height} pixels."
            )
    view.picture.refuse_lost(view.adjustments.to_original(view.landmarks, view.picture.size))
    face = view.cut()
    sample = Sample(view.painted(face), models)
    if sample.painted and sample.painted.share_of_face > _MOST_PAINTED:
        raise Refusal(f"{name}: nearly the whole face is painted out.")
    return sample


def _candidates(
    ranking: Ranking, order: Rows, rank_by: str, photos_in: PhotosIn
) -> Iterator[Candidate]:
    rows = np.array([ranking.best_row(rank_by, each) for each in order])
    faces = map_batches(lambda some: ranking.gallery.faces(np.array(some)), rows.tolist())
    listed = zip(photos_in(ranking.gallery, rows), chain.from_iterable(faces), strict=True)
    for position, (photo, face) in enumerate(listed):
        yield Candidate(
            rank=position + 1,
            person_id=photo.person_id,
            photo_id=photo.id,
            subject=photo.subject,
            details=photo.details,
            person_uid=photo.person_uid,
            identifier=photo.identifier,
            other_names=photo.other_names,
            path=str(photo.origin.path or ""),
            sha256=photo.origin.sha256,
            origin=photo.origin,
            face=face,
            score=float(ranking.scores[rank_by][order[position]]),
        )
