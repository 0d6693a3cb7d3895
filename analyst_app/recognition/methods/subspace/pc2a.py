"""`pc2a`: PCA on faces blended with their own projections (Wu and Zhou; Wang et al., 5.2)."""

from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Arrays, Pixels
from analyst_app.base.progress import Progress
from analyst_app.faces.alignment import aligned, normalise
from analyst_app.faces.face import Face
from analyst_app.recognition.method import Method, Preparer
from analyst_app.recognition.methods.subspace.eigenfaces import MOST_FEATURES
from analyst_app.recognition.methods.subspace.matcher import SubspaceMatcher
from analyst_app.recognition.models import ModelComponent, Models, TrainingSet
from analyst_app.recognition.protocols import Encoder, Settings, recipe
from analyst_app.recognition.subspaces import MOST_SAMPLES, Subspace, evenly, principal_components

_ALPHA = 0.25


def projection_combined(crop: Pixels) -> Array:
    """(P + alpha M) / (1 + alpha), where M is column mean x row mean / image mean."""
    projection = np.outer(crop.mean(1), crop.mean(0)) / max(crop.mean(), 1e-6)
    combined: Array = (crop + _ALPHA * projection) / (1 + _ALPHA)
    return combined


def _vectors(faces: Sequence[Face]) -> Array:
    combined = (projection_combined(aligned(face)) for face in faces)
    return np.stack([normalise(cv2.convertScaleAbs(picture)) for picture in combined])


def _fit(training: TrainingSet, progress: Progress) -> Arrays:
    progress("Finding projection-combined eigenfaces", 0, 0)
    faces = [training.faces[row] for row in evenly(len(training.faces), MOST_SAMPLES)]
    return principal_components(_vectors(faces), MOST_FEATURES).arrays()


_COMPONENT = ModelComponent("pc2a", _fit)


def _coefficients(space: Subspace, faces: Sequence[Face]) -> Array:
    return space.project(_vectors(faces))


def _encoders(models: Models) -> list[Encoder]:
    space = Subspace.of(models.generic[_COMPONENT])
    fingerprint = recipe(1, alpha=_ALPHA, model=models.generic.fingerprint(_COMPONENT))
    return [Encoder("pc2a", fingerprint, partial(_coefficients, space))]


def _prepare(preparer: Preparer, settings: Settings) -> SubspaceMatcher:
    space, (encoder,) = Subspace.of(preparer.models.generic[_COMPONENT]), _encoders(preparer.models)
    return SubspaceMatcher(preparer.gallery, encoder, space, slice(settings.features))


PC2A = Method(
    "pc2a",
    "Eigenfaces of each face blended with its row and column averages, which softens detail.",
    _prepare,
    (_COMPONENT,),
    _encoders,
    tunable=True,
)
