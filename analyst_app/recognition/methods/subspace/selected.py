"""`selected` and `selected-whitened`: the eigenfaces that best tell this gallery's people apart."""

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.recognition.matchers import by_cosine, by_distance, once_per_cohort, only
from analyst_app.recognition.methods.subspace.eigenfaces import (
    EIGENFACES,
    coefficient_encoder,
    coefficient_encoders,
)
from analyst_app.recognition.methods.subspace.selection import Variation
from analyst_app.recognition.models import Models
from analyst_app.recognition.protocols import (
    Encoder,
    GalleryFaces,
    Matcher,
    Method,
    Settings,
    sample,
)
from analyst_app.recognition.subspaces import person_means

_GALLERY_SAMPLE = 10_000


@once_per_cohort
def _gallery_variance(gallery: GalleryFaces, encoder: Encoder) -> Array:
    """Between the gallery's people (Wang et al., equation 13)."""
    rows = sample(gallery, _GALLERY_SAMPLE)
    means, _ = person_means(gallery.templates(encoder, rows), gallery.people[rows])
    variance: Array = means.var(0)
    return variance


def variation(models: Models, gallery: GalleryFaces) -> Variation:
    part = models.generic[EIGENFACES]
    among = _gallery_variance(gallery, coefficient_encoder(models))
    return Variation(part["between"], part["within"], among)


def selection(models: Models, gallery: GalleryFaces, settings: Settings) -> Rows:
    """The eigenfaces that `selected` uses for this gallery, in the order chosen."""
    return variation(models, gallery).select(settings.eta, settings.features)


def _prepare(models: Models, gallery: GalleryFaces, settings: Settings) -> Matcher:
    equal = np.ones_like(models.generic[EIGENFACES]["within"])
    weights = only(selection(models, gallery, settings), equal)
    return by_distance(gallery, coefficient_encoder(models), weights)


def _prepare_whitened(models: Models, gallery: GalleryFaces, settings: Settings) -> Matcher:
    encoder = coefficient_encoder(models)
    whitening = np.diag(models.generic[EIGENFACES]["within"] ** -0.5)
    return by_cosine(gallery, encoder, whitening[selection(models, gallery, settings)])


SELECTED = Method(
    "selected",
    "Distance along the eigenfaces that vary most between people and least within one person.",
    _prepare,
    (EIGENFACES,),
    coefficient_encoders,
    tunable=True,
)
SELECTED_WHITENED = Method(
    "selected-whitened",
    "Cosine along the selected eigenfaces, each divided by how much one person varies along it.",
    _prepare_whitened,
    (EIGENFACES,),
    coefficient_encoders,
    tunable=True,
)
