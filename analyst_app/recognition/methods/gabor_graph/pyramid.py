"""A face as 12 complex responses, subsampled to 16, 32 and 64 points a side."""

from functools import cache

import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.faces.alignment import frontal, three_point, warp
from analyst_app.faces.face import Face
from analyst_app.recognition.methods.gabor_graph import bank
from analyst_app.recognition.methods.gabor_graph.bank import SIDES, SIZE

_EYE_SPAN = 46.0
_EYE_LINE = 46.0
_DARKEST = 10.0
"""Added before the logarithm, which would otherwise blow up the noise in shadows."""


def crop(face: Face) -> Pixels:
    """The grey 128 x 128 crop. It is fitted to the mouth too, so a turned head keeps its size."""
    layout = frontal((SIZE - 1) / 2, _EYE_LINE, _EYE_SPAN)
    return warp(face.grey, three_point(face.landmarks, layout), (SIZE, SIZE))


@cache
def _bands() -> list[tuple[Array, Array]]:
    """For each level, (orientations, side, side) places in the flat spectrum, and their gains.

    A filter passes little but a side x side block. With each frequency of the block put at its
    index modulo `side`, a small inverse transform gives the subsampled response directly.
    """
    bands = []
    for side, gains in zip(SIDES, np.fft.ifftshift(bank.in_frequency(), (2, 3)), strict=True):
        lowest = np.rint(bank.DIRECTIONS * bank.PHASE_STEP * side / (2 * np.pi) - side / 2)
        first = lowest.astype(np.intp).T[..., None]
        x, y = (first + (np.arange(side) - first) % side) % SIZE
        places = y[:, :, None] * SIZE + x[:, None, :]
        passed = np.stack([gain.ravel()[at] for gain, at in zip(gains, places, strict=True)])
        bands.append((places, passed / np.float32(SIZE**2)))
    return bands


def pyramid(pictures: Pixels) -> list[Array]:
    """The (..., orientations, side, side) complex responses of one or more crops, at each level."""
    from scipy import fft

    # Light multiplies a face, so its logarithm only adds, slowly, which no filter passes.
    logarithm = np.log(pictures.astype(np.float32) + np.float32(_DARKEST))
    spectrum = fft.fft2(logarithm).reshape(*pictures.shape[:-2], -1)
    return [
        fft.ifft2(spectrum.take(places, -1) * gains, norm="forward", overwrite_x=True)
        for places, gains in _bands()
    ]
