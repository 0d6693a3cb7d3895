"""`gabor`, `gabor-32` and `gabor-16`: the correspondence search, scored at each of its levels."""

import weakref
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.faces.face import Face
from analyst_app.recognition.matchers import once_per_cohort
from analyst_app.recognition.methods.gabor_graph.bank import SIDES
from analyst_app.recognition.methods.gabor_graph.matching import level_scores
from analyst_app.recognition.methods.gabor_graph.patches import reference_templates
from analyst_app.recognition.models import Models
from analyst_app.recognition.protocols import Encoder, GalleryFaces, Matcher, Method, Settings

_ENCODER = Encoder("Gabor", "1", reference_templates, stored=False)
_REACH = 400


@once_per_cohort
def _shared_pass(gallery: GalleryFaces) -> Callable[[Face, tuple[int, ...] | None], Array]:
    """One search yields all three levels' scores, so the latest few are kept for the others."""
    gallery = weakref.proxy(gallery)  # A strong reference here would keep the gallery for ever.

    @lru_cache(maxsize=32)
    def scores(face: Face, rows: tuple[int, ...] | None) -> Array:
        return level_scores(face, gallery.templates(_ENCODER, rows and np.array(rows)))

    return scores


def _prepare(side: int, models: Models, gallery: GalleryFaces, settings: Settings) -> Matcher:
    def match(face: Face, rows: Rows | None) -> Array:
        levels = _shared_pass(gallery)(face, None if rows is None else tuple(rows.tolist()))
        return np.array(levels[SIDES.index(side)])

    return match


GABOR = Method(
    "gabor",
    "How well small patches of fine texture match, less the distortion needed to line them up.",
    partial(_prepare, 64),
    max_exhaustive=_REACH,
)
GABOR_32 = Method(
    "gabor-32",
    "The Gabor match at its middle level, where a patch is about the size of an eye and its brow.",
    partial(_prepare, 32),
    max_exhaustive=_REACH,
)
GABOR_16 = Method(
    "gabor-16",
    "The Gabor match at its coarsest level, which compares the face as a whole.",
    partial(_prepare, 16),
    max_exhaustive=_REACH,
)
