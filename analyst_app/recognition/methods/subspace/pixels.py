"""`pixels`: the nearest neighbour with no feature extraction (Cruz-Llanas et al., method 1)."""

import numpy as np

from analyst_app.faces.alignment import MASK
from analyst_app.recognition.matchers import by_distance
from analyst_app.recognition.methods.subspace.eigenfaces import MAX_EXHAUSTIVE_PIXELS, PIXEL_ENCODER
from analyst_app.recognition.protocols import Method

PIXELS = Method(
    "pixels",
    "Distance between the aligned faces, pixel by pixel: the baseline that others should beat.",
    lambda models, gallery, settings: by_distance(gallery, PIXEL_ENCODER, np.ones(MASK.sum())),
    max_exhaustive=MAX_EXHAUSTIVE_PIXELS,
)
