"""Search a trial's gallery for each of its probes, exactly as a search would, and count."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from heapq import nsmallest
from operator import attrgetter
from typing import NamedTuple, TypeVar

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.errors import Refusal
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress, silent
from analyst_app.recognition import registry
from analyst_app.recognition.memory_gallery import RecentTemplates
from analyst_app.recognition.metrics import MISSED, Curve
from analyst_app.recognition.open_set import FEWEST_PEOPLE
from analyst_app.recognition.probe import Sample
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.ranking import Ranker, Ranking, prepared
from analyst_app.recognition.registry import FUSED
from analyst_app.workflows.fallback_log import log_gallery_use
from analyst_app.workflows.search.missing_network import network_made_with
from analyst_app.workflows.validation.cautions import Caution
from analyst_app.workflows.validation.groups import columns
from analyst_app.workflows.validation.open_set import FirstCandidates, OpenSet
from analyst_app.workflows.validation.selection import Selection
from analyst_app.workflows.validation.trial import Trial, TrialPhoto

T = TypeVar("T")

WHOLE_UP_TO = 2000
"""Gallery faces. Up to this many, a costly method ranks everybody and not just a shortlist."""
_NON_MATED_A_PROBE = 64
_MOST_LEFT_OUT = 0.1
"""The share of the gallery's people who are taken out at once to stand in for strangers."""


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


@dataclass(frozen=True, eq=False)
class Evaluation:
    trial: Trial
    ranker: Ranker
    settings: Settings
    outcomes: Mapping[str, MethodResult]
    unavailable: Mapping[str, str]
    leads: OpenSet | None
    why_no_leads: str
    cautions: Sequence[Caution]
    columns: list[str]
    """What its searches can be grouped by."""

    @property
    def warnings(self) -> list[str]:
        """The cautions with their examples, which name people and files."""
        return [str(each) for each in self.cautions]


class _ProbeResult(NamedTuple):
    """What one method made of one probe."""

    rank: int
    first_row: int
    mated: Array
    non_mated: Array
    first: tuple[float, float]
    """The first candidate's by-chance figure, or NaN, and score."""
    shortlisted: bool


def for_each(
    probes: Sequence[TrialPhoto], work: Callable[[TrialPhoto], T], stage: str, progress: Progress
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
    open_set: bool = False,
) -> Evaluation:
    """With no `methods`, every one that applies, the usual ones first.

    Strangers give the open-set rates. With none, `open_set` has the probes stand in for them.
    """
    if trial.sources.strangers and not trial.true_strangers:
        raise Refusal(f"{trial.sources.strangers} has no usable face from outside the gallery.")
    settings = settings or Settings()
    asked = registry.checked(methods or (*registry.USUAL, *registry.all_names()))
    names = registry.checked((*asked, FUSED) if trial.sources.strangers else asked)
    needed = names if len(trial.gallery) <= WHOLE_UP_TO else (*names, FUSED)
    ranker = Ranker(trial.models(needed, progress), trial.gallery_faces(progress))
    unavailable = _unavailable(ranker, names, settings, progress)
    names = tuple(name for name in names if name not in unavailable)
    if not names:
        raise Refusal(" ".join(f"{name}: {reason}" for name, reason in unavailable.items()))
    cautions = [*trial.cautions(ranker.models.generic), *_log_use(trial, ranker)]
    why_no_leads = _why_no_leads(trial, names, open_set)
    searches = _Searches(trial, ranker, settings, not why_no_leads)
    found = searches.of(trial.probes, names, "Searching for the probes", progress)
    if listed := [name for name in names if any(each.shortlisted for each in found[name])]:
        words = (
            f"In a gallery this large, {', '.join(listed)} only reordered the shortlist of "
            f"{FUSED}, as in a search, so these are not the methods' own rates."
        )
        cautions.append(Caution(words))
    leads = None if why_no_leads else _open_set(searches, found[FUSED], progress)
    cautions += _without_figures(leads) if leads else ()
    outcomes = {name: _outcome(trial, found[name]) for name in names}
    return Evaluation(
        trial,
        ranker,
        settings,
        outcomes,
        unavailable,
        leads,
        why_no_leads,
        cautions,
        columns(trial),
    )


@dataclass(frozen=True)
class _Searches:
    trial: Trial
    ranker: Ranker
    settings: Settings
    by_chance: bool

    def of(
        self, photos: Sequence[TrialPhoto], names: Sequence[str], stage: str, progress: Progress
    ) -> dict[str, list[_ProbeResult]]:
        # The poorest photo decides which templates are needed.
        samples = (Sample(each.face, self.ranker.models) for each in photos)
        self.ranker.load_templates(names, nsmallest(1, samples, attrgetter("resolution")), progress)
        searches = for_each(photos, partial(self._search, names), stage, progress)
        return {name: [each[name] for each in searches] for name in names}

    def _search(self, names: Sequence[str], probe: TrialPhoto) -> dict[str, _ProbeResult]:
        own = self.trial.subjects.get(probe.entry.subject)
        found: dict[str, _ProbeResult] = {}
        # `fused` runs apart, so that it keeps whatever shortlist it has in a real search.
        for group in ([n for n in names if n == FUSED], [n for n in names if n != FUSED]):
            if group:
                whole = len(self.trial.gallery) <= WHOLE_UP_TO and FUSED not in group
                ranking = self.ranker.rank([probe.face], group, self.settings, whole=whole)
                found |= {name: _found(ranking, name, own, self.by_chance) for name in group}
        return found


def _log_use(trial: Trial, ranker: Ranker) -> list[Caution]:
    """Each probe is a search of the laboratory's gallery, so its log must show them."""
    if not trial.enrolled:
        return []
    gallery = trial.enrolled.store
    counts = {"photos_searched_for": len(trial.probes) + len(trial.true_strangers)}
    cautions = []
    if said := log_gallery_use(gallery, "validation", counts, None):
        cautions.append(Caution("The gallery's own log could not take this validation.", said))
    if not ranker.models.network and (network := network_made_with(gallery)):
        cautions.append(Caution(f"The gallery was made with {network}, but none was used here."))
    return cautions


def _without_figures(leads: OpenSet) -> list[Caution]:
    """Such a search cannot give a false lead, which flatters the rate."""
    chances = leads.non_mated.chances
    words = (
        f"Of {len(chances):,} searches for absent people, {np.isnan(chances).sum():,} gave no "
        "by-chance figure and so no lead: the gallery is too small, or their heads are turned and "
        "there is no network."
    )
    return [Caution(words)] if np.isnan(chances).any() else []


def _why_no_leads(trial: Trial, names: Sequence[str], asked: bool) -> str:
    if FUSED not in names:
        return f"Only {FUSED} says whether a candidate stands out, and it was not measured."
    if trial.sources.strangers:
        return ""
    if not (asked and trial.non_mated):
        return "There were no strangers, and no probes to stand in for them."
    if len(trial.subjects) <= FEWEST_PEOPLE:
        return f"Nobody can stand out unless the gallery holds {FEWEST_PEOPLE} other people."
    return ""


def _open_set(searches: _Searches, probes: Sequence[_ProbeResult], progress: Progress) -> OpenSet:
    trial, stage, nothing = searches.trial, "Searching for absent people", (np.nan, np.nan)
    if trial.sources.strangers:
        absent = searches.of(trial.non_mated, [FUSED], stage, progress)[FUSED]
    else:
        absent = _left_out(searches, stage, progress)
    mated = [it.first if it.rank == 1 else nothing for it in probes] + [nothing] * len(trial.failed)
    return OpenSet(
        FirstCandidates.of(mated, [entry.subject for entry in trial.entries]),
        FirstCandidates.of(
            [it.first for it in absent], [it.entry.subject for it in trial.non_mated]
        ),
    )


def _left_out(searches: _Searches, stage: str, progress: Progress) -> list[_ProbeResult]:
    trial = searches.trial
    found: dict[TrialPhoto, _ProbeResult] = {}

    def overall(*_: object) -> None:
        progress(stage, len(found), len(trial.non_mated))

    for photos, ranker in _without_their_people(trial, searches.ranker):
        overall()
        some = replace(searches, ranker=ranker).of(photos, [FUSED], stage, overall)[FUSED]
        found |= zip(photos, some, strict=True)
    return [found[each] for each in trial.non_mated]


def _without_their_people(
    trial: Trial, ranker: Ranker
) -> Iterator[tuple[list[TrialPhoto], Ranker]]:
    """The probes in turns, each with a gallery that lacks them.

    Filtering would not do: a person's own photo would still mark their look-alikes as common.
    """
    whole, people = ranker.gallery, len(trial.subjects)
    recent = RecentTemplates(whole.faces)
    owners = np.array([trial.subjects[each.entry.subject] for each in trial.non_mated])
    sought = np.unique(owners)
    turns = math.ceil(len(sought) / min(int(_MOST_LEFT_OUT * people), people - FEWEST_PEOPLE))
    for turn in range(turns):
        absent = sought[turn::turns]
        rows = np.flatnonzero(~np.isin(whole.people, absent))
        photos = [trial.non_mated[index] for index in np.flatnonzero(np.isin(owners, absent))]
        yield photos, Ranker(ranker.models, Selection(whole, rows, whole.people[rows], recent))


def _unavailable(
    ranker: Ranker, names: Sequence[str], settings: Settings, progress: Progress
) -> dict[str, str]:
    reasons: dict[str, str] = {}
    for name in names:
        progress(f"Preparing {name}", 0, 0)
        reasons |= prepared(ranker.preparer, [name], settings)[1]
    return {name: reasons[name] for name in names if name in reasons}


def _found(ranking: Ranking, name: str, own: int | None, checked: bool) -> _ProbeResult:
    scores = ranking.scores[name]
    first, scored, is_own = int(scores.argmax()), np.isfinite(scores), ranking.people.ids == own
    others = scores[scored & ~is_own]
    by_chance = ranking.by_chance if name == FUSED and checked else None
    return _ProbeResult(
        int(ranking.places(name, np.flatnonzero(is_own))[0]) if is_own.any() else MISSED,
        ranking.best_row(name, first),
        scores[scored & is_own],
        np.sort(others)[:: 1 + len(others) // _NON_MATED_A_PROBE].copy(),
        (float(by_chance.chances[first]) if by_chance else np.nan, float(scores[first])),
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
