"""The matcher that most of the papers' methods prepare."""

import numpy as np

from analyst_app.base.arrays import Rows
from analyst_app.recognition.matchers import DistanceMatcher, only
from analyst_app.recognition.protocols import Encoder, GalleryFaces
from analyst_app.recognition.subspaces import Subspace


class SubspaceMatcher(DistanceMatcher):
    """Distance along the `used` axes of `space`, whose coefficients the encoder gives.

    With `whitened`, each axis is divided by its deviation, which is the Mahalanobis distance.
    """

    def __init__(
        self,
        gallery: GalleryFaces,
        encoder: Encoder,
        space: Subspace,
        used: Rows | slice,
        whitened: bool = False,
    ) -> None:
        weights = 1 / space.variances if whitened else np.ones(len(space.axes))
        super().__init__(gallery, encoder, only(used, weights))
        self.space, self.whitened = space, whitened
        self.used: Rows = np.arange(len(space.axes))[used]
