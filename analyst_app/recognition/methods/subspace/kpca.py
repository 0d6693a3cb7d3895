"""`kpca`: kernel PCA with a Gaussian kernel, on the eigenface coefficients (Schölkopf et al.)."""

from collections.abc import Sequence

import numpy as np

from analyst_app.base.arrays import Array, Arrays
from analyst_app.base.progress import Progress
from analyst_app.faces.face import Face
from analyst_app.recognition.matchers import by_cosine
from analyst_app.recognition.methods.subspace.eigenfaces import (
    EIGENFACES,
    MOST_FEATURES,
    coefficient_encoder,
)
from analyst_app.recognition.models import ModelComponent, Models, TrainingSet
from analyst_app.recognition.protocols import Encoder, GalleryFaces, Matcher, Method, Settings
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
    kernel = _kernel(points, fitted["support"]) - fitted["means"]
    components: Array = (kernel - kernel.mean(1, keepdims=True)) @ fitted["mixtures"].T
    return components


def _fit(training: TrainingSet, progress: Progress) -> Arrays:
    space = Subspace.of(training.fitted(EIGENFACES, progress))
    progress("Finding kernel components", 0, 0)
    support = training.vectors[evenly(len(training.faces), _MOST_SUPPORT)]
    return fit_kernel_pca(space.project(support))


_COMPONENT = ModelComponent("kpca", _fit)


def _encoder(models: Models) -> Encoder:
    fitted, coefficients = models.generic[_COMPONENT], coefficient_encoder(models)

    def encode(faces: Sequence[Face]) -> Array:
        return kernel_components(fitted, coefficients.encode(faces))

    return Encoder("kpca", models.generic.fingerprint(_COMPONENT), encode)


def _prepare(models: Models, gallery: GalleryFaces, settings: Settings) -> Matcher:
    axes = np.eye(len(models.generic[_COMPONENT]["mixtures"]))[: settings.features]
    return by_cosine(gallery, _encoder(models), axes)


KPCA = Method(
    "kpca",
    "Cosine along kernel principal components, which follow curves that eigenfaces cannot.",
    _prepare,
    (EIGENFACES, _COMPONENT),
    lambda models: (_encoder(models),),
    tunable=True,
)
