"""`pc2a`: PCA on faces blended with their own projections (Wu and Zhou; Wang et al., 5.2)."""

from collections.abc import Sequence

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Arrays, Pixels
from analyst_app.base.progress import Progress
from analyst_app.faces.alignment import aligned, normalise
from analyst_app.faces.face import Face
from analyst_app.recognition.matchers import by_distance
from analyst_app.recognition.methods.subspace.eigenfaces import MOST_FEATURES
from analyst_app.recognition.models import ModelComponent, Models, TrainingSet
from analyst_app.recognition.protocols import Encoder, GalleryFaces, Matcher, Method, Settings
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


def _encoder(models: Models) -> Encoder:
    space = Subspace.of(models.generic[_COMPONENT])
    fingerprint = models.generic.fingerprint(_COMPONENT)
    return Encoder("pc2a", fingerprint, lambda faces: space.project(_vectors(faces)))


def _prepare(models: Models, gallery: GalleryFaces, settings: Settings) -> Matcher:
    used = np.arange(len(models.generic[_COMPONENT]["axes"])) < settings.features
    return by_distance(gallery, _encoder(models), used)


PC2A = Method(
    "pc2a",
    "Eigenfaces of each face blended with its row and column averages, which softens detail.",
    _prepare,
    (_COMPONENT,),
    lambda models: (_encoder(models),),
    tunable=True,
)
