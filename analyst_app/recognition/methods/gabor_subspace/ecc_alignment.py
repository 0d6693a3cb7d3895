"""Refine a face's points by its looks: marks are a little off, and no two people mark alike.

The fit maximises the enhanced correlation coefficient (Evangelidis and Psarakis 2008).
"""

from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.faces.alignment import evenly_lit
from analyst_app.faces.face import Face, Landmarks
from analyst_app.recognition.methods.gabor_subspace.texture import Texture

_STEP = 0.6
"""Going the whole way would also remove what is particular to the face's proportions."""
_FARTHEST = 0.12
"""In face sizes."""
_ITERATIONS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 4, 1e-3)


def average_features(texture: Texture, faces: Iterable[Face]) -> Array:
    mean = np.mean([evenly_lit(texture.crop(face)) for face in faces], axis=0)
    symmetric: Array = (mean + mean[:, ::-1]) / 2
    return symmetric


def ecc_aligned(face: Face, texture: Texture, average: Array) -> Face:
    """With its points moved part of the way to where it best fits the average face."""
    layout = np.array(texture.layout)
    # From the brows to the chin, and no background.
    left, top = np.rint(layout.min(0) - np.array((0.28, 0.42)) * texture.eye_distance).astype(int)
    right, bottom = np.rint(layout.max(0) + 0.31 * texture.eye_distance).astype(int)
    inner = np.ascontiguousarray(average[top:bottom, left:right])
    start = np.array([[1, 0, left], [0, 1, top]], np.float32)
    features = evenly_lit(texture.crop(face))
    everywhere = np.ones(features.shape, np.uint8)
    try:
        _, fit = cv2.findTransformECC(
            inner, features, start, cv2.MOTION_AFFINE, _ITERATIONS, everywhere, 3
        )
    except cv2.error:  # It is nothing like the average face, so its points stand.
        return face
    in_crop = cv2.transform((layout - (left, top))[None], fit)
    found = cv2.transform(in_crop, cv2.invertAffineTransform(texture.matrix(face)))[0]
    points = np.array(face.landmarks.points)
    moves = _STEP * (found - points)
    moves /= max(1, np.linalg.norm(moves, axis=1).max() / (_FARTHEST * face.landmarks.size))
    return replace(face, landmarks=Landmarks(*map(tuple, (points + moves).tolist())))
