"""`pixels`: the nearest neighbour with no feature extraction (Cruz-Llanas et al., method 1)."""

import numpy as np

from analyst_app.faces.alignment import MASK
from analyst_app.recognition.matchers import DistanceMatcher
from analyst_app.recognition.method import Method, Preparer
from analyst_app.recognition.methods.subspace.eigenfaces import MAX_EXHAUSTIVE_PIXELS, PIXEL_ENCODER
from analyst_app.recognition.protocols import Settings


def _prepare(preparer: Preparer, settings: Settings) -> DistanceMatcher:
    return DistanceMatcher(preparer.gallery, PIXEL_ENCODER, np.ones(MASK.sum()))


PIXELS = Method(
    "pixels",
    "Distance between the aligned faces, pixel by pixel: the baseline that others should beat.",
    _prepare,
    max_exhaustive=MAX_EXHAUSTIVE_PIXELS,
)
