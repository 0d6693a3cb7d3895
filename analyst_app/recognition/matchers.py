"""The two ways to compare templates. Either reads a gallery's matrix once and never copies it."""

import threading
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from analyst_app.base.arrays import Array, Rows, unit
from analyst_app.faces.face import Face
from analyst_app.recognition.protocols import Encoder, GalleryFaces, Matcher

T = TypeVar("T")

_BLOCK_VALUES = 1 << 17
"""A block of this many values stays in the processor's cache between two passes."""


def once_per_cohort(compute: Callable[..., T]) -> Callable[..., T]:
    """Remember `compute(gallery, *arguments)` for as long as the gallery lives."""
    known: WeakKeyDictionary[GalleryFaces, dict[tuple[Any, ...], T]] = WeakKeyDictionary()
    lock = threading.RLock()

    def remembered(gallery: GalleryFaces, *arguments: Any) -> T:
        with lock:
            results = known.setdefault(gallery, {})
            if arguments not in results:
                results[arguments] = compute(gallery, *arguments)
            return results[arguments]

    return remembered


@lru_cache(maxsize=128)
def probe_template(encoder: Encoder, face: Face) -> Array:
    """A probe's template, made once for all the methods that share the encoder."""
    template: Array = encoder.encode([face])[0]
    return template


def _measured(
    gallery: GalleryFaces, encoder: Encoder, measure: Callable[[Array], Array]
) -> Callable[[Rows | None], tuple[Array, Array]]:
    """Gives the templates of some rows, and `measure` of each; that of all rows is kept."""
    kept: list[Array] = []

    def fetch(rows: Rows | None) -> tuple[Array, Array]:
        templates = np.asarray(gallery.templates(encoder, rows))
        if rows is None and kept:
            return templates, kept[0]
        measures = np.empty(len(templates), np.float32)
        step = max(1, _BLOCK_VALUES // templates.shape[1])
        for start in range(0, len(templates), step):
            measures[start : start + step] = measure(templates[start : start + step])
        if rows is None:
            kept.append(measures)
        return templates, measures

    return fetch


def squared_distances(templates: Array, lengths: Array, probe: Array, weights: Array) -> Array:
    """Weighted squared distances to a probe, given the templates' weighted squared lengths."""
    weighted = weights * probe
    squares: Array = templates @ (-2 * weighted)
    squares += lengths
    squares += weighted @ probe
    return np.maximum(squares, 0, out=squares)


def by_distance(gallery: GalleryFaces, encoder: Encoder, weights: Array) -> Matcher:
    """Minus the Euclidean distance, with each squared difference weighted. Zero drops a column."""
    weights = weights.astype(np.float32)
    fetch = _measured(gallery, encoder, lambda block: np.square(block) @ weights)

    def match(face: Face, rows: Rows | None) -> Array:
        scores = squared_distances(*fetch(rows), probe_template(encoder, face), weights)
        np.sqrt(scores, out=scores)
        return np.negative(scores, out=scores)

    return match


def by_cosine(
    gallery: GalleryFaces,
    encoder: Encoder,
    axes: Array,
    centre: Array | None = None,
    template_of: Callable[[Face], Array] | None = None,
) -> Matcher:
    """The cosine between templates, seen from `centre` along (count, width) `axes`.

    `template_of` is for a probe whose template is made with more care than the gallery's.
    """
    template_of = template_of or partial(probe_template, encoder)
    axes = axes.astype(np.float32)
    origin = np.zeros(len(axes), np.float32) if centre is None else axes @ centre
    fetch = _measured(
        gallery, encoder, lambda block: np.linalg.norm(block @ axes.T - origin, axis=1) + 1e-6
    )

    def match(face: Face, rows: Rows | None) -> Array:
        direction = unit(axes @ template_of(face) - origin)
        templates, lengths = fetch(rows)
        cosines: Array = (templates @ (direction @ axes) - direction @ origin) / lengths
        return cosines.clip(-1, 1)

    return match


def only(chosen: Rows | slice, weights: Array) -> Array:
    """The weights, with zero in every column but the chosen."""
    kept = np.zeros(len(weights), np.float32)
    kept[chosen] = weights[chosen]
    return kept
