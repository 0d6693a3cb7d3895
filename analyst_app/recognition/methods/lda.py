"""`lda` and `lda-shift`: Fisherfaces, learned from the gallery (Cruz-Llanas et al., method 3)."""

from collections.abc import Callable
from functools import partial

import numpy as np

from analyst_app.recognition.alignment import aligned, normalise
from analyst_app.recognition.arrays import Array, Pixels, Rows
from analyst_app.recognition.eigenfaces import PIXEL_REACH, vectors
from analyst_app.recognition.gallery_fit import MOST_FITTED, fitted_encoder, rows_to_fit
from analyst_app.recognition.matchers import by_distance, once_per_cohort
from analyst_app.recognition.method import Cohort, Encoder, Matcher, Method, Settings, sample
from analyst_app.recognition.model import NotApplicable, Toolkit
from analyst_app.recognition.subspaces import Subspace, fisherfaces, principal_components

_MOST_COMPONENTS = 200
_MASK_SHIFTS = ((0, 0), (0, 1), (0, -1), (1, 0), (-1, 0))


def _discriminants(coefficients: Array, people: Rows, space: Subspace) -> Subspace:
    found = fisherfaces(coefficients, people, space) if len(space.axes) else space
    if not len(found.axes) or people.min() == people.max():
        raise NotApplicable("It needs at least two different faces of different people.")
    return found


@once_per_cohort
def gallery_fisherfaces(cohort: Cohort) -> Subspace:
    rows = rows_to_fit(cohort.people)
    samples, people = vectors(cohort.faces(rows)), cohort.people[rows]
    # Beyond photos less people, the within-person scatter is singular (Belhumeur et al.).
    space = principal_components(samples, min(len(rows) - len(np.unique(people)), _MOST_COMPONENTS))
    return _discriminants(space.project(samples), people, space)


def _shifted(crop: Pixels) -> Array:
    """The face, then with its mask one pixel up, down, left and right (Wang et al., 5.2)."""
    height, width = crop.shape
    padded = np.pad(crop, 1, mode="edge")
    return np.stack([normalise(padded[1 + y :, 1 + x :][:height, :width]) for y, x in _MASK_SHIFTS])


@once_per_cohort
def shifted_fisherfaces(cohort: Cohort) -> Subspace:
    rows = sample(cohort, MOST_FITTED)
    copies = np.stack([_shifted(aligned(face)) for face in cohort.faces(rows)])
    samples = copies.reshape(-1, copies.shape[-1])
    # The shifts add little to the principal axes of a large gallery, and much to the cost.
    space = principal_components(
        samples if len(samples) <= MOST_FITTED else copies[:, 0], _MOST_COMPONENTS
    )
    people = cohort.people[rows].repeat(len(_MASK_SHIFTS))
    return _discriminants(space.project(samples), people, space)


@once_per_cohort
def _encoder(cohort: Cohort, fit: Callable[[Cohort], Subspace]) -> Encoder:
    space = fit(cohort)
    return fitted_encoder("Fisherface", space.axes, space.project)


def _prepare(
    fit: Callable[[Cohort], Subspace], toolkit: Toolkit, cohort: Cohort, settings: Settings
) -> Matcher:
    used = np.arange(len(fit(cohort).axes)) < settings.features
    return by_distance(cohort, _encoder(cohort, fit), used)


LDA = Method(
    "lda",
    "Distance along Fisherfaces, which keep a gallery person's photos together and people apart.",
    partial(_prepare, gallery_fisherfaces),
    reach=PIXEL_REACH,
    tunable=True,
)
LDA_SHIFT = Method(
    "lda-shift",
    "Fisherfaces from one photo a person, with four copies shifted by a pixel as further photos.",
    partial(_prepare, shifted_fisherfaces),
    reach=PIXEL_REACH,
    tunable=True,
)
