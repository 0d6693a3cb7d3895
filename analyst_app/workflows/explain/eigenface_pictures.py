"""Two faces as a subspace method sees them. It needs no gallery and no search."""

from dataclasses import dataclass

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.faces.alignment import EYES, MASK, aligned, unmask
from analyst_app.faces.brightening import brightened
from analyst_app.faces.face import Face
from analyst_app.faces.quality import resolution
from analyst_app.recognition.methods.subspace.eigenfaces import vectors
from analyst_app.recognition.protocols import Settings
from analyst_app.workflows.explain import shading
from analyst_app.workflows.explain.bases import Basis

ABOUT_MAPS = (
    "The maps are not photos. They show where the method finds each face lighter (orange) or "
    "darker (blue) than the average face, and where the two differ most (yellow)."
)
_EYE_SPAN = EYES[1][0] - EYES[0][0]
_FINEST = 28.0
"""Pixels between the eyes. No map holds more detail than a photo of that size would."""


@dataclass(frozen=True, eq=False)
class EigenfacePictures:
    """RGBA ovals. Each pair is (probe, reference)."""

    photos: list[Pixels]
    maps: list[Pixels]
    difference: Pixels


def eigenface_pictures(
    probe: Face, reference: Face, basis: Basis, settings: Settings
) -> EigenfacePictures:
    """Without a gallery, `basis` is `generic_basis(models)`.

    A face that is rebuilt from axes looks sharp and real however little the photo held. So the
    average face, which lends it that look, is taken out, and the rest is drawn as a contour map.
    """
    faces = probe, reference
    rebuilt = basis.rebuild(vectors(faces), basis.used(settings)) - basis.mean
    detail = min(*map(resolution, faces), _FINEST)
    maps = np.stack([_softened(each, detail) for each in rebuilt])
    limit, gap = shading.colour_limit(maps), np.abs(maps[0] - maps[1])
    return EigenfacePictures(
        [shading.oval(aligned(brightened(face))) for face in faces],
        [_contours((1 + each / limit) / 2, shading.DIVERGING) for each in maps],
        _contours(gap / shading.colour_limit(gap), shading.heat(np.arange(5)[None], 0, 4)[0]),
    )


def _softened(vector: Array, detail: float) -> Array:
    """As a picture, blurred by one pixel of a photo that has `detail` pixels between the eyes."""
    sigma = _EYE_SPAN / max(detail, 3.0)
    blurred, weight = (
        cv2.GaussianBlur(each, (0, 0), sigma) for each in (unmask(vector, 0), MASK.astype("f4"))
    )
    softened: Array = MASK * blurred / np.maximum(weight, 1e-3)
    return softened


def _contours(shares: Array, colours: Pixels) -> Pixels:
    """Values from 0 to 1 in flat, outlined bands, with a cross where each eye was marked."""
    zoom = 3
    smooth = cv2.resize(shares, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    bands = (smooth * len(colours)).clip(0, len(colours) - 1).astype(np.uint8)
    picture = colours[bands]
    picture[cv2.dilate(bands, np.ones((2, 2))) != bands] //= 2
    for x, y in EYES:
        at = round((x + 0.5) * zoom), round((y + 0.5) * zoom)
        cv2.drawMarker(picture, at, (20, 20, 20), cv2.MARKER_CROSS, 8 * zoom, zoom)
    return shading.oval(picture)
