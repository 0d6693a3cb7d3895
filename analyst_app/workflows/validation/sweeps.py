"""How the rates move with eta, m and the generic set (Wang et al., Figures 3 to 6)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analyst_app.base.arrays import Rows
from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.base.wording import counted
from analyst_app.recognition.method import Matcher, Preparer
from analyst_app.recognition.metrics import MISSED
from analyst_app.recognition.models import NotApplicable
from analyst_app.recognition.people import places
from analyst_app.recognition.probe import PooledProbe, Sample
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.registry import METHODS
from analyst_app.workflows.validation.evaluation import WHOLE_UP_TO, for_each
from analyst_app.workflows.validation.trial import Trial, TrialPhoto, split

ETAS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
FEATURES = (10, 20, 40, 60, 80, 100)
_SELECTION = ("selected", "selected-whitened", "pca")
_RIVALS = ("bayes", "lda-shift", "pc2a")
_SHARES_OF_PEOPLE = (1 / 8, 1 / 4, 1 / 2)
_DRAWS = 5

_Run = tuple[str, str, Matcher]
"""(method, step, matcher)."""


@dataclass(frozen=True, eq=False)
class Sweep:
    varied: str
    ranks: Mapping[str, Mapping[str, Rows]]
    """Every probe's rank, by method and then by step. Repeats of a step are pooled."""

    @property
    def steps(self) -> list[str]:
        return list(next(iter(self.ranks.values())))

    def rates(self, method: str, rank: int) -> list[float]:
        return [float(np.mean(ranks <= rank)) for ranks in self.ranks[method].values()]


def measure(
    trial: Trial, preparer: Preparer, matchers: Sequence[Matcher], progress: Progress
) -> Rows:
    """(matchers, entries): the rank that each matcher gives each probe's own person."""

    models, people = preparer.models, preparer.people

    def search(photo: TrialPhoto) -> list[int]:
        own = trial.subjects.get(photo.entry.subject)
        if own is None:
            return [MISSED] * len(matchers)
        probe, index = PooledProbe([Sample(photo.face, models)], models, people), np.array([own])
        return [int(places(people.best(each.score(probe)), index)[0]) for each in matchers]

    ranks = for_each(trial.probes, search, "Searching for the probes", progress)
    return np.array(ranks + [[MISSED] * len(matchers)] * len(trial.failed)).T


def sweep_eta(trial: Trial, settings: Settings, progress: Progress = silent) -> Sweep:
    steps = {f"{eta:g}": replace(settings, eta=eta) for eta in ETAS}
    return _sweep_settings(trial, "eta", _SELECTION, steps, progress)


def sweep_features(trial: Trial, settings: Settings, progress: Progress = silent) -> Sweep:
    steps = {str(count): replace(settings, features=count) for count in FEATURES}
    methods = _SELECTION + (_RIVALS if len(trial.gallery) <= WHOLE_UP_TO else ())
    return _sweep_settings(trial, "Features, m", methods, steps, progress)


def sweep_generic(trial: Trial, settings: Settings, progress: Progress = silent) -> Sweep:
    if not trial.generic:
        raise Refusal("Choose a generic list and run again: this sweep fits parts of that list.")
    gallery, runs = trial.gallery_faces(), []
    for step, photos in tracked(list(_generic_subsets(trial.generic)), "Fitting", progress):
        preparer = Preparer(replace(trial, generic=photos).models(_SELECTION), gallery)
        runs += [(n, step, METHODS[n].prepare(preparer, settings)) for n in _SELECTION]
    return _sweep(trial, preparer, "Generic set", runs, progress)


def _generic_subsets(photos: Sequence[TrialPhoto]) -> Iterator[tuple[str, Sequence[TrialPhoto]]]:
    """Random shares of the people who have several photos, then two photos of all, then all."""
    people = sorted({each.entry.subject for each in split(photos, 1)[1]})
    random = np.random.default_rng(0)
    for count in sorted({round(share * len(people)) for share in _SHARES_OF_PEOPLE} - {0, 1}):
        for _ in range(_DRAWS):
            drawn = set(random.choice(people, count, replace=False).tolist())
            yield f"{count:,} people", [each for each in photos if each.entry.subject in drawn]
    pairs, rest = split(photos, 2)
    if rest:
        yield "2 photos each", pairs
    yield f"All {counted(len(photos), 'photo')}", photos


def _sweep_settings(
    trial: Trial,
    varied: str,
    methods: Sequence[str],
    steps: Mapping[str, Settings],
    progress: Progress,
) -> Sweep:
    preparer = Preparer(trial.models(methods, progress), trial.gallery_faces(progress))
    runs: list[_Run] = []
    for name in tracked(methods, "Preparing the methods", progress):
        try:
            prepare = METHODS[name].prepare
            runs += [(name, step, prepare(preparer, each)) for step, each in steps.items()]
        except NotApplicable:
            if not runs:
                raise
    return _sweep(trial, preparer, varied, runs, progress)


def _sweep(
    trial: Trial, preparer: Preparer, varied: str, runs: Sequence[_Run], progress: Progress
) -> Sweep:
    measured = measure(trial, preparer, [matcher for _, _, matcher in runs], progress)
    pooled: dict[str, dict[str, Rows]] = {}
    for (name, step, _), ranks in zip(runs, measured, strict=True):
        earlier = pooled.setdefault(name, {}).get(step, ranks[:0])
        pooled[name][step] = np.concatenate([earlier, ranks])
    return Sweep(varied, pooled)
