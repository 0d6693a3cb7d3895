"""Where a search's candidates stand under one subspace method, and what sets one of them apart."""

from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.base.progress import Progress, silent
from analyst_app.faces.face import Face
from analyst_app.recognition.methods.subspace.eigenfaces import vectors
from analyst_app.recognition.models import NotApplicable
from analyst_app.recognition.protocols import Settings
from analyst_app.workflows.explain.bases import Basis
from analyst_app.workflows.explain.probe_face import explained_face
from analyst_app.workflows.search.query import Candidate, SearchResult
from analyst_app.workflows.search.searcher import Searcher


@dataclass(frozen=True, eq=False)
class Standing:
    ranks: dict[int, int]
    """By person id, among the people searched. Those off a shortlist have none."""
    among: int
    """How many people were scored."""
    shortlisted: bool
    score: float | None
    """The chosen candidate's."""
    faces: tuple[Face, Face]
    """The probe's first view, and the candidate's closest photo under this method."""
    shares: Array
    exact_ranks: int | None


def standing(
    searcher: Searcher,
    basis: Basis,
    result: SearchResult,
    candidate: Candidate,
    settings: Settings,
    progress: Progress = silent,
) -> Standing:
    """Only people whom the search listed are ranked again, so this names nobody unlogged."""
    method = basis.method
    ranking = searcher.rank_again(result, result.pooled_faces, method, settings, progress)
    if method in ranking.unavailable:
        raise NotApplicable(ranking.unavailable[method])
    listed = np.flatnonzero(
        np.isin(ranking.people.ids, [each.person_id for each in result.candidates])
    )
    scores = ranking.scores[method]
    reached = listed[scores[listed] > -np.inf]
    ranks = zip(
        ranking.people.ids[reached].tolist(), ranking.places(method, reached).tolist(), strict=True
    )
    face, score = candidate.face, None
    for index in reached[ranking.people.ids[reached] == candidate.person_id]:
        row = ranking.best_row(method, index)
        face, score = ranking.gallery.faces(np.array([row]))[0], float(scores[index])
    faces, used = (explained_face(result), face), basis.used(settings)
    return Standing(
        dict(ranks),
        ranking.shortlisted.get(method, ranking.people.count),
        method in ranking.shortlisted,
        score,
        faces,
        basis.shares(vectors(faces), used),
        ranking.exact_places,
    )
