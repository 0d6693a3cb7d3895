"""A method's score, simplified until a database can work it out from a stored template."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.recognition.protocols import Encoder


@dataclass(frozen=True, eq=False)
class Sketch:
    """What one kind of template adds to a score, roughly. It only chooses whom to score."""

    encoder: Encoder
    direction: Array
    """(width,) Alone, it makes the sketch a template's product with it."""
    length: Array | None = None
    """(width,) weights that give a template's squared length, which makes the sketch a cosine."""
    own_length: float | None = None
    """The probe's squared length, which makes it minus a distance instead."""

    def scores(self, templates: Array) -> Array:
        products: Array = templates @ self.direction
        if self.length is None:
            return products
        squared = np.square(templates) @ self.length
        if self.own_length is None:
            return np.asarray(products / np.sqrt(squared + 1e-12))
        return np.asarray(-np.sqrt(abs(squared - 2 * products + self.own_length)))


def blended(parts: Iterable[tuple[float, Iterable[Sketch]]]) -> list[Sketch]:
    """The sum of sketches with these shares: one for each kind of template."""
    kinds: dict[Encoder, list[tuple[float, Sketch]]] = {}
    for share, sketches in parts:
        for sketch in sketches:
            kinds.setdefault(sketch.encoder, []).append((share, sketch))
    return list(map(_summed, kinds.values()))


def _summed(parts: list[tuple[float, Sketch]]) -> Sketch:
    first = parts[0][1]
    direction = np.array([share * each.direction for share, each in parts]).sum(0, np.float32)
    own_length = sum(share * (each.own_length or 0) for share, each in parts)
    return replace(first, direction=direction, own_length=first.own_length and own_length)
