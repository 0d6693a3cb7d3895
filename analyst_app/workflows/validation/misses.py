"""The probes whose own person was not first, and their searches in full."""

from dataclasses import dataclass, replace

import numpy as np

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.faces.placers import all_placed_by
from analyst_app.recognition.metrics import MISSED
from analyst_app.storage.gallery import GalleryState, Photo
from analyst_app.workflows.search.candidates import provenance_of, run_query
from analyst_app.workflows.search.query import DEFAULT_TOP, MAX_TOP, ProbeView, Query, SearchResult
from analyst_app.workflows.validation.evaluation import Evaluation
from analyst_app.workflows.validation.trial import TrialPhoto


@dataclass(frozen=True)
class Miss:
    entry: ListedPhoto
    rank: int | None = None
    """That of the probe's own person; None when no rank would do, as `reason` says."""
    reason: str = ""
    probe: TrialPhoto | None = None
    own: TrialPhoto | None = None
    """A gallery photo of the probe's own person."""
    first: TrialPhoto | None = None


def misses(evaluation: Evaluation, method: str) -> list[Miss]:
    """The worst first, and then the probes that failed to load."""
    trial, outcome = evaluation.trial, evaluation.outcomes[method]
    photos = {each.entry.subject: each for each in reversed(trial.gallery)}
    ranks, found = outcome.ranks[: len(trial.probes)], []
    for index in np.argsort(-ranks, kind="stable")[: np.count_nonzero(ranks > 1)]:
        probe, first = trial.probes[index], trial.gallery[outcome.first_rows[index]]
        rank = None if ranks[index] == MISSED else int(ranks[index])
        reason = "" if rank else trial.why_absent(probe.entry.subject)
        found.append(Miss(probe.entry, rank, reason, probe, photos.get(probe.entry.subject), first))
    return found + [
        Miss(each.entry, reason=each.reason.removeprefix(f"{each.entry.path}: "))
        for each in trial.failed
    ]


def replay(
    evaluation: Evaluation, method: str, miss: Miss, progress: Progress = silent
) -> SearchResult:
    """The miss's search, listed far enough to show the probe's own person."""
    trial, ranker, probe = evaluation.trial, evaluation.ranker, miss.probe
    if probe is None:
        raise Refusal(f"This probe was never searched. {miss.reason}")

    def photo_of(row: int) -> Photo:
        # Negative ids, so that no view can take these for photos or people of an open gallery.
        photo, person = trial.gallery[row], -1 - int(ranker.gallery.people[row])
        labels = (photo.entry.subject, photo.entry.details)
        return Photo(
            -1 - row, person, *labels, photo.origin, photo.landmarks, photo.placed_by, None
        )

    placed_by = all_placed_by(probe.placed_by, probe.landmarks)
    view = ProbeView(probe.entry.read(), probe.landmarks, placed_by)
    top = min(max(DEFAULT_TOP, miss.rank or 0), MAX_TOP)
    query = Query((view,), rank_by=method, top=top, settings=evaluation.settings)
    name = trial.sources.name_of(trial.sources.gallery)
    state = GalleryState(len(trial.subjects), len(trial.gallery), 0, "")
    provenance = provenance_of(ranker.models, name, state)
    result = run_query(
        ranker, query, lambda _, rows: [*map(photo_of, rows.tolist())], provenance, progress
    ).checked()
    place = f"came at rank {miss.rank:,}" if miss.rank else "is not in that gallery"
    notice = f"From a validation: the probe shows {probe.entry.subject}, who {place}."
    return replace(result, warnings=(notice, *result.warnings))
