"""`kpca`: kernel PCA with a Gaussian kernel, on the eigenface coefficients (Schölkopf et al.)."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from analyst_app.base.arrays import Array, Arrays
from analyst_app.base.progress import Progress
from analyst_app.faces.face import Face
from analyst_app.recognition.matchers import CosineMatcher
from analyst_app.recognition.method import Method, Preparer
from analyst_app.recognition.methods.subspace.eigenfaces import (
    EIGENFACES,
    MOST_FEATURES,
    coefficients,
    eigenfaces,
)
from analyst_app.recognition.models import ModelComponent, Models, TrainingSet
from analyst_app.recognition.protocols import Encoder, Settings, recipe
from analyst_app.recognition.subspaces import Subspace, evenly, fix_signs, leading_eigenvectors

_MOST_SUPPORT = 1500


def _kernel(points: Array, support: Array) -> Array:
    """The kernel is as wide as the mean squared distance between support faces."""
    squares = np.square(points).sum(1)[:, None] + np.square(support).sum(1) - 2 * points @ support.T
    kernel: Array = np.exp(-squares / (2 * support.var(0).sum()))
    return kernel


def fit_kernel_pca(support: Array) -> Arrays:
    """Components with unit variance over the (faces, width) support."""
    kernel = _kernel(support, support)
    means = kernel.mean(0)
    values, vectors = leading_eigenvectors(kernel - means - means[:, None] + means.mean())
    mixtures = (vectors * (len(support) ** 0.5 / values[:, None]))[:MOST_FEATURES]
    return {"support": support, "means": means, "mixtures": fix_signs(mixtures)}


def kernel_components(fitted: Arrays, points: Array) -> Array:
    """(points, components) of (points, width) eigenface coefficients."""
    kernel = _kernel(points, fitted["support"]) - fitted["means"]
    components: Array = (kernel - kernel.mean(1, keepdims=True)) @ fitted["mixtures"].T
    return components


def _fit(training: TrainingSet, progress: Progress) -> Arrays:
    space = Subspace.of(training.fitted(EIGENFACES, progress))
    progress("Finding kernel components", 0, 0)
    support = training.vectors[evenly(len(training.faces), _MOST_SUPPORT)]
    return fit_kernel_pca(space.project(support))


_COMPONENT = ModelComponent("kpca", _fit)


def _encode(fitted: Arrays, space: Subspace, faces: Sequence[Face]) -> Array:
    return kernel_components(fitted, coefficients(space, faces))


def _encoders(models: Models) -> list[Encoder]:
    fitted = [models.generic.fingerprint(each) for each in (EIGENFACES, _COMPONENT)]
    encode = partial(_encode, models.generic[_COMPONENT], eigenfaces(models))
    return [Encoder("kpca", recipe(1, models=fitted), encode)]


def _prepare(preparer: Preparer, settings: Settings) -> CosineMatcher:
    (encoder,) = _encoders(preparer.models)
    axes = np.eye(len(preparer.models.generic[_COMPONENT]["mixtures"]))[: settings.features]
    return CosineMatcher(preparer.gallery, encoder, axes)


KPCA = Method(
    "kpca",
    "Cosine along kernel principal components, which follow curves that eigenfaces cannot.",
    _prepare,
    (EIGENFACES, _COMPONENT),
    _encoders,
    tunable=True,
)
