"""`ppca` and `bayes`: how likely a difference is between two photos of one person.

Both model it as a Gaussian along intra-eigenfaces (Moghaddam and Pentland). `ppca` learns them from
the gallery and adds white noise in every other direction. `bayes` learns them from the generic set
and looks nowhere else.
"""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from analyst_app.base.arrays import Array, Arrays, Rows
from analyst_app.base.progress import Progress
from analyst_app.faces.face import Face, keys_of
from analyst_app.recognition.matchers import DistanceMatcher
from analyst_app.recognition.method import Method, Preparer
from analyst_app.recognition.methods.subspace.eigenfaces import (
    MAX_EXHAUSTIVE_PIXELS,
    MOST_FEATURES,
    coefficients,
    vectors,
)
from analyst_app.recognition.methods.subspace.gallery_fit import fitted_encoder, rows_to_fit
from analyst_app.recognition.methods.subspace.matcher import SubspaceMatcher
from analyst_app.recognition.models import ModelComponent, NotApplicable, TrainingSet
from analyst_app.recognition.probe import Sample
from analyst_app.recognition.protocols import GalleryFaces, Settings
from analyst_app.recognition.subspaces import (
    MOST_SAMPLES,
    Subspace,
    person_means,
    principal_components,
)

_LEAST_NOISE = 0.05
"""The least share of within-person variance left to noise. A few photos span all their own."""


def _intra_eigenfaces(samples: Array, people: Rows) -> Subspace:
    means, own = person_means(samples, people)
    with_others = np.bincount(own)[own] > 1
    return principal_components(samples[with_others] - means[own[with_others]], MOST_FEATURES)


def _varying(space: Subspace) -> Subspace:
    if not len(space.axes):
        raise NotApplicable("Each person's photos are all the same picture, so nothing varies.")
    return space


def _weights(space: Subspace, features: int) -> Array:
    """Weights on (intra coefficients, pixels) whose squared distance is the Mahalanobis one."""
    used, width, total = space.variances[:features], len(space.mean), space.spectrum.sum()
    noise = max(total - used.sum(), _LEAST_NOISE * total) / (width - len(used))
    # The pixels count every direction as noise; along each intra-eigenface that is put right.
    corrections = np.zeros(len(space.axes))
    corrections[: len(used)] = 1 / np.maximum(used, noise) - 1 / noise
    # Per pixel, so that scores are numbers of a readable size.
    return np.concatenate([corrections, np.full(width, 1 / noise)], dtype=np.float32) / width


def _encode(space: Subspace, faces: Sequence[Face]) -> Array:
    """(faces, intra coefficients + masked pixels)."""
    samples = vectors(faces)
    return np.hstack([samples @ space.axes.T, samples])


def _fit(training: TrainingSet, progress: Progress) -> Arrays:
    progress("Finding intra-eigenfaces", 0, 0)
    rows = rows_to_fit(training.people, keys_of(training.faces), MOST_SAMPLES)
    return _intra_eigenfaces(training.vectors[rows], training.people[rows]).arrays()


_COMPONENT = ModelComponent("intra-eigenfaces", _fit)


def _gallery_intra_eigenfaces(gallery: GalleryFaces) -> Subspace:
    rows = rows_to_fit(gallery.people, gallery.keys)
    return _intra_eigenfaces(vectors(gallery.faces(rows)), gallery.people[rows])


class LikelihoodMatcher(DistanceMatcher):
    """The log-likelihood around the mean of each person's photos, given intra-eigenfaces."""

    def __init__(self, gallery: GalleryFaces, space: Subspace, features: int) -> None:
        encoder = fitted_encoder("intra-eigenface", space.axes, partial(_encode, space))
        super().__init__(gallery, encoder, _weights(space, features))
        self.space = space

    def score_sample(self, sample: Sample, rows: Rows | None = None) -> Array:
        owners = self.gallery.people if rows is None else self.gallery.people[rows]
        people = np.unique(owners[owners >= 0])
        means = self._all_means if rows is None else self._means(people)
        return -0.5 * self.squared_distances(sample, *means)[np.searchsorted(people, owners)]

    @cached_property
    def _all_means(self) -> tuple[Array, Array]:
        return self._means(self.gallery.people[self.gallery.people >= 0])

    def _means(self, people: Rows) -> tuple[Array, Array]:
        rows = np.flatnonzero(np.isin(self.gallery.people, people))
        templates = self.gallery.templates(self.encoder, rows)
        means, _ = person_means(templates, self.gallery.people[rows])
        return means, self._lengths(means)


def _prepare_bayes(preparer: Preparer, settings: Settings) -> SubspaceMatcher:
    space = _varying(Subspace.of(preparer.models.generic[_COMPONENT]))
    encoder = fitted_encoder("generic intra-eigenface", space.axes, partial(coefficients, space))
    return SubspaceMatcher(preparer.gallery, encoder, space, slice(settings.features), True)


def _prepare_ppca(preparer: Preparer, settings: Settings) -> LikelihoodMatcher:
    space = _varying(preparer.fitted(_gallery_intra_eigenfaces))
    return LikelihoodMatcher(preparer.gallery, space, settings.features)


PPCA = Method(
    "ppca",
    "Log-likelihood around each person's mean face, with variation learned from the gallery.",
    _prepare_ppca,
    max_exhaustive=MAX_EXHAUSTIVE_PIXELS,
    tunable=True,
)
BAYES = Method(
    "bayes",
    "Distance along the ways that one person's photos differ, each over its usual amount.",
    _prepare_bayes,
    (_COMPONENT,),
    max_exhaustive=MAX_EXHAUSTIVE_PIXELS,
    tunable=True,
)
