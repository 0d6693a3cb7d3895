"""Drawn face masks, and the fit that learns from them to notice a real one."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Arrays, Pixels
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress
from analyst_app.faces.covering import LAYOUT, SIDE, framed, mask_features
from analyst_app.faces.face import Face, Landmarks
from analyst_app.faces.simulation.camera import Camera, misclicked
from analyst_app.faces.simulation.pose_augmentation import Head

_HEAD = Head(SIDE, eye_distance=36, eye_height=72)
_OUTLINE = np.array(
    [(42, 88), (62, 87), (80, 80), (98, 87), (118, 88), (110, 124), (80, 142), (50, 124)]
)
_USUAL_COLOURS = ((235, 235, 235), (160, 195, 225), (25, 25, 30))
_MOST_FACES = 5000


def masked(picture: Pixels, rng: np.random.Generator) -> Pixels:
    """A picture in the standard frame, with a plain, pleated or patterned mask on it."""
    outline = _OUTLINE + rng.normal(0, 2, _OUTLINE.shape) + np.array((0, rng.uniform(-2, 5)))
    shape = cv2.fillPoly(np.zeros((SIDE, SIDE), np.float32), [outline.astype(np.int32)], 1)
    colour = _USUAL_COLOURS[rng.integers(3)] if rng.random() < 0.7 else rng.uniform(0, 255, 3)

    def field(rows: int, columns: int, planes: int = 1) -> Array:
        coarse = rng.standard_normal((rows, columns, planes), np.float32)
        smooth = cv2.resize(coarse, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
        return smooth.reshape(SIDE, SIDE, planes)

    folds = 0.12 * field(5, 6) + rng.uniform(0, 0.08) * field(int(rng.integers(10, 40)), 7)
    cloth = np.multiply(colour, 1 + folds)
    if rng.random() < 0.35:
        cells = int(rng.integers(12, 60))
        cloth = np.where(field(cells, cells) > rng.uniform(0, 1.5), rng.uniform(0, 255, 3), cloth)
    share = cv2.GaussianBlur(shape, (0, 0), 0.7)[..., None]
    worn: Pixels = (picture + share * (cloth - picture)).clip(0, 255).astype(np.uint8)
    return worn


def fit_covering(faces: Sequence[Face], progress: Progress) -> Arrays:
    """The arrays of a `Covering`: the average face, and a logistic regression for masks."""
    from sklearn.linear_model import LogisticRegression

    faces = faces[:_MOST_FACES]

    def examples(numbers: Sequence[int]) -> Array:
        rows = []
        for number in numbers:
            rng, bare = np.random.default_rng(number), framed(faces[number])
            rows += [mask_features(_varied(each, rng)) for each in (bare, masked(bare, rng)) * 2]
        return np.stack(rows)

    features = np.concatenate(list(map_batches(examples, range(len(faces)), "Masking", progress)))
    fit = LogisticRegression(C=0.3, max_iter=500).fit(features, np.arange(len(features)) % 2)
    average = sum(framed(face).astype(np.float32) for face in faces) / np.float32(len(faces))
    return {
        "average": (np.asarray(average) + np.asarray(average)[:, ::-1]) / 2,
        "mask": np.append(fit.coef_, fit.intercept_).astype(np.float32),
    }


def _varied(picture: Pixels, rng: np.random.Generator) -> Face:
    face = Face(picture, Landmarks(*LAYOUT))
    if rng.random() < 0.4:
        face = _HEAD.turned(face, rng.uniform(-0.9, 0.9))
    face = Camera.random(rng, rng.uniform(16, 50)).film(face, rng)
    return replace(face, landmarks=misclicked(face.landmarks, 0.04 * face.landmarks.size, rng))
