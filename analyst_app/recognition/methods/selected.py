"""`selected` and `selected-whitened`: the eigenfaces that best tell this gallery's people apart."""

import numpy as np

from analyst_app.recognition.arrays import Array, Rows
from analyst_app.recognition.eigenfaces import EIGENFACES, coefficient_encoder, coefficient_encoders
from analyst_app.recognition.matchers import by_cosine, by_distance, once_per_cohort, only
from analyst_app.recognition.method import Cohort, Encoder, Matcher, Method, Settings, sample
from analyst_app.recognition.model import Toolkit
from analyst_app.recognition.selection import Variation
from analyst_app.recognition.subspaces import person_means

_GALLERY_SAMPLE = 10_000


@once_per_cohort
def _gallery_variance(cohort: Cohort, encoder: Encoder) -> Array:
    """Between the gallery's people (Wang et al., equation 13)."""
    rows = sample(cohort, _GALLERY_SAMPLE)
    means, _ = person_means(cohort.templates(encoder, rows), cohort.people[rows])
    variance: Array = means.var(0)
    return variance


def variation(toolkit: Toolkit, cohort: Cohort) -> Variation:
    part = toolkit.model[EIGENFACES]
    gallery = _gallery_variance(cohort, coefficient_encoder(toolkit))
    return Variation(part["between"], part["within"], gallery)


def selection(toolkit: Toolkit, cohort: Cohort, settings: Settings) -> Rows:
    """The eigenfaces that `selected` uses for this gallery, in the order chosen."""
    return variation(toolkit, cohort).select(settings.eta, settings.features)


def _prepare(toolkit: Toolkit, cohort: Cohort, settings: Settings) -> Matcher:
    equal = np.ones_like(toolkit.model[EIGENFACES]["within"])
    weights = only(selection(toolkit, cohort, settings), equal)
    return by_distance(cohort, coefficient_encoder(toolkit), weights)


def _prepare_whitened(toolkit: Toolkit, cohort: Cohort, settings: Settings) -> Matcher:
    encoder = coefficient_encoder(toolkit)
    whitening = np.diag(toolkit.model[EIGENFACES]["within"] ** -0.5)
    return by_cosine(cohort, encoder, whitening[selection(toolkit, cohort, settings)])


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
