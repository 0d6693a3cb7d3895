"""`ica`: independent components of the eigenface coefficients (Bartlett's architecture II)."""

import warnings

import numpy as np

from analyst_app.base.arrays import Array, Arrays, unit
from analyst_app.base.progress import Progress
from analyst_app.recognition.matchers import CosineMatcher
from analyst_app.recognition.method import Method, Preparer
from analyst_app.recognition.methods.subspace.eigenfaces import (
    EIGENFACES,
    MOST_FEATURES,
    coefficient_encoder,
    coefficient_encoders,
    eigenfaces,
    person_variances,
)
from analyst_app.recognition.models import ModelComponent, TrainingSet
from analyst_app.recognition.protocols import Settings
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


_COMPONENT = ModelComponent("ica", _fit)


class IcaMatcher(CosineMatcher):
    def __init__(self, preparer: Preparer, settings: Settings) -> None:
        self.space = eigenfaces(preparer.models)
        self.unmixing = preparer.models.generic[_COMPONENT]["unmixing"]
        """(sources, eigenfaces), the most telling source first."""
        encoder = coefficient_encoder(preparer.models)
        super().__init__(preparer.gallery, encoder, self.unmixing[: settings.features])

    @property
    def sources(self) -> Array:
        """(sources, masked pixels): what each adds to a face."""
        return unit((self.unmixing * self.space.variances) @ self.space.axes)


ICA = Method(
    "ica",
    "Cosine along independent components: ways in which faces differ that do not go together.",
    IcaMatcher,
    (EIGENFACES, _COMPONENT),
    coefficient_encoders,
    tunable=True,
)
