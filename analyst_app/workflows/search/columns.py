"""Each method's scores and ranks of the listed candidates."""

from dataclasses import replace

import numpy as np

from analyst_app.base.arrays import Rows
from analyst_app.recognition.ranking import Ranking
from analyst_app.workflows.search.query import Candidate, SearchResult


def with_columns(result: SearchResult, ranking: Ranking, listed: Rows) -> SearchResult:
    """With all that `ranking` has scored. `listed` is each candidate's place among its people."""
    columns = {name: ranking.scores[name] for name in result.methods if name in ranking.scores}
    places = {name: ranking.places(name, listed) for name in columns.keys() - ranking.unplaced}

    def filled(candidate: Candidate) -> Candidate:
        position = candidate.rank - 1
        own = {name: float(column[listed[position]]) for name, column in columns.items()}
        scores = {name: score for name, score in own.items() if score > -np.inf}
        ranks = {name: int(places[name][position]) for name in scores if name in places}
        return replace(candidate, scores=scores, ranks=ranks)

    ranges = {name: ranking.score_range(name) for name in columns}
    return replace(result, candidates=tuple(map(filled, result.candidates)), score_ranges=ranges)
