"""Turn a query into a list of candidates, and write that list out."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from analyst_app import __version__
from analyst_app.base.arrays import Array, best_first
from analyst_app.base.errors import Refusal
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.lists.spreadsheet import write_csv
from analyst_app.faces.face import Face
from analyst_app.faces.quality_checks import quality_checks
from analyst_app.recognition import registry
from analyst_app.recognition.methods.fused.rescoring import SHORTLIST
from analyst_app.recognition.models import Models
from analyst_app.recognition.open_set import in_words
from analyst_app.recognition.ranking import Ranker, Ranking
from analyst_app.recognition.registry import FUSED
from analyst_app.storage.gallery import GalleryState, Photo
from analyst_app.storage.provenance import Provenance
from analyst_app.workflows.locate import cut_face
from analyst_app.workflows.search.query import MAX_TOP, Candidate, ProbeView, Query, SearchResult

MAX_VIEWS = 100


def run_query(
    ranker: Ranker,
    query: Query,
    photo_of: Callable[[int], Photo],
    provenance: Provenance,
    progress: Progress = silent,
) -> SearchResult:
    """`photo_of` gives the photo in a row of the ranker's gallery."""
    if not 1 <= len(query.views) <= MAX_VIEWS:
        raise Refusal(f"A search takes from 1 to {MAX_VIEWS} views of one person.")
    if not 1 <= query.top <= MAX_TOP:
        raise Refusal(f"A search lists from 1 to {MAX_TOP:,} candidates.")
    faces = tuple(searched_face(view) for view in query.views)
    asked = query.methods or registry.default_methods(ranker.models)
    asked = registry.checked((*asked, query.rank_by))
    # `fused` is always scored: how unusual a candidate is rests on it.
    ranking = ranker.rank(
        faces, (*asked, FUSED), query.settings, shortlist=shortlist_for(query), progress=progress
    )
    if query.rank_by in ranking.unavailable:
        raise Refusal(f"Cannot rank by {query.rank_by}. {ranking.unavailable[query.rank_by]}")
    methods = tuple(name for name in asked if name in ranking.scores)
    candidates = tuple(_candidates(ranker, ranking, query, methods, photo_of))
    reached = {name: ranking.scores[name] > -np.inf for name in ranking.shortlisted & set(methods)}
    return SearchResult(
        query=query,
        faces=faces,
        candidates=candidates,
        methods=methods,
        ranked_by=query.rank_by,
        score_ranges={
            name: _score_range(ranking.scores[name], name in reached) for name in methods
        },
        shortlisted={name: int(np.count_nonzero(people)) for name, people in reached.items()},
        unavailable=ranking.unavailable,
        non_mated=ranking.by_chance.non_mated if ranking.by_chance else None,
        warnings=tuple(_warnings(query.views, faces, candidates)),
        provenance=provenance,
    )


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
    )


def searched_face(view: ProbeView) -> Face:
    return cut_face(view.adjustments.apply(view.picture.pixels), view.landmarks)


def shortlist_for(query: Query) -> int:
    return max(SHORTLIST, query.top)


def write_candidates(result: SearchResult, path: Path) -> None:
    """Write the list as CSV."""
    columns = [f"{name} {what}" for name in result.methods for what in ("score", "rank")]
    header = ["rank", "subject", "photo", "sha256", *columns, "a stranger scores this high in"]
    write_csv(path, header, (_csv_row(each, result.methods) for each in result.candidates))


def _csv_row(candidate: Candidate, methods: Sequence[str]) -> list[object]:
    row: list[object] = [candidate.rank, candidate.subject, candidate.path, candidate.sha256]
    for name in methods:
        scored = name in candidate.scores
        row += (round(candidate.scores[name], 4), candidate.ranks[name]) if scored else ("", "")
    return [*row, "" if candidate.chance is None else in_words(candidate.chance)]


def _candidates(
    ranker: Ranker,
    ranking: Ranking,
    query: Query,
    methods: Sequence[str],
    photo_of: Callable[[int], Photo],
) -> Iterator[Candidate]:
    order = best_first(ranking.scores[query.rank_by], query.top)
    rows = np.array([ranking.best_row(query.rank_by, each) for each in order])
    by_chance = ranking.by_chance
    places = {name: ranking.places(name, order) for name in methods}
    faces = map_batches(lambda some: ranker.gallery.faces(np.array(some)), rows.tolist())
    for position, face in enumerate(chain.from_iterable(faces)):
        photo, person = photo_of(int(rows[position])), order[position]
        scores = {name: float(ranking.scores[name][person]) for name in methods}
        scores = {name: score for name, score in scores.items() if score > -np.inf}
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
            score=scores[query.rank_by],
            scores=scores,
            ranks={name: int(places[name][position]) for name in scores},
            chance=float(by_chance.chances[person]) if by_chance else None,
        )


def _score_range(scores: Array, shortlisted: bool) -> tuple[float, float]:
    if shortlisted:
        return float(scores[scores > -np.inf].min()), float(scores.max())
    return float(np.median(scores)), float(scores.max())


def _warnings(
    views: Sequence[ProbeView], faces: Sequence[Face], candidates: Sequence[Candidate]
) -> Iterator[str]:
    for view, face in zip(views, faces, strict=True):
        origin = view.picture.origin
        whose = f"{origin.label}: " if len(views) > 1 else ""
        yield from (
            f"{whose}{check.topic}: {check.text}" for check in quality_checks(face) if check.poor
        )
        if any(candidate.sha256 == origin.sha256 for candidate in candidates):
            yield f"{origin.name} is itself in the gallery, so its own scores say nothing."
