"""`selected` and `selected-whitened`: the eigenfaces that best tell this gallery's people apart."""

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.recognition.matchers import CosineMatcher
from analyst_app.recognition.method import Method, Preparer
from analyst_app.recognition.methods.subspace.eigenfaces import (
    EIGENFACES,
    coefficient_encoder,
    coefficient_encoders,
    eigenfaces,
)
from analyst_app.recognition.methods.subspace.matcher import SubspaceMatcher
from analyst_app.recognition.methods.subspace.selection import Variation
from analyst_app.recognition.protocols import Encoder, GalleryFaces, Settings, sample
from analyst_app.recognition.subspaces import person_means


def _gallery_variance(gallery: GalleryFaces, encoder: Encoder) -> Array:
    """Between the gallery's people (Wang et al., equation 13)."""
    rows = sample(gallery)
    means, _ = person_means(gallery.templates(encoder, rows), gallery.people[rows])
    variance: Array = means.var(0)
    return variance


class SelectedMatcher(SubspaceMatcher):
    """`used` lists the eigenfaces in the order chosen, and `variation` is what chose them."""

    def __init__(self, preparer: Preparer, settings: Settings) -> None:
        models, encoder = preparer.models, coefficient_encoder(preparer.models)
        generic, among = models.generic[EIGENFACES], preparer.fitted(_gallery_variance, encoder)
        self.variation = Variation(generic["between"], generic["within"], among)
        used = self.variation.select(settings.eta, settings.features)
        super().__init__(preparer.gallery, encoder, eigenfaces(models), used)


def _prepare_whitened(preparer: Preparer, settings: Settings) -> CosineMatcher:
    selected = preparer.matcher(SELECTED, settings)
    whitening = np.diag(selected.variation.within**-0.5)
    return CosineMatcher(preparer.gallery, selected.encoder, whitening[selected.used])


SELECTED = Method(
    "selected",
    "Distance along the eigenfaces that vary most between people and least within one person.",
    SelectedMatcher,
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
