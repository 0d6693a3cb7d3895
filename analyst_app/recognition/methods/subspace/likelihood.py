"""`ppca` and `bayes`: how likely a difference is between two photos of one person.

Both model it as a Gaussian: intra-eigenfaces, plus white noise in every other direction
(Moghaddam and Pentland). `ppca` learns that from the gallery, and `bayes` from the generic set.
"""

from functools import lru_cache

import numpy as np

from analyst_app.base.arrays import Array, Arrays, Rows
from analyst_app.base.progress import Progress
from analyst_app.faces.face import Face
from analyst_app.recognition.matchers import (
    by_distance,
    once_per_cohort,
    probe_template,
    squared_distances,
)
from analyst_app.recognition.methods.subspace.eigenfaces import (
    MAX_EXHAUSTIVE_PIXELS,
    MOST_FEATURES,
    vectors,
)
from analyst_app.recognition.methods.subspace.gallery_fit import fitted_encoder, rows_to_fit
from analyst_app.recognition.models import ModelComponent, Models, NotApplicable, TrainingSet
from analyst_app.recognition.protocols import Encoder, GalleryFaces, Matcher, Method, Settings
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


def _weights(space: Subspace, features: int) -> Array:
    """Weights on (intra coefficients, pixels) whose squared distance is the Mahalanobis one."""
    if not len(space.axes):
        raise NotApplicable("Each person's photos are all the same picture, so nothing varies.")
    used, width, total = space.variances[:features], len(space.mean), space.spectrum.sum()
    noise = max(total - used.sum(), _LEAST_NOISE * total) / (width - len(used))
    # The pixels count every direction as noise; along each intra-eigenface that is put right.
    corrections = np.zeros(len(space.axes))
    corrections[: len(used)] = 1 / np.maximum(used, noise) - 1 / noise
    # Per pixel, so that scores are numbers of a readable size.
    return np.concatenate([corrections, np.full(width, 1 / noise)], dtype=np.float32) / width


def _encoder(space: Subspace) -> Encoder:
    return fitted_encoder(
        "intra-eigenface", space.axes, lambda samples: np.hstack([samples @ space.axes.T, samples])
    )


def _fit(training: TrainingSet, progress: Progress) -> Arrays:
    progress("Finding intra-eigenfaces", 0, 0)
    rows = rows_to_fit(training.people, MOST_SAMPLES)
    return _intra_eigenfaces(training.vectors[rows], training.people[rows]).arrays()


_COMPONENT = ModelComponent("intra-eigenfaces", _fit)


def generic_intra_eigenfaces(models: Models) -> Subspace:
    return Subspace.of(models.generic[_COMPONENT])


@once_per_cohort
def gallery_intra_eigenfaces(gallery: GalleryFaces) -> Subspace:
    rows = rows_to_fit(gallery.people)
    return _intra_eigenfaces(vectors(gallery.faces(rows)), gallery.people[rows])


def _prepare_bayes(models: Models, gallery: GalleryFaces, settings: Settings) -> Matcher:
    space = generic_intra_eigenfaces(models)
    distance = by_distance(gallery, _encoder(space), _weights(space, settings.features))
    return lambda face, rows: -0.5 * np.square(distance(face, rows))


def _prepare_ppca(models: Models, gallery: GalleryFaces, settings: Settings) -> Matcher:
    space = gallery_intra_eigenfaces(gallery)
    encoder, weights = _encoder(space), _weights(space, settings.features)

    @lru_cache(maxsize=1)
    def means_of(people: tuple[int, ...]) -> tuple[Array, Array]:
        rows = np.flatnonzero(np.isin(gallery.people, people))
        means, _ = person_means(gallery.templates(encoder, rows), gallery.people[rows])
        return means, np.square(means) @ weights

    def match(face: Face, rows: Rows | None) -> Array:
        owners = gallery.people if rows is None else gallery.people[rows]
        people = np.unique(owners[owners >= 0])
        means, lengths = means_of(tuple(people.tolist()))
        squares = squared_distances(means, lengths, probe_template(encoder, face), weights)
        return -0.5 * squares[np.searchsorted(people, owners)]

    return match


PPCA = Method(
    "ppca",
    "Log-likelihood around each person's mean face, with variation learned from the gallery.",
    _prepare_ppca,
    max_exhaustive=MAX_EXHAUSTIVE_PIXELS,
    tunable=True,
)
BAYES = Method(
    "bayes",
    "Log-likelihood that two faces differ only as photos of one person do in the generic set.",
    _prepare_bayes,
    (_COMPONENT,),
    max_exhaustive=MAX_EXHAUSTIVE_PIXELS,
    tunable=True,
)
