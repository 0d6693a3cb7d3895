"""Which regions of a probe drive a candidate's score: hide each in turn and score again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress
from analyst_app.faces.alignment import portrait, portrait_matrix
from analyst_app.faces.face import Face, Point

_SIZE = (192, 224)
_RADIUS = 22
_CENTRES = list(product(range(36, 157, 20), range(46, 207, 20)))


@dataclass(frozen=True, eq=False)
class Occlusion:
    method: str
    picture: Pixels
    """The probe's portrait."""
    drop: Array
    """Of the picture's size: how far the score falls when the region around a pixel is hidden."""


def occlude(
    face: Face, method: str, score: Callable[[Face], float], progress: Progress
) -> Occlusion:
    from_portrait = cv2.invertAffineTransform(portrait_matrix(face, *_SIZE))
    radius = _RADIUS * float(np.hypot(*from_portrait[0, :2]))
    # A blur as wide as the face hides the features without adding an edge of its own.
    featureless = cv2.GaussianBlur(face.pixels, (0, 0), 1.5 * radius)

    def hidden_scores(centres: Sequence[tuple[int, int]]) -> list[float]:
        spots = (_spot(face.pixels.shape, from_portrait @ (x, y, 1), radius) for x, y in centres)
        covered = (cv2.blendLinear(featureless, face.pixels, spot, 1 - spot) for spot in spots)
        return [score(replace(face, pixels=pixels)) for pixels in covered]

    batches = map_batches(hidden_scores, _CENTRES, "Hiding each region", progress, batch=4)
    drops = score(face) - np.concatenate(list(batches))
    spots = np.stack([_spot(_SIZE[::-1], centre, _RADIUS) for centre in _CENTRES])
    drop = np.tensordot(drops, spots, 1) / np.maximum(spots.sum(0), 1)
    return Occlusion(method, portrait(face, *_SIZE), drop.astype(np.float32))


def _spot(shape: Sequence[int], centre: Point | Array, radius: float) -> Array:
    """A soft disc, from 1 at its centre to 0."""
    y, x = np.ogrid[: shape[0], : shape[1]]
    squared = ((x - centre[0]) ** 2 + (y - centre[1]) ** 2) / radius**2
    spot: Array = np.exp(-(squared**2)).astype(np.float32)
    return spot
