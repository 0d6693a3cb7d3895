"""Search a trial's gallery for each of its probes, exactly as a search would, and count."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.errors import Refusal
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress, silent
from analyst_app.recognition import registry
from analyst_app.recognition.metrics import MISSED, Curve
from analyst_app.recognition.open_set import STANDS_OUT
from analyst_app.recognition.probe import Sample
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.ranking import Ranker, Ranking
from analyst_app.recognition.registry import FUSED
from analyst_app.workflows.training.labelled import Loaded
from analyst_app.workflows.validation.trial import Trial

T = TypeVar("T")

WHOLE_UP_TO = 2000
"""Gallery faces. Up to this many, a costly method ranks everybody and not just a shortlist."""
_NON_MATED_A_PROBE = 64


@dataclass(frozen=True, eq=False)
class MethodResult:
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
class OpenSetRates:
    """Shares of searches whose first candidate is shown as rarer than 1 in 100."""

    fpir: float
    """Of the strangers."""
    tpir: float
    """Of all probes, counted only when that candidate is the probe's own person."""


@dataclass(frozen=True, eq=False)
class Evaluation:
    trial: Trial
    ranker: Ranker
    settings: Settings
    outcomes: Mapping[str, MethodResult]
    unavailable: Mapping[str, str]
    leads: OpenSetRates | None
    warnings: Sequence[str]


class _ProbeResult(NamedTuple):
    """What one method made of one probe."""

    rank: int
    first_row: int
    mated: Array
    non_mated: Array
    stands_out: bool | None
    """None when that cannot be judged."""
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
    if trial.sources.strangers and not trial.true_strangers:
        raise Refusal(f"{trial.sources.strangers} has no usable face from outside the gallery.")
    settings = settings or Settings()
    asked = registry.checked(methods) or registry.all_names()
    names = registry.checked((*asked, FUSED) if trial.sources.strangers else asked)
    needed = names if len(trial.gallery) <= WHOLE_UP_TO else (*names, FUSED)
    ranker = Ranker(trial.models(needed, progress), trial.gallery_faces(progress))
    unavailable = _unavailable(ranker, names, settings, progress)
    names = tuple(name for name in names if name not in unavailable)
    if not names:
        raise Refusal(" ".join(f"{name}: {reason}" for name, reason in unavailable.items()))
    searched = (*trial.probes, *trial.true_strangers)
    ranker.load_templates(names, [Sample(each.face, ranker.models) for each in searched], progress)
    search = partial(_search, trial, ranker, settings)
    searches = for_each(trial.probes, partial(search, names), "Searching for the probes", progress)
    found = {name: [each[name] for each in searches] for name in names}
    warnings = trial.warnings(ranker.models.generic)
    if listed := [name for name in names if any(each.shortlisted for each in found[name])]:
        warnings.append(
            f"In a gallery this large, {', '.join(listed)} only reordered the shortlist of "
            f"{FUSED}, as in a search, so these are not the methods' own rates."
        )
    leads = None
    if trial.sources.strangers:
        stage = "Searching for the strangers"
        others = for_each(trial.true_strangers, partial(search, [FUSED]), stage, progress)
        leads = _leads(trial, found[FUSED], [each[FUSED] for each in others])
        if all(each[FUSED].stands_out is None for each in others):
            warnings.append(
                "No stranger's search gave a by-chance figure: the gallery is too small, or "
                "their heads are turned and there is no network."
            )
    outcomes = {name: _outcome(trial, found[name]) for name in names}
    return Evaluation(trial, ranker, settings, outcomes, unavailable, leads, warnings)


def _search(
    trial: Trial, ranker: Ranker, settings: Settings, names: Sequence[str], probe: Loaded
) -> dict[str, _ProbeResult]:
    own = trial.subjects.get(probe.entry.subject)
    found: dict[str, _ProbeResult] = {}
    # `fused` runs apart, so that it keeps whatever shortlist it has in a real search.
    for group in ([n for n in names if n == FUSED], [n for n in names if n != FUSED]):
        if group:
            whole = len(trial.gallery) <= WHOLE_UP_TO and FUSED not in group
            ranking = ranker.rank([probe.face], group, settings, whole=whole)
            found |= {name: _found(trial, ranking, name, own) for name in group}
    return found


def _unavailable(
    ranker: Ranker, names: Sequence[str], settings: Settings, progress: Progress
) -> dict[str, str]:
    reasons: dict[str, str] = {}
    for name in names:
        progress(f"Preparing {name}", 0, 0)
        reasons |= ranker.prepare([name], settings)[1]
    return {name: reasons[name] for name in names if name in reasons}


def _found(trial: Trial, ranking: Ranking, name: str, own: int | None) -> _ProbeResult:
    scores = ranking.scores[name]
    first, scored, is_own = int(scores.argmax()), np.isfinite(scores), ranking.people.ids == own
    others = scores[scored & ~is_own]
    by_chance = ranking.by_chance if name == FUSED and trial.sources.strangers else None
    return _ProbeResult(
        MISSED if own is None else int(ranking.places(name, np.flatnonzero(is_own))[0]),
        ranking.best_row(name, first),
        scores[scored & is_own],
        np.sort(others)[:: 1 + len(others) // _NON_MATED_A_PROBE].copy(),
        None if by_chance is None else bool(by_chance.chances[first] < STANDS_OUT),
        name in ranking.shortlisted and name != FUSED,
    )


def _outcome(trial: Trial, found: Sequence[_ProbeResult]) -> MethodResult:
    ranks = np.array([each.rank for each in found] + [MISSED] * len(trial.failed))
    return MethodResult(
        ranks,
        Curve.of(ranks, trial.owners, len(trial.subjects)),
        np.array([each.first_row for each in found], np.intp),
        np.concatenate([[], *(each.mated for each in found)]),
        np.concatenate([[], *(each.non_mated for each in found)]),
    )


def _leads(
    trial: Trial, probes: Sequence[_ProbeResult], strangers: Sequence[_ProbeResult]
) -> OpenSetRates:
    return OpenSetRates(
        sum(bool(each.stands_out) for each in strangers) / len(strangers),
        sum(each.rank == 1 for each in probes if each.stands_out) / len(trial.entries),
    )
