"""Run a recorded search again, and say whether and why its list differs."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.base.wording import counted
from analyst_app.storage.case import Case, records
from analyst_app.storage.provenance import Provenance
from analyst_app.workflows.case.galleries import was_searched
from analyst_app.workflows.case.recording import record_search
from analyst_app.workflows.case.restore import restore_query
from analyst_app.workflows.search.query import Candidate, SearchResult
from analyst_app.workflows.search.score_text import plain_name
from analyst_app.workflows.search.searcher import Searcher

_ROUNDING = 1e-3
"""Processors add in different orders, so scores may differ by this much and still be the same."""


def repeat(
    case: Case,
    number: int,
    searcher: Searcher,
    progress: Progress = silent,
    *,
    without_network: bool = False,
) -> records.Repeated:
    """A list that differs is recorded as a search of its own."""
    runs = case.history.runs
    if not 1 <= number <= len(runs):
        raise Refusal(f"The case {case.folder} has no search {number}; it holds {len(runs)}.")
    run = runs[number - 1]
    search = run.search
    # A search that had no network is repeated faithfully with none.
    without_network |= search.provenance.network is None
    query = replace(restore_query(case, search), without_network=without_network)
    result = searcher.search(query, progress, case)
    differences = tuple(_differences(search, result, was_searched(searcher.gallery, search)))
    changes = (*differences, *_causes(search.provenance.live(), result.provenance))
    rerun = None
    if differences and case.writable:
        rerun = record_search(case, result, searcher.gallery, run.unknown)
    outcome = records.Repeated(number, not differences, changes, rerun)
    if case.writable:
        case.append(outcome)
    return outcome


def _differences(search: records.Search, result: SearchResult, same_gallery: bool) -> Iterator[str]:
    """People are counted, not named, so that a blind reviewer may read this."""

    def who(each: records.ListedCandidate | Candidate) -> object:
        if not same_gallery:  # Its ids mean other people.
            return each.subject, each.sha256
        return each.person_uid if search.gallery_uid else each.person_id

    before = {who(each): each for each in search.candidates}
    after = {who(each): each for each in result.candidates}
    kept = [(before[person], after[person]) for person in before if person in after]
    gaps = (_largest_gap(old.scores, new.scores) for old, new in kept)
    rescored = [gap for gap in gaps if gap]
    counts = {
        "joined the list": len(after) - len(kept),
        "left the list": len(before) - len(kept),
        "changed rank": sum(old.rank != new.rank for old, new in kept),
        f"scored differently, by up to {max(rescored, default=0):.2g}": len(rescored),
    }
    for what, count in counts.items():
        if count:
            yield f"{counted(count, 'candidate')} {what}."
    if search.disagreeing != result.disagreeing and not search.pool_all:
        yield "The views that are left out are not the same."
    if tuple(search.methods) != result.methods:
        then, now = (", ".join(map(plain_name, each.methods)) for each in (search, result))
        yield f"The methods were {then}; now {now}."


def _largest_gap(old: Mapping[str, float], new: Mapping[str, float]) -> float:
    """Between a candidate's scores under one method; 0 if rounding explains them all."""
    pairs = ((score, new.get(method, score)) for method, score in old.items())
    close = partial(math.isclose, rel_tol=_ROUNDING, abs_tol=_ROUNDING)
    return max((abs(then - now) for then, now in pairs if not close(then, now)), default=0)


def _causes(then: Provenance, now: Provenance) -> Iterator[str]:
    if then.gallery != now.gallery:
        yield f"The gallery was “{then.gallery}”; now it is “{now.gallery}”."
    if then.gallery_digest != now.gallery_digest:
        yield (
            f"The gallery has changed: it held {then.gallery_people:,} people in "
            f"{then.gallery_faces:,} photos, and now holds {now.gallery_people:,} in "
            f"{now.gallery_faces:,}."
        )
    if then.model_sha256 != now.model_sha256:
        yield "The generic model is a different one."
    if then.network_fingerprint != now.network_fingerprint:
        yield f"The network has changed: {then.network or 'none'}, now {now.network or 'none'}."
    if then.software != now.software:
        yield f"The software was version {then.software}; now it is {now.software}."
    if then.platform not in (None, now.platform):
        yield (
            f"It ran on {then.platform}; now on {now.platform}. These may round pixels "
            "differently, which moves the scores of a poor probe slightly."
        )
