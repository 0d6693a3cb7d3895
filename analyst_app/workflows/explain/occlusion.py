"""Which regions of a probe drive a candidate's score: hide each in turn and score again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress, silent
from analyst_app.faces.alignment import portrait, portrait_matrix
from analyst_app.faces.brightening import brightened
from analyst_app.faces.face import Face, Point
from analyst_app.recognition.memory_gallery import MemoryGallery
from analyst_app.recognition.method import Preparer
from analyst_app.recognition.probe import PooledProbe, Sample
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.registry import METHODS
from analyst_app.workflows.explain import shading

ABOUT_OCCLUSION = (
    "Blurring an orange region of the probe costs the most score. Every pair has some: it shows "
    "where a score comes from, not that it is high."
)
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

    def stained(self) -> Pixels:
        drop = self.drop / shading.colour_limit(self.drop)
        # Hiding almost any region costs a little. Squaring leaves the stain on those that matter.
        return shading.tinted(cv2.cvtColor(self.picture, cv2.COLOR_RGB2GRAY), drop * np.abs(drop))


def occlusion_between(
    face: Face, known: Face, gallery: Preparer, progress: Progress = silent
) -> Occlusion:
    """Under the strongest method, with what it has learned from the gallery."""
    alone, models = gallery.over(MemoryGallery([known], [""])), gallery.models
    method = "embedding" if models.network else "gabor-subspace"
    matcher = alone.matcher(METHODS[method], Settings())

    def score(face: Face) -> float:
        return float(matcher.score(PooledProbe([Sample(face, models)], models, alone.people))[0])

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
    return Occlusion(method, portrait(brightened(face), *_SIZE), drop.astype(np.float32))


def _spot(shape: Sequence[int], centre: Point | Array, radius: float) -> Array:
    """A soft disc, from 1 at its centre to 0."""
    y, x = np.ogrid[: shape[0], : shape[1]]
    squared = ((x - centre[0]) ** 2 + (y - centre[1]) ** 2) / radius**2
    spot: Array = np.exp(-(squared**2)).astype(np.float32)
    return spot
