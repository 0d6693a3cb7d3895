"""`kpca`: kernel PCA with a Gaussian kernel, on the eigenface coefficients (Schölkopf et al.)."""

from collections.abc import Sequence

import numpy as np

from analyst_app.progress import Progress
from analyst_app.recognition.arrays import Array
from analyst_app.recognition.eigenfaces import EIGENFACES, MOST_FEATURES, coefficient_encoder
from analyst_app.recognition.face import Face
from analyst_app.recognition.matchers import by_cosine
from analyst_app.recognition.method import Cohort, Encoder, Matcher, Method, Settings
from analyst_app.recognition.model import Arrays, Part, Toolkit, TrainingSet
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


_PART = Part("kpca", _fit)


def _encoder(toolkit: Toolkit) -> Encoder:
    fitted, coefficients = toolkit.model[_PART], coefficient_encoder(toolkit)

    def encode(faces: Sequence[Face]) -> Array:
        return kernel_components(fitted, coefficients.encode(faces))

    return Encoder("kpca", toolkit.model.fingerprint(_PART), encode)


def _prepare(toolkit: Toolkit, cohort: Cohort, settings: Settings) -> Matcher:
    axes = np.eye(len(toolkit.model[_PART]["mixtures"]))[: settings.features]
    return by_cosine(cohort, _encoder(toolkit), axes)


KPCA = Method(
    "kpca",
    "Cosine along kernel principal components, which follow curves that eigenfaces cannot.",
    _prepare,
    (EIGENFACES, _PART),
    lambda toolkit: (_encoder(toolkit),),
    tunable=True,
)
