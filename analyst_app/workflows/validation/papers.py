"""Both papers' experiments, run with our methods beside the figures that they published."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.evidence.lists.options import ReadOptions
from analyst_app.recognition.method import Preparer
from analyst_app.recognition.methods.subspace.eigenfaces import EIGENFACES, vectors
from analyst_app.recognition.models import GenericModel, Models
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.registry import METHODS
from analyst_app.recognition.subspaces import principal_components
from analyst_app.workflows.validation import sweeps
from analyst_app.workflows.validation.tables import Cell, ResultTable, needed_table, sweep_table
from analyst_app.workflows.validation.trial import Sources, Trial, split

SEEDS = 20


@dataclass(frozen=True)
class _System:
    """One figure of Cruz-Llanas et al.: their name, their rate in percent, and our method."""

    label: str
    published: int | None
    method: str
    features: int = 0
    drop: int = 0


def _pca(count: int, plain: int | None, weighted: int | None) -> tuple[_System, _System]:
    return (
        _System(f"PCA-{count}", plain, "pca", count),
        _System(f"PCA-{count} Mahalanobis", weighted, "pca-mahalanobis", count),
    )


def _gabor(coarse: int | None, middle: int | None, fine: int) -> tuple[_System, ...]:
    return (
        _System("Gabor 16", coarse, "gabor-16"),
        _System("Gabor 32", middle, "gabor-32"),
        _System("Gabor 64", fine, "gabor"),
    )


def _supervised(lda: int, ppca: int) -> tuple[_System, _System]:
    return _System("LDA-14", lda, "lda", 14), _System("PPCA-30", ppca, "ppca", 30)


def _nearest(published: int | None) -> _System:
    return _System("NN", published, "pixels")


_EXPRESSION = (
    _nearest(88),
    *_pca(5, 88, 85),
    *_pca(10, 88, 83),
    *_pca(14, 88, 88),
    *_gabor(92, 95, 95),
)
_EXPRESSION_LEARNED = (_nearest(98), *_pca(44, 98, 96), *_supervised(96, 100))
_LIGHTING = (_nearest(47), *_pca(14, 47, 47), *_gabor(None, 33, 93))
_CENTRAL_LIGHT = (_nearest(80), *_pca(14, 80, 80))
_LIGHTING_LEARNED = (
    _nearest(47),
    *_pca(44, 47, 73),
    _System("PCA-(4-44)", 67, "pca", 41, drop=3),
    *_supervised(93, 93),
)
_TURNED = (_nearest(None), *_pca(15, None, None), *_pca(33, None, None), *_gabor(None, None, 38))
_TURNED_PEOPLE = 34

_STAND_INS = (
    ("same session", "generic_226x3", "london_gallery", "london_smiling"),
    ("later photos", "generic_226x3", "lfw_gallery_256", "lfw_probes"),
    ("turned heads", "generic_226x3", "london_gallery", "london_turned"),
    ("lighting", "yale_b_generic", "yale_b_gallery", "yale_b_lighting"),
)
"""For Wang et al.'s FERET probe sets P1, P2 and P3; then a generic set that varies as probes do."""


def cruz_llanas(
    lists: Path, seeds: int = SEEDS, progress: Progress = silent, encoding: str | None = None
) -> Iterator[ResultTable]:
    expression = _load(lists, encoding, "yale_gallery", "yale_expression", progress)
    lighting = _load(lists, encoding, "yale_gallery", "yale_lighting", progress)
    turned = _load(lists, encoding, "london_gallery", "london_turned", progress)
    central = [each for each in lighting.probes if "center" in each.entry.path.name]
    learned = f"3 random photos a person, mean of {seeds} seeds"
    experiments = (
        ("Table 1: expression", _EXPRESSION, [expression]),
        (f"Table 2: expression, {learned}", _EXPRESSION_LEARNED, _redealt(expression, seeds)),
        ("Table 3: lighting", _LIGHTING, [lighting]),
        ("Table 3: central light only", _CENTRAL_LIGHT, [replace(lighting, probes=central)]),
        (f"Table 4: lighting, {learned}", _LIGHTING_LEARNED, _redealt(lighting, seeds)),
        ("turned heads (the paper's best NN or PCA: 18)", _TURNED, _in_groups(turned)),
    )
    for title, systems, trials in experiments:
        rates = np.mean([_rank_one(each, systems) for each in tracked(trials, title, progress)], 0)
        rows: list[list[Cell]] = [
            [system.label, system.published, 100 * float(rate)]
            for system, rate in zip(systems, rates, strict=True)
        ]
        yield ResultTable(f"Cruz-Llanas et al., {title}", ("Rank 1, %", "Paper", "Ours"), rows)


def wang(
    lists: Path, progress: Progress = silent, encoding: str | None = None
) -> Iterator[ResultTable]:
    for name, generic, gallery, probes in _STAND_INS:
        trial = _load(lists, encoding, gallery, probes, progress, generic)
        by_features = sweeps.sweep_features(trial, Settings(), progress)
        by_eta = {m: sweeps.sweep_eta(trial, Settings(m), progress) for m in (20, 30, 80)}
        by_size = sweeps.sweep_generic(trial, Settings(30, eta=1), progress)
        depth = 10 if len(trial.subjects) > 100 else 1  # Rank 10 says little among few people.
        tables = (
            ("Figure 3", sweep_table(by_features, 1)),
            ("Figure 3", sweep_table(by_features, 10)),
            ("Figure 4, m = 30", sweep_table(by_eta[30], depth)),
            ("Table 1, m = 20", needed_table("eta", by_eta[20].ranks["selected"])),
            ("Table 2, m = 80", needed_table("eta", by_eta[80].ranks["selected"])),
            ("Figures 5 and 6, m = 30, eta = 1", sweep_table(by_size, depth)),
        )
        for original, table in tables:
            yield replace(table, title=f"Wang et al., {original}, {name} ({probes}). {table.title}")


def _load(
    lists: Path,
    encoding: str | None,
    gallery: str,
    probes: str,
    progress: Progress,
    generic: str = "",
) -> Trial:
    paths = (lists / f"{name}.csv" for name in (gallery, probes))
    fitted_on = lists / f"{generic}.csv" if generic else None
    sources = Sources(next(paths), next(paths), fitted_on)
    readings = dict.fromkeys(sources.lists, ReadOptions(encoding=encoding))
    return Trial.load(replace(sources, readings=readings), progress)


def _rank_one(trial: Trial, systems: Sequence[_System]) -> Array:
    """Cruz-Llanas et al. have no generic set: their eigenfaces are all those of the gallery."""
    space = principal_components(vectors([each.face for each in trial.gallery]))
    models = Models(GenericModel({EIGENFACES.name: space.arrays()}))
    preparer = Preparer(models, trial.gallery_faces())
    matchers = [
        METHODS[each.method].prepare(preparer, Settings(each.features, drop=each.drop))
        for each in systems
    ]
    rates: Array = np.mean(sweeps.measure(trial, preparer, matchers, silent) == 1, axis=1)
    return rates


def _redealt(trial: Trial, seeds: int) -> list[Trial]:
    """All the trial's photos dealt again at random, three of each person to the gallery."""
    photos = [*trial.gallery, *trial.probes]
    orders = (np.random.default_rng(seed).permutation(len(photos)) for seed in range(seeds))
    dealt = (split([photos[index] for index in order], 3) for order in orders)
    return [replace(trial, gallery=gallery, probes=probes) for gallery, probes in dealt]


def _in_groups(trial: Trial) -> list[Trial]:
    """The people in separate galleries of the paper's size."""
    people = list(trial.subjects)
    starts = range(0, max(len(people) - _TURNED_PEOPLE, 0) + 1, _TURNED_PEOPLE)
    return [
        replace(
            trial,
            gallery=[each for each in trial.gallery if each.entry.subject in group],
            probes=[each for each in trial.probes if each.entry.subject in group],
            failed=[each for each in trial.failed if each.entry.subject in group],
        )
        for group in (people[start : start + _TURNED_PEOPLE] for start in starts)
    ]
