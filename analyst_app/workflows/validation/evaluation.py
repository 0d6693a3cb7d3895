"""Search a trial's gallery for each of its probes, exactly as a search would, and count."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from analyst_app.errors import Refusal
from analyst_app.progress import Progress, silent
from analyst_app.recognition import registry
from analyst_app.recognition.arrays import Array, Rows
from analyst_app.recognition.method import Settings
from analyst_app.recognition.metrics import MISSED, Curve, own_rank
from analyst_app.recognition.parallel import map_batches
from analyst_app.recognition.ranking import Ranker, Ranking
from analyst_app.recognition.rarity import STANDS_OUT
from analyst_app.recognition.registry import FUSED
from analyst_app.workflows.labelled import Loaded
from analyst_app.workflows.validation.trial import Trial

T = TypeVar("T")

WHOLE_UP_TO = 2000
"""Gallery faces. Up to this many, a costly method ranks everybody and not just a shortlist."""
_NON_MATED_A_PROBE = 64


@dataclass(frozen=True, eq=False)
class Outcome:
    """One method's results. `ranks` has one for each of the trial's `entries`."""

    ranks: Rows
    curve: Curve
    first_rows: Rows
    """For each probe that loaded, the gallery photo that came first."""
    mated: Array
    """The scores of probes against their own people."""
    non_mated: Array
    """An even sample of their scores against other people."""


@dataclass(frozen=True)
class Leads:
    """Shares of searches whose first candidate is shown as rarer than 1 in 100."""

    false: float
    """Of the strangers."""
    true: float
    """Of all probes, counted only when that candidate is the probe's own person."""


@dataclass(frozen=True, eq=False)
class Evaluation:
    trial: Trial
    ranker: Ranker
    settings: Settings
    outcomes: Mapping[str, Outcome]
    unavailable: Mapping[str, str]
    leads: Leads | None
    warnings: Sequence[str]


class _Found(NamedTuple):
    """What one method made of one probe."""

    rank: int
    first_row: int
    mated: Array
    non_mated: Array
    stands_out: bool
    shortlisted: bool


def for_each(
    probes: Sequence[Loaded], work: Callable[[Loaded], T], stage: str, progress: Progress
) -> list[T]:
    """On every core. The first probe goes alone, so that the templates it needs are made once."""
    done = [work(probe) for probe in probes[:1]]
    for batch in map_batches(lambda some: [*map(work, some)], probes[1:], stage, progress, 4):
        done += batch
    return done


def evaluate(
    trial: Trial,
    methods: Sequence[str] = (),
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """With no `methods`, every one that applies."""
    settings = settings or Settings()
    asked = registry.checked(methods) or registry.all_names()
    names = registry.checked((*asked, FUSED) if trial.sources.strangers else asked)
    whole = len(trial.gallery) <= WHOLE_UP_TO
    toolkit = trial.toolkit(names if whole else (*names, FUSED), progress)
    ranker = Ranker(toolkit, trial.cohort(progress))
    unavailable = _unavailable(ranker, names, settings, progress)
    names = tuple(name for name in names if name not in unavailable)
    if not names:
        raise Refusal(" ".join(f"{name}: {reason}" for name, reason in unavailable.items()))

    def search(probe: Loaded, names: Sequence[str] = names) -> dict[str, _Found]:
        own = trial.subjects.get(probe.entry.subject)
        found = {}
        # `fused` runs apart, so that it keeps whatever shortlist it has in a real search.
        for group in ([n for n in names if n == FUSED], [n for n in names if n != FUSED]):
            if group:
                everybody = whole and FUSED not in group
                ranking = ranker.rank([probe.face], group, settings, whole=everybody)
                found |= {name: _found(ranker, ranking, name, own) for name in group}
        return found

    searches = for_each(trial.probes, search, "Searching for the probes", progress)
    outcomes = {name: _outcome(trial, [each[name] for each in searches]) for name in names}
    warnings = trial.warnings(toolkit.model)
    if listed := [name for name in names if searches and searches[0][name].shortlisted]:
        warnings.append(
            f"In a gallery this large, {', '.join(listed)} only reordered the shortlist of "
            f"{FUSED}, as in a search. These are not the methods' own rates."
        )
    leads = None
    if trial.sources.strangers:
        others = for_each(
            trial.true_strangers, lambda p: search(p, [FUSED]), "Searching for strangers", progress
        )
        leads = _leads(trial, [each[FUSED] for each in searches], [each[FUSED] for each in others])
    return Evaluation(trial, ranker, settings, outcomes, unavailable, leads, warnings)


def _unavailable(
    ranker: Ranker, names: Sequence[str], settings: Settings, progress: Progress
) -> dict[str, str]:
    reasons = {}
    for name in names:
        progress(f"Preparing {name}", 0, 0)
        if name != FUSED and isinstance(reason := ranker.matcher_or_reason(name, settings), str):
            reasons[name] = reason
    return reasons


def _found(ranker: Ranker, ranking: Ranking, name: str, own: int | None) -> _Found:
    scores = ranking.scores[name]
    first, scored, is_own = int(scores.argmax()), np.isfinite(scores), ranking.people == own
    others = scores[scored & ~is_own]
    strangers = ranking.strangers if name == FUSED else None
    return _Found(
        MISSED if own is None else own_rank(scores, ranking.people, own),
        ranker.best_row(ranking.row_scores[name], first),
        scores[scored & is_own],
        others[:: 1 + len(others) // _NON_MATED_A_PROBE].copy(),
        strangers is not None and strangers.chance(scores[first]) < STANDS_OUT,
        name in ranking.shortlisted and name != FUSED,
    )


def _outcome(trial: Trial, found: Sequence[_Found]) -> Outcome:
    ranks = np.array([each.rank for each in found] + [MISSED] * len(trial.failed))
    return Outcome(
        ranks,
        Curve.of(ranks, trial.owners, len(trial.subjects)),
        np.array([each.first_row for each in found], np.intp),
        np.concatenate([[], *(each.mated for each in found)]),
        np.concatenate([[], *(each.non_mated for each in found)]),
    )


def _leads(trial: Trial, probes: Sequence[_Found], strangers: Sequence[_Found]) -> Leads:
    if not strangers:
        raise Refusal(
            f"{trial.sources.strangers} has no usable face of anybody outside the gallery."
        )
    return Leads(
        sum(each.stands_out for each in strangers) / len(strangers),
        sum(each.stands_out and each.rank == 1 for each in probes) / len(trial.entries),
    )
