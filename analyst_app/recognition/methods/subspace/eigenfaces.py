"""The generic set's eigenfaces, and the stored coefficients that several methods share."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from analyst_app.base.arrays import Array, Arrays
from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.faces.alignment import aligned, normalise
from analyst_app.faces.face import Face
from analyst_app.recognition.models import ModelComponent, Models, TrainingSet
from analyst_app.recognition.protocols import Encoder, recipe
from analyst_app.recognition.subspaces import Subspace, principal_components, scatter_parts

ENERGY = 0.95
"""The share of the generic set's variance that the candidate eigenfaces hold (Wang et al., 5.1)."""
MOST_FEATURES = 100
"""The largest m of Wang et al. Subspaces other than the eigenfaces keep no more axes."""


def vectors(faces: Sequence[Face]) -> Array:
    """(faces, masked pixels), normalised as in the papers."""
    return np.stack([normalise(aligned(face)) for face in faces])


def coefficients(space: Subspace, faces: Sequence[Face]) -> Array:
    """(faces, axes): where the faces lie in a subspace of the normalised pixels."""
    return space.project(vectors(faces))


def person_variances(samples: Array, training: TrainingSet) -> tuple[Array, Array]:
    """Each column's variance between people and within them (Wang et al., equations 6 and 9)."""
    between, within = (np.square(part).mean(0) for part in scatter_parts(samples, training.people))
    # Copies of one photo have no within-person variance, and it is about to be divided by.
    return between, np.maximum(within, 1e-6 * between.max())


def _fit(training: TrainingSet, progress: Progress) -> Arrays:
    progress("Finding eigenfaces", 0, 0)
    space = principal_components(training.vectors, energy=ENERGY)
    if not len(space.axes):
        raise Refusal("The faces of the generic set are all the same picture.")
    between, within = person_variances(space.project(training.vectors), training)
    return {**space.arrays(), "between": between, "within": within}


EIGENFACES = ModelComponent("eigenfaces", _fit)


def eigenfaces(models: Models) -> Subspace:
    return Subspace.of(models.generic[EIGENFACES])


def coefficient_encoder(models: Models) -> Encoder:
    """All candidate coefficients, so that the selection can change without touching an image."""
    space = eigenfaces(models)
    fingerprint = recipe(1, model=models.generic.fingerprint(EIGENFACES))
    return Encoder("eigenfaces", fingerprint, partial(coefficients, space))


def coefficient_encoders(models: Models) -> Sequence[Encoder]:
    """`Method.encoders` of a method that reads nothing else."""
    return (coefficient_encoder(models),)


PIXEL_ENCODER = Encoder("pixels", recipe(1), vectors, stored=False)
"""The normalised pixels themselves, which are too large to store for every face."""
MAX_EXHAUSTIVE_PIXELS = 2000
