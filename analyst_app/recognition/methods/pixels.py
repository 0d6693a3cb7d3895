"""`pixels`: the nearest neighbour with no feature extraction (Cruz-Llanas et al., method 1)."""

import numpy as np

from analyst_app.recognition.alignment import MASK
from analyst_app.recognition.eigenfaces import PIXEL_ENCODER, PIXEL_REACH
from analyst_app.recognition.matchers import by_distance
from analyst_app.recognition.method import Method

PIXELS = Method(
    "pixels",
    "Distance between the aligned faces, pixel by pixel: the baseline that others should beat.",
    lambda toolkit, cohort, settings: by_distance(cohort, PIXEL_ENCODER, np.ones(MASK.sum())),
    reach=PIXEL_REACH,
)
