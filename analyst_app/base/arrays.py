"""Array types, and the small operations that every method needs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Pixels = NDArray[Any]
"""A picture: (height, width, 3) RGB or (height, width) grey, uint8 unless stated."""
Rows = NDArray[np.intp]
Arrays = Mapping[str, Array]
"""Fitted arrays by name, as a model file holds them."""


def unit(vectors: Array, axis: int = -1) -> Array:
    """Vectors scaled to length one; a zero vector stays zero."""
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=axis, keepdims=True), 1e-12)
    return scaled


def best_first(scores: Array, count: int) -> Rows:
    """Indices of the `count` highest scores, without sorting the rest. Ties keep their order."""
    if count >= len(scores):
        return np.argsort(-scores, kind="stable")
    cut = np.partition(scores, len(scores) - count)[len(scores) - count]
    leaders = np.flatnonzero(scores >= cut)
    return leaders[np.argsort(-scores[leaders], kind="stable")[:count]]
