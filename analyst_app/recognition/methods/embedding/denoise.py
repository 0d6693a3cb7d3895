"""Edge-adaptive filters against noise, compression and blur, for making a template.

Each neighbourhood of 11 x 11 pixels is given the linear filter of the pattern that it most
resembles. The filters are least-squares fits from simulated bad footage to the same pictures
without the faults. They add no pixels, know nothing of where on a face they are, and what they
give is never shown or kept.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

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
_MIDDLE_MEAN = np.pad(np.ones((_MENDED, _MENDED), np.float32), _MIDDLE.start).ravel() / _MENDED**2
_PATTERNS = 64
_PICTURES, _SAMPLES_A_PICTURE = 4000, 400
_RIDGE = 30.0


def _planes(pixels: Pixels) -> Array:
    return cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2YCrCb)


def _neighbourhoods(planes: Array) -> Array:
    """(y, x, plane, _SEEN, _SEEN), a view. Planes lie apart in memory, which copies faster."""
    margin = _SEEN // 2
    padded = cv2.copyMakeBorder(planes, margin, margin, margin, margin, cv2.BORDER_REFLECT)
    windows = sliding_window_view(np.stack(cv2.split(padded)), (_SEEN, _SEEN), (1, 2))
    return np.moveaxis(windows, 0, 2)


def _described(seen: Array) -> tuple[Array, Array, Array]:
    """Of (n, plane, _SEEN, _SEEN): the filters' inputs, the patterns, and the contrasts."""
    count = len(seen)
    means = (seen.reshape(count * 3, -1) @ _MIDDLE_MEAN).reshape(count, 3, 1)
    light = seen[:, 0].reshape(count, -1) - means[:, 0]
    colour = (seen[:, 1:, 1::2, 1::2].reshape(count, 2, -1) - means[:, 1:]).reshape(count, -1)
    contrast = np.sqrt(np.vecdot(light, light) / _SEEN**2)[:, None] + 0.03
    light /= contrast
    strength = np.log(10 * contrast)
    inputs = np.hstack([light, colour * (2 / contrast), strength, np.ones_like(strength)])
    return inputs, np.hstack([light[:, _MIDDLE_MEAN > 0], 3 * strength]), contrast


def _members(patterns: Array, centres: Array) -> list[Rows]:
    """For each centre, the patterns that are nearest to it."""
    nearest = (patterns @ centres.T - np.vecdot(centres, centres) / 2).argmax(1)
    order, ends = nearest.argsort(kind="stable"), np.bincount(nearest, None, len(centres)).cumsum()
    return [order[start:end] for start, end in pairwise([0, *ends.tolist()])]


def denoised(faces: Sequence[Face], model: Arrays) -> list[Face]:
    """Several at once, since reading a filter takes longer than applying it to one face."""
    planes = [_planes(face.pixels) for face in faces]
    seen = (_neighbourhoods(each)[::2, ::2].reshape(-1, 3, _SEEN, _SEEN) for each in planes)
    inputs, patterns, contrasts = zip(*map(_described, seen), strict=True)
    joined = np.concatenate(inputs)
    changes = np.empty((len(joined), 3 * _MENDED**2), np.float32)
    members = _members(np.concatenate(patterns), model["patterns"])
    for own, weights in zip(members, model["filters"], strict=True):
        changes[own] = joined[own] @ weights.T
    changes *= np.concatenate(contrasts)
    apart = np.split(changes, np.cumsum([len(each) for each in inputs[:-1]], dtype=np.intp))
    return [
        replace(face, pixels=_mended(*rest))
        for face, *rest in zip(faces, planes, apart, strict=True)
    ]


def _mended(planes: Array, changes: Array) -> Pixels:
    """From the changes to the middles around every second pixel, which overlap and are averaged."""
    down, across = (_overlaps(length) for length in planes.shape[:2])
    middles = changes.reshape(len(down.T) // _MENDED, -1, 3, _MENDED, _MENDED)
    mosaic = middles.transpose(2, 0, 3, 1, 4).reshape(3, len(down.T), -1)
    mended = cv2.cvtColor(planes + cv2.merge([*(down @ mosaic @ across.T)]), cv2.COLOR_YCrCb2RGB)
    pixels: Pixels = np.clip(255 * mended + 0.5, 0, 255).astype(np.uint8)
    return pixels


@lru_cache(64)
def _overlaps(length: int) -> Array:
    """(pixels, middles x _MENDED) along one axis: each pixel's share of what covers it."""
    places = np.arange(0, length, 2)[:, None] + np.arange(_MENDED) - _MENDED // 2
    covers = np.arange(length)[:, None] == places.ravel()
    shares: Array = (covers / covers.sum(1, keepdims=True)).astype(np.float32)
    return shares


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
