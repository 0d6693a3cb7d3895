"""All that the view draws, worked out on workers."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from PySide6.QtGui import QImage

from analyst_app.base.arrays import Array
from analyst_app.base.progress import Progress
from analyst_app.faces.brightening import brightening_note
from analyst_app.recognition.methods.gabor_graph import bank
from analyst_app.report.qt_images import to_image
from analyst_app.workflows.explain import shading
from analyst_app.workflows.explain.gabor_pictures import GaborPictures, Response
from analyst_app.workflows.explain.probe_face import explained_face
from analyst_app.workflows.search.query import Candidate, SearchResult

Sheet = list[list[QImage]]
"""A picture for each level and orientation."""
_KERNEL_SHOWN = 48
"""Pixels a side: enough for the coarsest kernel, and all are drawn at one scale."""
_PLANE_SHOWN = 76
"""Frequencies a side: no filter passes those beyond."""


@dataclass(frozen=True, eq=False)
class GaborScene:
    candidate: Candidate
    pictures: GaborPictures
    sheets: dict[str, tuple[Sheet, Sheet]]
    """For each part of the responses, the probe's and the candidate's."""
    note: str
    """For the end of the candidate's caption."""


@cache
def filter_sheets() -> tuple[Sheet, Sheet]:
    """The bank in space (real parts) and in frequency."""
    space = [
        [_kernel_image(kernel) for kernel in level]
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
    pictures = GaborPictures.of(explained_face(result), candidate.face)
    sheets: dict[str, tuple[Sheet, Sheet]] = {}
    for part in ("modulus", "real"):
        pairs = [
            [pictures.response(Response(level, angle, part)) for angle in range(len(bank.ANGLES))]
            for level in range(len(bank.SIDES))
        ]
        probe, reference = (
            [[to_image(pair[side]) for pair in level] for level in pairs] for side in (0, 1)
        )
        sheets[part] = probe, reference
    return GaborScene(candidate, pictures, sheets, brightening_note(candidate.face))


def _middle(planes: Array, side: int) -> Array:
    first = (bank.SIZE - side) // 2
    return planes[..., first : first + side, first : first + side]


def _kernel_image(kernel: Array) -> QImage:
    """Qt's own enlargement is linear, which shows as facets."""
    smooth = cv2.resize(kernel, None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC)
    return to_image(shading.signed(smooth, float(kernel.max())))
