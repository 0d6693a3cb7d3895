"""`lda` and `lda-shift`: Fisherfaces, learned from the gallery (Cruz-Llanas et al., method 3)."""

from collections.abc import Callable
from functools import partial

import numpy as np

from analyst_app.base.arrays import Array, Pixels, Rows
from analyst_app.faces.alignment import aligned, normalise
from analyst_app.recognition.method import Method, Preparer
from analyst_app.recognition.methods.subspace.eigenfaces import (
    MAX_EXHAUSTIVE_PIXELS,
    coefficients,
    vectors,
)
from analyst_app.recognition.methods.subspace.gallery_fit import (
    MOST_FITTED,
    fitted_encoder,
    rows_to_fit,
)
from analyst_app.recognition.methods.subspace.matcher import SubspaceMatcher
from analyst_app.recognition.models import NotApplicable
from analyst_app.recognition.protocols import Encoder, GalleryFaces, Settings, sample
from analyst_app.recognition.subspaces import Subspace, fisherfaces, principal_components

_MOST_COMPONENTS = 200
_MASK_SHIFTS = ((0, 0), (0, 1), (0, -1), (1, 0), (-1, 0))


def _discriminants(samples: Array, people: Rows, space: Subspace) -> Subspace:
    found = fisherfaces(samples, people, space) if len(space.axes) else space
    if not len(found.axes) or people.min() == people.max():
        raise NotApplicable("It needs at least two different faces of different people.")
    return found


def _gallery_fisherfaces(gallery: GalleryFaces) -> Subspace:
    rows = rows_to_fit(gallery.people, gallery.keys)
    samples, people = vectors(gallery.faces(rows)), gallery.people[rows]
    # Beyond photos less people, the within-person scatter is singular (Belhumeur et al.).
    space = principal_components(samples, min(len(rows) - len(np.unique(people)), _MOST_COMPONENTS))
    return _discriminants(space.project(samples), people, space)


def _shifted(crop: Pixels) -> Array:
    """The face, then with its mask one pixel up, down, left and right (Wang et al., 5.2)."""
    height, width = crop.shape
    padded = np.pad(crop, 1, mode="edge")
    return np.stack([normalise(padded[1 + y :, 1 + x :][:height, :width]) for y, x in _MASK_SHIFTS])


def _shifted_fisherfaces(gallery: GalleryFaces) -> Subspace:
    rows = sample(gallery, MOST_FITTED)
    copies = np.stack([_shifted(aligned(face)) for face in gallery.faces(rows)])
    samples = copies.reshape(-1, copies.shape[-1])
    # The shifts add little to the principal axes of a large gallery, and much to the cost.
    space = principal_components(
        samples if len(samples) <= MOST_FITTED else copies[:, 0], _MOST_COMPONENTS
    )
    people = gallery.people[rows].repeat(len(_MASK_SHIFTS))
    return _discriminants(space.project(samples), people, space)


def _fitted_encoder(gallery: GalleryFaces, space: Subspace) -> Encoder:
    return fitted_encoder("Fisherface", space.axes, partial(coefficients, space))


def _prepare(
    fit: Callable[[GalleryFaces], Subspace], preparer: Preparer, settings: Settings
) -> SubspaceMatcher:
    space = preparer.fitted(fit)
    encoder = preparer.fitted(_fitted_encoder, space)
    return SubspaceMatcher(preparer.gallery, encoder, space, slice(settings.features))


LDA = Method(
    "lda",
    "Distance along Fisherfaces, which keep a gallery person's photos together and people apart.",
    partial(_prepare, _gallery_fisherfaces),
    max_exhaustive=MAX_EXHAUSTIVE_PIXELS,
    tunable=True,
)
LDA_SHIFT = Method(
    "lda-shift",
    "Fisherfaces from one photo a person, with four copies shifted by a pixel as further photos.",
    partial(_prepare, _shifted_fisherfaces),
    max_exhaustive=MAX_EXHAUSTIVE_PIXELS,
    tunable=True,
)
