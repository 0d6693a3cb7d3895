"""All that the view draws, worked out on workers."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from PySide6.QtGui import QImage

from analyst_app.base.arrays import Array, Pixels
from analyst_app.base.progress import Progress
from analyst_app.recognition.methods.gabor_graph import bank
from analyst_app.recognition.methods.gabor_graph.matching import Correspondences, correspondences
from analyst_app.recognition.methods.gabor_graph.pyramid import crop, pyramid
from analyst_app.report.qt_images import to_image
from analyst_app.ui.views.explain import shading
from analyst_app.workflows.explain.probe_face import explained_face
from analyst_app.workflows.search.query import Candidate, SearchResult
from analyst_app.workflows.search.searcher import Searcher

Sheet = list[list[QImage]]
"""A picture for each level and orientation."""
_ENLARGED = 4
_KERNEL_SHOWN = 48
"""Pixels a side: enough for the coarsest kernel, and all are drawn at one scale."""
_PLANE_SHOWN = 76
"""Frequencies a side: no filter passes those beyond."""


@dataclass(frozen=True, eq=False)
class FaceResponses:
    crop: QImage
    modulus: Sheet
    real: Sheet


@dataclass(frozen=True, eq=False)
class GaborScene:
    candidate: Candidate
    probe: FaceResponses
    reference: FaceResponses
    levels: list[Correspondences]
    similarity: list[QImage]
    """Each level's patch qualities, over the candidate."""


@cache
def filter_sheets() -> tuple[Sheet, Sheet]:
    """The bank in space (real parts) and in frequency."""
    space = [
        [_enlarged(shading.signed(kernel, float(kernel.max()))) for kernel in level]
        for level in _middle(bank.in_space().real, _KERNEL_SHOWN)
    ]
    gains = _middle(bank.in_frequency(), _PLANE_SHOWN)
    # The other filters show faintly behind each one, to place it in the plane.
    others = 0.25 * gains.max((0, 1))
    frequency = [
        [to_image(shading.heat(np.maximum(gain, others), 0, 1)) for gain in level]
        for level in gains
    ]
    return space, frequency


def build_scene(result: SearchResult, candidate: Candidate, progress: Progress) -> GaborScene:
    faces = explained_face(result), candidate.face
    crops = [crop(face) for face in faces]
    pyramids = [pyramid(picture) for picture in crops]
    # One scale a level for both faces, so that their strengths can be compared.
    limits = [
        shading.colour_limit(_face_only(np.stack(level))) for level in zip(*pyramids, strict=True)
    ]
    probe, reference = (_side(*each, limits) for each in zip(crops, pyramids, strict=True))
    levels = correspondences(*faces)
    maps = [_similarity(crops[1], level) for level in levels]
    return GaborScene(candidate, probe, reference, levels, maps)


def occlusion_map(
    searcher: Searcher, result: SearchResult, candidate: Candidate, progress: Progress
) -> tuple[str, QImage]:
    """The method that was probed, and the map."""
    found = searcher.occlusion(result, candidate, progress)
    picture = cv2.cvtColor(found.picture, cv2.COLOR_RGB2GRAY)
    drop = found.drop / shading.colour_limit(found.drop)
    # Hiding almost any region costs a little. Squaring leaves the stain on those that matter.
    return found.method, to_image(shading.tinted(picture, drop * np.abs(drop)))


def _face_only(responses: Array) -> Array:
    """The head's outline answers far more strongly than its features, and would dim them."""
    edge = responses.shape[-1] // 6
    return responses[..., edge:-edge, edge:-edge]


def _middle(planes: Array, side: int) -> Array:
    first = (bank.SIZE - side) // 2
    return planes[..., first : first + side, first : first + side]


def _side(picture: Pixels, levels: list[Array], limits: list[float]) -> FaceResponses:
    scaled = [level / limit for level, limit in zip(levels, limits, strict=True)]
    return FaceResponses(
        _enlarged(picture),
        [[to_image(shading.heat(np.abs(each), 0, 1)) for each in level] for level in scaled],
        [[to_image(shading.signed(each.real, 1)) for each in level] for level in scaled],
    )


def _similarity(picture: Pixels, level: Correspondences) -> QImage:
    face = cv2.cvtColor(_zoomed(picture), cv2.COLOR_GRAY2RGB).astype(np.float32)
    shown, side = 0.45 * face, round(level.patch * _ENLARGED)
    colours = shading.heat(level.quality, 0, 1).reshape(-1, 3)
    corners = (level.reference.reshape(-1, 2) + 0.5 - level.patch / 2) * _ENLARGED
    for (x, y), colour in zip(corners.round().astype(int).clip(0), colours, strict=True):
        cell = slice(y + 1, y + side - 1), slice(x + 1, x + side - 1)
        shown[cell] = colour * (0.55 + 0.45 * face[cell] / 255) * 0.85 + 0.15 * face[cell]
    return to_image(shown.astype(np.uint8))


def _zoomed(pixels: Pixels) -> Pixels:
    return cv2.resize(pixels, None, fx=_ENLARGED, fy=_ENLARGED, interpolation=cv2.INTER_CUBIC)


def _enlarged(pixels: Pixels) -> QImage:
    """Qt's own enlargement is linear, which shows as facets."""
    return to_image(_zoomed(pixels))
