"""Decoys: a face bent out of shape, which is nobody, but keeps its pose, light, camera and skin."""

from dataclasses import replace

import cv2
import numpy as np

from analyst_app.faces.face import Face

_GRID = 0.4
"""Between the points of the random field, in eye distances."""
_POINTS = 13
_FIELDS = 2
_EDGE = cv2.BORDER_REPLICATE


def decoys(face: Face, bend: float) -> list[Face]:
    """Four, moved by about `bend` eye distances. They repeat, and come in opposite pairs."""
    face = face.trimmed()
    size, (x, y) = face.landmarks.size, face.landmarks.eye_centre
    shape, step = face.pixels.shape[1::-1], _GRID * size
    grid = np.array([[step, 0, x - _POINTS // 2 * step], [0, step, y - _POINTS // 2 * step]])
    unbent = np.dstack(np.meshgrid(*map(np.arange, shape))).astype(np.float32)
    bent = []
    for seed in range(_FIELDS):
        coarse = np.random.default_rng(seed).normal(0, bend * size, (_POINTS, _POINTS, 2))
        field = cv2.warpAffine(coarse.astype(np.float32), grid, shape, None, cv2.INTER_CUBIC, _EDGE)
        for places in (unbent + field, unbent - field):
            across, down = cv2.split(places)
            bent.append(cv2.remap(face.pixels, across, down, cv2.INTER_LINEAR, None, _EDGE))
    return [replace(face, pixels=pixels) for pixels in bent]
