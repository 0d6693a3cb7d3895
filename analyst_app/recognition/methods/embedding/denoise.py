"""Edge-adaptive filters against noise, compression and blur, for making a template.

Each neighbourhood of 11 x 11 pixels is given the linear filter of the pattern that it most
resembles. The filters are least-squares fits from simulated bad footage to the same pictures
without the faults. They add no pixels, know nothing of where on a face they are, and what they
give is never shown or kept.
"""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from analyst_app.base.arrays import Array, Arrays, Pixels, Rows
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress
from analyst_app.faces.face import Face
from analyst_app.faces.simulation.camera import Camera
from analyst_app.recognition.models import ModelComponent, TrainingSet

SIZES = (8.0, 20.0)
"""The pixels between the eyes that the filters are fitted for."""
_SEEN, _MENDED = 11, 5
"""The sides of the neighbourhood that a filter reads, and of the middle that it corrects."""
_MIDDLE = slice((_SEEN - _MENDED) // 2, (_SEEN + _MENDED) // 2)
_PATTERNS = 64
_PICTURES, _SAMPLES_A_PICTURE = 4000, 400
_RIDGE = 30.0


def _planes(pixels: Pixels) -> Array:
    return cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2YCrCb)


def _neighbourhoods(planes: Array) -> Array:
    """(y, x, plane, _SEEN, _SEEN), a view."""
    margin = (_SEEN // 2, _SEEN // 2)
    padded = np.pad(planes, (margin, margin, (0, 0)), "symmetric")
    return sliding_window_view(padded, (_SEEN, _SEEN), (0, 1))


def _described(seen: Array) -> tuple[Array, Array, Array]:
    """Of (n, plane, _SEEN, _SEEN): the filters' inputs, the patterns, and the contrasts."""
    count, means = len(seen), seen[..., _MIDDLE, _MIDDLE].mean((2, 3), keepdims=True)
    centred = seen - means
    contrast = np.sqrt(np.square(centred[:, 0]).mean((1, 2)))[:, None] + 0.03
    centred /= contrast[..., None, None]
    strength = np.log(10 * contrast)
    colour = 2 * centred[:, 1:, 1::2, 1::2].reshape(count, -1)
    inputs = np.hstack([centred[:, 0].reshape(count, -1), colour, strength, np.ones_like(strength)])
    pattern = np.hstack([centred[:, 0, _MIDDLE, _MIDDLE].reshape(count, -1), 3 * strength])
    return inputs, pattern, contrast


def _members(patterns: Array, centres: Array) -> list[Rows]:
    """For each centre, the patterns that are nearest to it."""
    nearest = (patterns @ centres.T - np.vecdot(centres, centres) / 2).argmax(1)
    return [np.flatnonzero(nearest == index) for index in range(len(centres))]


def denoised(face: Face, model: Arrays) -> Face:
    planes = _planes(face.pixels)
    seen = _neighbourhoods(planes)[::2, ::2]
    rows, columns = seen.shape[:2]
    inputs, patterns, contrast = _described(seen.reshape(-1, *seen.shape[2:]))
    changes = np.empty((len(inputs), 3 * _MENDED**2), np.float32)
    for own, weights in zip(_members(patterns, model["patterns"]), model["filters"], strict=True):
        changes[own] = inputs[own] @ weights.T
    changes = (changes * contrast).reshape(rows, columns, 3, _MENDED, _MENDED)
    # The middles overlap, and are averaged. The last plane counts them.
    sums = np.zeros((2 * rows + _MENDED, 2 * columns + _MENDED, 4), np.float32)
    for y, x in np.ndindex(_MENDED, _MENDED):
        covered = sums[y : y + 2 * rows : 2, x : x + 2 * columns : 2]
        covered[..., :3] += changes[..., y, x]
        covered[..., 3] += 1
    sums = sums[_MENDED // 2 :, _MENDED // 2 :][: planes.shape[0], : planes.shape[1]]
    mended = cv2.cvtColor(planes + sums[..., :3] / sums[..., 3:], cv2.COLOR_YCrCb2RGB)
    return replace(face, pixels=np.clip(255 * mended + 0.5, 0, 255).astype(np.uint8))


def _examples(faces: Sequence[Face], numbers: Sequence[int]) -> tuple[Array, Array, Array]:
    """Inputs, patterns and the corrections wanted, from around the faces of numbered pictures."""
    seen, wanted = [], []
    for number in numbers:
        face, rng = faces[number % len(faces)], np.random.default_rng(number)
        camera = Camera.random(rng, rng.uniform(*SIZES))
        faultless = Camera(camera.eye_distance, blur=0.3, grey=camera.grey, gain=camera.gain)
        bad, good = camera.film(face, rng), faultless.film(face, rng)
        around = rng.uniform((-1.2, -1), (1.2, 1.8), (_SAMPLES_A_PICTURE, 2)) * good.landmarks.size
        last = np.subtract(good.pixels.shape[1::-1], 1)
        x, y = np.clip(good.landmarks.eye_centre + around, 0, last).astype(np.intp).T
        seen.append(_neighbourhoods(_planes(bad.pixels))[y, x])
        wanted.append(_neighbourhoods(_planes(good.pixels))[y, x, :, _MIDDLE, _MIDDLE])
    windows = np.concatenate(seen)
    inputs, patterns, contrast = _described(windows)
    changes = np.concatenate(wanted) - windows[..., _MIDDLE, _MIDDLE]
    return inputs, patterns, changes.reshape(len(inputs), -1) / contrast


def _fit(training: TrainingSet, progress: Progress) -> Arrays:
    from sklearn.cluster import MiniBatchKMeans

    numbers = range(min(_PICTURES, 8 * len(training.faces)))
    _, some_patterns, _ = _examples(training.faces, numbers[:: max(1, len(numbers) // 300)])
    centres = MiniBatchKMeans(_PATTERNS, random_state=0).fit(some_patterns).cluster_centers_

    def moments(batch: Sequence[int]) -> Array:
        inputs, patterns, changes = _examples(training.faces, batch)
        both = np.hstack([inputs, changes])
        return np.stack([inputs[own].T @ both[own] for own in _members(patterns, centres)])

    total = np.asarray(sum(map_batches(moments, numbers, "Learning noise filters", progress, 32)))
    width = total.shape[1]
    filters = np.linalg.solve(total[..., :width] + _RIDGE * np.eye(width), total[..., width:])
    return {"patterns": centres, "filters": filters.mT.astype(np.float32)}


NOISE_FILTERS = ModelComponent("noise filters", _fit)
