"""`ica`: independent components of the eigenface coefficients (Bartlett's architecture II)."""

import warnings

import numpy as np

from analyst_app.progress import Progress
from analyst_app.recognition.arrays import Array, unit
from analyst_app.recognition.eigenfaces import (
    EIGENFACES,
    MOST_FEATURES,
    coefficient_encoder,
    coefficient_encoders,
    eigenfaces,
    person_variances,
)
from analyst_app.recognition.matchers import by_cosine
from analyst_app.recognition.method import Cohort, Matcher, Method, Settings
from analyst_app.recognition.model import Arrays, Part, Toolkit, TrainingSet
from analyst_app.recognition.subspaces import Subspace, fix_signs


def _fit(training: TrainingSet, progress: Progress) -> Arrays:
    from sklearn.decomposition import fastica
    from sklearn.exceptions import ConvergenceWarning

    space = Subspace.of(training.fitted(EIGENFACES, progress))
    progress("Finding independent components", 0, 0)
    whitening = np.diag(space.variances**-0.5)[:MOST_FEATURES]
    white = (space.project(training.vectors) @ whitening.T).astype(np.float64)
    with warnings.catch_warnings():
        # Nearly Gaussian directions never settle, and any rotation of them serves as well.
        warnings.simplefilter("ignore", ConvergenceWarning)
        _, rotation, sources = fastica(white, whiten=False, max_iter=100, random_state=0)
    # A rotation changes no cosine, so what ICA adds lies in taking the most telling sources first.
    between, within = person_variances(sources, training)
    unmixing = rotation[np.argsort(-between / within)] @ whitening
    return {"unmixing": fix_signs(unmixing.astype(np.float32))}


_PART = Part("ica", _fit)


def independent_components(toolkit: Toolkit) -> Array:
    """(components, masked pixels): what each source adds to a face, the most telling first."""
    space = eigenfaces(toolkit)
    return unit((toolkit.model[_PART]["unmixing"] * space.variances) @ space.axes)


def _prepare(toolkit: Toolkit, cohort: Cohort, settings: Settings) -> Matcher:
    unmixing = toolkit.model[_PART]["unmixing"][: settings.features]
    return by_cosine(cohort, coefficient_encoder(toolkit), unmixing)


ICA = Method(
    "ica",
    "Cosine along independent components: ways in which faces differ that do not go together.",
    _prepare,
    (EIGENFACES, _PART),
    coefficient_encoders,
    tunable=True,
)
